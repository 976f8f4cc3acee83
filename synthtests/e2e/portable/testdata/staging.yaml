cloud: aws
region: us-east-1
account: "123456789012"
backend:
  s3: {bucket: acme-state, region: us-east-1, prefix: shop}
name: staging
zones: [a, b, c]
groups:
  web:
    zones: [a, c]
    size: {min: 2, max: 2}
    startup_script: |
      #!/bin/bash
      printf '%s\n' "${HOME:-/root}" '%{x}' $${y} 'a\d,b' "é"
    public: true
    listeners:
      https: {port: 443, from: [203.0.113.0/24]}
  api:
    zones: [a, c]
    size: {min: 1, max: 3}
    listeners:
      grpc: {port: 9000, from: [web]}
    allow:
      - {ports: [8080], from: [web]}
