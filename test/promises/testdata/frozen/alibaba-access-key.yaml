cloud: alibaba
cluster:
  id: c0123456789abcdef0123456789abcdef
  region: ap-southeast-1
  endpoint: https://192.168.0.10:6443
karpenter:
  version: 0.2.4
controller:
  accessKey: {secretName: karpenter-access-key, user: karpenter}
tags: {team: platform}
install:
  kubeconfig: ~/.kube/config
nodeClasses:
  default:
    vSwitchSelectorTerms: [{tags: {karpenter.sh/discovery: prod}}]
    securityGroupSelectorTerms: [{id: sg-t4n0example}]
    systemDisk: {category: cloud_essd, size: 80}
    dataDisks: [{category: cloud_essd, size: 200, performanceLevel: PL1}]
    tags: {workload: batch}
nodePools:
  default:
    template:
      spec:
        requirements:
          - {key: node.kubernetes.io/instance-type, operator: In, values: [ecs.c7.xlarge, ecs.c7.2xlarge]}
          - {key: karpenter.sh/capacity-type, operator: In, values: [on-demand]}
    limits: {cpu: 200}
