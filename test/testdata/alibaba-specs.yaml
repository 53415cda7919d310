# Complete specs that use every field, for the differential test to mutate.
apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: default}
spec:
  template:
    metadata: {labels: {team: a}}
    spec:
      nodeClassRef: {group: karpenter.alibabacloud.com, kind: ECSNodeClass, name: default}
      requirements:
        - {key: node.kubernetes.io/instance-type, operator: In, values: [ecs.g6.large, ecs.g6.xlarge], minValues: 2}
        - {key: example.com/size, operator: Gt, values: ["4"]}
        - {key: topology.kubernetes.io/zone, operator: In, values: [cn-hangzhou-b]}
        - {key: karpenter.sh/capacity-type, operator: In, values: [on-demand]}
        - {key: example.com/any, operator: Exists}
      taints: [{key: example.com/a, value: b, effect: NoSchedule}]
      expireAfter: 720h
  disruption: {consolidationPolicy: WhenEmpty, consolidateAfter: 1m, budgets: [{nodes: 10%}]}
  limits: {cpu: "100"}
  weight: 10
---
apiVersion: karpenter.alibabacloud.com/v1alpha1
kind: ECSNodeClass
metadata: {name: default}
spec:
  clusterID: c0123456789abcdef
  clusterName: a
  clusterEndpoint: a
  vSwitchSelectorTerms: [{id: vsw-a, zoneID: cn-hangzhou-b}, {tags: {a: b}}]
  securityGroupSelectorTerms: [{id: sg-a, name: a}, {tags: {a: b}}]
  imageSelectorTerms: [{imageFamily: "acs:a"}, {id: m-a, name: a, tags: {a: b}, imageOwnerAlias: self, imageOwnerID: "1"}]
  systemDisk: {category: cloud_essd, size: 60, performanceLevel: PL1, encrypted: false}
  dataDisks: [{category: cloud_ssd, size: 100, performanceLevel: PL0, device: /dev/xvdb, encrypted: false, snapshotID: s-a, deleteWithInstance: true}]
  spotStrategy: SpotWithPriceLimit
  spotPriceLimit: 0.25
  userData: "#!/bin/bash\ntrue\n"
  tags: {team: a}
  role: nodes
  launchTemplateID: lt-a
  capacityReservationPreference: open
  capacityReservationSelectorTerms: [{id: crp-a, tags: {a: b}}]
  metadataOptions: {httpEndpoint: enabled, httpTokens: required, httpPutResponseHopLimit: 2}
  kubelet: {maxPods: 64, clusterDNS: [10.0.0.10], kubeReserved: {cpu: 100m}, evictionHard: {memory.available: 5%}, imageGCHighThresholdPercent: 85}
