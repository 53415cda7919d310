cluster: {name: prod, region: eu-west-1}
karpenter: {version: 1.14.1}
