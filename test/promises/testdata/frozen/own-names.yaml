cluster: {name: prod, region: eu-west-1}
karpenter: {version: 1.14.1}
controller:
  role: {arn: "arn:aws:iam::111122223333:role/controller"}
  policyNamePrefix: Karpenter-
queue: {name: Karpenter-prod, ruleNamePrefix: Karpenter-}
fargate: {name: karpenter, subnetIds: [subnet-0123456789abcdef0], role: {name: Pods}}
nodes:
  role: {name: Nodes, path: /eks/}
  instanceProfile: {name: Profile}
