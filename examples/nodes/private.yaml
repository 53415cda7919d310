# A cluster with no route to the internet. docs/how-to/configure-the-controller.md lists the VPC endpoints that it needs.
cluster:
  arn: arn:aws:eks:eu-west-1:123456789012:cluster/demo
  endpoint: https://0123456789ABCDEF.gr7.eu-west-1.eks.amazonaws.com
  isolated: true
karpenter:
  version: 1.14.1
install:
  chart: {repository: "oci://123456789012.dkr.ecr.eu-west-1.amazonaws.com/karpenter"}
  image: {repository: 123456789012.dkr.ecr.eu-west-1.amazonaws.com/karpenter/controller}

controller:
  manageInstanceProfiles: false # it could not reach IAM anyway
nodes:
  subnetIds: [subnet-0123456789abcdef0, subnet-0123456789abcdef1]
  securityGroupIds: [sg-0123456789abcdef0]

nodePools:
  default: {}
nodeClasses:
  default:
    amiSelectorTerms:
      - alias: al2023@v20260714
    associatePublicIPAddress: false
