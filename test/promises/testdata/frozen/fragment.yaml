cluster:
  name: {expr: module.eks.cluster_name}
  region: {expr: var.region}
  oidcProviderArn: {expr: module.eks.oidc_provider_arn}
karpenter: {version: 1.14.1}
nodes:
  role: {policyArns: [{expr: aws_iam_policy.nodes.arn}]}
install: {}
nodePools: {default: {}}
terraform: {kind: fragment, prefix: west}
