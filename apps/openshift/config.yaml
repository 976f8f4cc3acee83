# yaml-language-server: $schema=config.schema.json
# An install-config.yaml, as the installer takes it, with one more section at the end.
apiVersion: v1
baseDomain: example.com      # External publishing needs its public hosted zone
metadata:
  name: demo
controlPlane:
  name: master
  replicas: 3
  platform:
    aws:
      zones: [us-east-1a, us-east-1b, us-east-1c]
      type: m6i.xlarge
      rootVolume: {type: gp3, size: 120}
compute:
  - name: worker
    replicas: 3
    platform:
      aws:
        zones: [us-east-1a, us-east-1b, us-east-1c]    # adding one replaces nothing
        type: m6i.large
  # - name: edge
  #   platform: {aws: {zones: [us-east-1-nyc-1a]}}
networking:
  networkType: OVNKubernetes
  machineNetwork: [{cidr: 10.0.0.0/16}]
  clusterNetwork: [{cidr: 10.128.0.0/14, hostPrefix: 23}]
  serviceNetwork: [172.30.0.0/16]
platform:
  aws:
    region: us-east-1
    userTags: {team: platform}
publish: External            # or Internal
pullSecret: '{"auths": {}}'  # ignored, as is all that concerns only the installer

plinth:
  infrastructure_id: demo-x7k2p           # infraID in the installer's metadata.json
  ami: {id: ami-0123456789abcdef0}        # add its region to have it copied from there
  ignition:                               # from "openshift-install create ignition-configs"
    bootstrap: install/bootstrap.ign
    master: install/master.ign
  api_from: [203.0.113.0/24]              # who may reach the API from outside
  bootstrap:
    from: [203.0.113.0/24]                # who may reach its SSH and journal from outside
    remove: false                         # true once bootstrapping is complete
  # edge_zones:
  #   us-east-1-nyc-1a: {type: local-zone, parent: us-east-1a, private: 10.0.128.0/22, public: 10.0.132.0/24}
  # vpc:                                  # for the subnets in platform.aws.subnets
  #   id: vpc-0123456789abcdef0
  #   subnets:
  #     us-east-1a: {private: subnet-0123456789abcdef0, public: subnet-0fedcba9876543210}
  # account: "123456789012"               # refuse credentials for any other account
  # backend:                              # without one, the state is a local file
  #   s3: {bucket: my-state, region: us-east-1}
