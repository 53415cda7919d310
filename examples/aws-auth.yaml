# An IPv6 cluster that admits nodes through aws-auth. Apply adds the node role's
# row, and destroy removes it; both run genhcl, which must be on PATH.
cluster:
  name: minimal
  region: us-west-2
  ipFamily: ipv6
karpenter:
  version: 1.14.1
controller:
  policy: inline
nodes:
  access: aws-auth
  applyAwsAuth: true
