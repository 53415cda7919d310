# Complete specs that use every field, for the differential test to mutate.
apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: default}
spec:
  template:
    metadata: {labels: {team: a}}
    spec:
      nodeClassRef: {group: karpenter.azure.com, kind: AKSNodeClass, name: default}
      requirements:
        - {key: karpenter.azure.com/sku-family, operator: In, values: [D, E], minValues: 2}
        - {key: karpenter.azure.com/sku-cpu, operator: Gte, values: ["4"]}
        - {key: topology.kubernetes.io/zone, operator: In, values: [westeurope-1]}
        - {key: karpenter.sh/capacity-type, operator: In, values: [on-demand]}
        - {key: example.com/any, operator: Exists}
      taints: [{key: example.com/a, value: b, effect: NoSchedule}]
      expireAfter: 720h
  disruption: {consolidationPolicy: WhenEmpty, consolidateAfter: 1m, budgets: [{nodes: 10%}]}
  limits: {cpu: "100"}
  weight: 10
---
apiVersion: karpenter.azure.com/v1beta1
kind: AKSNodeClass
metadata: {name: default}
spec:
  imageFamily: AzureLinux
  osDiskSizeGB: 64
  vnetSubnetID: /subscriptions/01234567-89ab-cdef-0123-456789abcdef/resourceGroups/network/providers/Microsoft.Network/virtualNetworks/hub/subnets/a
  maxPods: 110
  fipsMode: Disabled
  gpu: {mode: None}
  security: {encryptionAtHost: true}
  tags: {team: a}
  kubelet:
    cpuManagerPolicy: static
    cpuCFSQuota: true
    cpuCFSQuotaPeriod: 100ms
    imageGCHighThresholdPercent: 85
    imageGCLowThresholdPercent: 80
    topologyManagerPolicy: restricted
    allowedUnsafeSysctls: [net.core.*]
    containerLogMaxSize: 10Mi
    containerLogMaxFiles: 3
    podPidsLimit: 1000
