# Three clusters over shared keys, each in a folder of its own:
#
#   genhcl -c examples/fleet/genhcl.yaml -o examples/fleet/terraform
karpenter:
  version: 1.14.1
controller:
  identity: pod-identity
tags:
  Team: platform
  Tier: production
terraform:
  backend:
    s3: {bucket: example-state, key: eks/, region: eu-west-1} # eks/FOLDER/karpenter.tfstate

clusters:
  prod-eu:
    cluster: {arn: "arn:aws:eks:eu-west-1:123456789012:cluster/prod"}
    nodes: {createSpotRole: true} # once for the account
  prod-us:
    cluster: {arn: "arn:aws:eks:us-east-2:123456789012:cluster/prod"}
    karpenter: {version: 1.13.0}
  staging:
    cluster: {arn: "arn:aws:eks:eu-west-1:444455556666:cluster/staging"}
    tags: {Tier: null}
    terraform:
      provider: {profile: staging}
