# The least that works. Terraform looks up the account and the OIDC issuer, and
# nodes join through an access entry.
cluster:
  name: minimal
  region: us-west-2
karpenter:
  version: 1.14.1
