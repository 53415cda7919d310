cluster:
  arn: arn:aws:eks:eu-west-1:123456789012:cluster/prod
  oidcIssuer: https://oidc.eks.eu-west-1.amazonaws.com/id/0123456789ABCDEF0123456789ABCDEF
  createOidcProvider: true
karpenter: {version: 1.14.1, upgradeFrom: 1.3.8}
controller:
  statements: [{Action: "s3:GetObject", Resource: "arn:aws:s3:::images/*"}]
fargate: {subnetIds: [subnet-0123456789abcdef0]}
nodes:
  role: {policyArns: ["arn:aws:iam::aws:policy/CloudWatchAgentServerPolicy"]}
  windows: true
  createSpotRole: true
iam: {path: /platform/}
tags: {Team: platform}
