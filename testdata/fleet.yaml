karpenter: {version: 1.14.1}
clusters:
  dev:
    cluster: {name: dev, region: eu-west-1}
    terraform: {prefix: dev, provider: {alias: dev}}
  prod:
    cluster: {name: prod, region: us-east-1}
    terraform: {prefix: prod, provider: {alias: prod}}
