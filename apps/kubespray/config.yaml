# yaml-language-server: $schema=config.schema.json
# The keys are the variables of Kubespray's contrib/terraform/gcp, so its tfvars.json files work too.
# This makes a new stack: never point it at that module's state.
gcp_project_id: my-project
region: us-central1
prefix: development                       # starts every cloud name
private_network_cidr: 10.0.10.0/24
deletion_protection: true                 # guards the additional disks; deploy with false before you destroy
labels: {team: platform}
# backend:                                # without one, the state is a local file
#   gcs: {bucket: my-state}

ssh_user: ubuntu
ssh_public_keys:                          # or "ssh_pub_key: ~/.ssh/id_ed25519.pub"
  - ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA replace-me

# An empty list opens nothing.
ssh_whitelist: [203.0.113.0/24]           # port 22 of every machine
api_server_whitelist: [203.0.113.0/24]    # port 6443 of the masters
ingress_whitelist: [198.51.100.0/24]      # ports 80 and 443 of the workers
nodeport_whitelist: []                    # ports 30000-32767 of the workers
extra_ingress_firewalls:
  metrics: {source_ranges: [203.0.113.8/32], protocol: tcp, ports: [9100], target_tags: [worker]}

api_load_balancer: true
ingress_load_balancer: true
master_public_ips: true                   # false leaves a private address, with NAT for the way out
worker_public_ips: true

machines:                                 # the masters run etcd, so their number is odd
  master-0:
    node_type: master
    size: n2-standard-2
    zone: us-central1-a
    boot_disk: {image_name: ubuntu-24.04, size: 50}
  worker-0:
    node_type: worker
    size: n2-standard-8
    zone: us-central1-a
    boot_disk: {image_name: ubuntu-24.04, size: 50}
    additional_disks: {data: {size: 100}}
  worker-1:
    node_type: worker
    size: n2-standard-8
    zone: us-central1-b
    boot_disk: {image_name: ubuntu-24.04, size: 50}
    additional_disks: {data: {size: 100}}
