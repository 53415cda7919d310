# One file for the root module in this folder, wired to its resources:
#
#   genhcl -c examples/fragment/genhcl.yaml -o examples/fragment
cluster:
  arn: {expr: aws_eks_cluster.this.arn}
  name: {expr: aws_eks_cluster.this.name}
  region: {expr: var.region}
  createOidcProvider: true
karpenter:
  version: 1.14.1
fargate:
  subnetIds: {expr: "aws_subnet.private[*].id"}
nodes:
  role:
    policyArns:
      - {expr: aws_iam_policy.nodes.arn}
      - arn:aws:iam::aws:policy/CloudWatchAgentServerPolicy
tags: {expr: local.tags}
terraform:
  kind: fragment
  format: hcl
