cloud: alibaba
karpenter: {version: 0.2.4}
install: {}
nodePools: {default: {}}
terraform: {kind: module}
