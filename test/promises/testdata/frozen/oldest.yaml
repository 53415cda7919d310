cluster: {arn: "arn:aws-cn:eks:cn-northwest-1:111122223333:cluster/prod"}
karpenter: {version: 0.25.0}
nodes: {access: aws-auth}
install: {}
nodePools: {default: {}}
