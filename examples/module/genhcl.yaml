# A reusable module, which main.tf calls once for each cluster:
#
#   genhcl -c examples/module/genhcl.yaml -o examples/module/karpenter
karpenter:
  version: 1.14.1
fargate: {} # asks for the variable fargate_subnet_ids
nodes:
  role:
    policyArns: [{expr: var.node_policy_arn}] # and this for node_policy_arn
terraform:
  kind: module
  format: hcl
