# An older release, under an organisation's own names and IAM path, with a queue
# that already exists.
cluster:
  arn: arn:aws:eks:us-east-1:123456789012:cluster/legacy
  oidcIssuer: https://oidc.eks.us-east-1.amazonaws.com/id/0123456789ABCDEF0123456789ABCDEF
karpenter:
  version: v0.32.10
  namespace: karpenter
controller:
  role: {name: LegacyKarpenter, path: /platform/}
queue:
  arn: arn:aws:sqs:us-east-1:123456789012:legacy-interruptions
nodes:
  role: {name: LegacyNodes, path: /platform/}
  instanceProfile: {name: LegacyNodes}
  access: aws-auth
