karpenter: {version: 1.14.1}
fargate: {}
nodes: {windows: true}
install: {}
nodePools: {default: {}}
terraform: {kind: module}
