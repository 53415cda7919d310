cluster:
  arn: arn:aws:eks:eu-west-1:111122223333:cluster/prod
  regoin: eu-west-1
karpenter: {version: 1.14.1}
