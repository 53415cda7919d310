# One apply to a working Karpenter, with on-demand nodes for any workload.
cluster:
  arn: arn:aws:eks:eu-west-1:123456789012:cluster/demo
karpenter:
  version: 1.14.1
install: {}

fargate: # so that the cluster needs no node group
  subnetIds: [subnet-0123456789abcdef0, subnet-0123456789abcdef1]
nodes:
  subnetIds: [subnet-0123456789abcdef0, subnet-0123456789abcdef1]

nodePools:
  default: {}
nodeClasses:
  default:
    amiSelectorTerms:
      - alias: al2023@v20260714 # put in a release that exists for your Kubernetes
