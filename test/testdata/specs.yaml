# Complete specs that use every field, for the differential test to mutate.
apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: default}
spec:
  template:
    metadata: {labels: {team: a, example.com/tier: "1"}, annotations: {note: b}}
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: default}
      requirements:
        - {key: karpenter.k8s.aws/instance-family, operator: In, values: [c5, m5], minValues: 2}
        - {key: karpenter.k8s.aws/instance-cpu, operator: Gte, values: ["4"]}
        - {key: karpenter.sh/capacity-type, operator: In, values: [spot]}
        - {key: topology.kubernetes.io/zone, operator: In, values: [us-west-2a]}
        - {key: example.com/any, operator: Exists}
      taints: [{key: example.com/a, value: b, effect: NoSchedule}]
      startupTaints: [{key: c, effect: NoExecute}]
      expireAfter: 720h
      terminationGracePeriod: 48h
  disruption:
    consolidationPolicy: WhenEmpty
    consolidateAfter: 1m
    budgets: [{nodes: 10%}, {nodes: "0", schedule: 0 9 * * 1-5, duration: 8h, reasons: [Drifted, Empty]}]
  limits: {cpu: "100", memory: 10Gi}
  weight: 10
---
apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: default}
spec:
  replicas: 2
  limits: {nodes: "5"}
  template: {spec: {nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: default}, requirements: []}}
---
apiVersion: karpenter.k8s.aws/v1
kind: EC2NodeClass
metadata: {name: default}
spec:
  role: nodes
  amiFamily: AL2023
  amiSelectorTerms: [{alias: al2023@v20260714}]
  subnetSelectorTerms: [{tags: {a: b}}, {id: subnet-0a}]
  securityGroupSelectorTerms: [{name: a}, {id: sg-0a}, {tags: {a: b}}]
  blockDeviceMappings:
    - deviceName: /dev/xvda
      rootVolume: true
      ebs: {volumeSize: 100Gi, volumeType: gp3, iops: 3000, throughput: 125, encrypted: true, kmsKeyID: alias/a, deleteOnTermination: true}
    - {deviceName: /dev/xvdb, ebs: {snapshotID: snap-0a, volumeInitializationRate: 200}}
  metadataOptions: {httpEndpoint: enabled, httpProtocolIPv6: disabled, httpPutResponseHopLimit: 1, httpTokens: required}
  userData: "#!/bin/bash\ntrue\n"
  tags: {a: b}
  instanceStorePolicy: RAID0
  detailedMonitoring: true
  associatePublicIPAddress: true
  context: a
---
apiVersion: karpenter.k8s.aws/v1
kind: EC2NodeClass
metadata: {name: default}
spec:
  instanceProfile: nodes
  amiFamily: Bottlerocket
  amiSelectorTerms: [{id: ami-0a}, {name: a, owner: self}, {ssmParameter: /aws/service/a}, {tags: {a: b}}]
  subnetSelectorTerms: [{id: subnet-0a}]
  securityGroupSelectorTerms: [{id: sg-0a}]
  capacityReservationSelectorTerms: [{id: cr-0a}, {tags: {a: b}, ownerID: "123456789012", instanceMatchCriteria: open}]
  placementGroupSelector: {id: pg-0a}
  ipPrefixCount: 1
  networkInterfaces:
    - {networkCardIndex: 0, deviceIndex: 0, interfaceType: interface}
    - {networkCardIndex: 0, deviceIndex: 1, interfaceType: efa-only}
  connectionTracking: {tcpEstablishedTimeout: 300, udpStreamTimeout: 100, udpTimeout: 45}
  cpuOptions: {nestedVirtualization: enabled}
  kubelet:
    clusterDNS: [10.0.0.10]
    maxPods: 20
    podsPerCore: 2
    systemReserved: {cpu: 100m, memory: 100Mi}
    kubeReserved: {pid: "100"}
    evictionHard: {memory.available: 5%}
    evictionSoft: {nodefs.available: 500Mi}
    evictionSoftGracePeriod: {nodefs.available: 1m}
    evictionMaxPodGracePeriod: 60
    imageGCHighThresholdPercent: 85
    imageGCLowThresholdPercent: 80
    cpuCFSQuota: true
