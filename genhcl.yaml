# `go run ./cmd/genhcl` turns this file into terraform/. The identifiers are
# examples: put in your own. docs/reference/keys.md lists every key.

cluster:
  # With these two ARNs nothing is looked up. `name` and `region` alone work too.
  arn: arn:aws:eks:eu-west-1:123456789012:cluster/demo
  oidcProviderArn: arn:aws:iam::123456789012:oidc-provider/oidc.eks.eu-west-1.amazonaws.com/id/0123456789ABCDEF0123456789ABCDEF

karpenter:
  version: 1.14.1 # picks the controller's permissions, the events and the node policies
  namespace: kube-system
  serviceAccount: karpenter

queue:
  enabled: true # the interruption queue and its EventBridge rules

fargate: # leave this out if the controller runs on a node group
  subnetIds:
    - subnet-0123456789abcdef0
    - subnet-0123456789abcdef1

nodes:
  instanceProfile:
    enabled: true
  access: aws-auth # the default, access-entry, needs no step by hand

tags:
  Team: platform

# To have the same apply install Karpenter and a first node pool, add these two lines:
# install: {}
# nodePools: {default: {}}
