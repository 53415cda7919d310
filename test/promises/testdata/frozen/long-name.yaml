cluster:
  name: Payments_Production-0123456789-Payments_Production-0123456789-Payments_Production-0123456789-Payment
  region: ap-northeast-1
karpenter: {version: 1.14.1}
fargate: {subnetIds: [subnet-0123456789abcdef0]}
nodes: {windows: true}
