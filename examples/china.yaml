# A new cluster in China: genhcl makes its OIDC provider too. Partition, ARNs and
# service principals all follow from the region.
cluster:
  arn: arn:aws-cn:eks:cn-northwest-1:123456789012:cluster/ningxia
  oidcIssuer: https://oidc.eks.cn-northwest-1.amazonaws.com.cn/id/0123456789ABCDEF0123456789ABCDEF
  createOidcProvider: true
karpenter:
  version: 1.8.8
terraform:
  format: hcl
