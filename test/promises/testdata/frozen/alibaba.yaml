cloud: alibaba
name: prod
cluster:
  id: c0123456789abcdef0123456789abcdef
  region: cn-hangzhou
  oidcProviderArn: acs:ram::1234567890123456:oidc-provider/ack-rrsa-c0123456789abcdef0123456789abcdef
  oidcIssuer: https://oidc-ack-cn-hangzhou.oss-cn-hangzhou.aliyuncs.com/c0123456789abcdef0123456789abcdef
  endpoint: https://192.168.0.10:6443
karpenter:
  version: 0.2.4
nodes:
  subnetIds: [vsw-bp10example1, vsw-bp10example2]
  securityGroupIds: [sg-bp10example]
install:
  kubeconfig: ~/.kube/config
  context: prod
nodePools:
  default: {}
