# The shared keys of the benchmark's full configs. The benchmark adds each cluster's ARNs and subnets.
karpenter:
  version: 1.14.1
tags:
  Team: platform
install:
  values:
    replicas: 2
    logLevel: info
    controller:
      resources:
        requests: {cpu: 1, memory: 1Gi}
        limits: {memory: 1Gi}
    settings:
      batchMaxDuration: 20s
nodeClasses:
  default:
    amiSelectorTerms:
      - alias: al2023@v20260714
    kubelet:
      maxPods: 110
    blockDeviceMappings:
      - deviceName: /dev/xvda
        ebs: {volumeSize: 80Gi, volumeType: gp3, encrypted: true}
  bottlerocket:
    amiSelectorTerms:
      - alias: bottlerocket@v1.50.0
    userData: |
      [settings.kubernetes]
      kube-api-qps = 30
      [settings.kernel.sysctl]
      "vm.max_map_count" = "262144"
    blockDeviceMappings:
      - deviceName: /dev/xvda
        ebs: {volumeSize: 4Gi, volumeType: gp3, encrypted: true}
      - deviceName: /dev/xvdb
        ebs: {volumeSize: 100Gi, volumeType: gp3, throughput: 250, encrypted: true}
nodePools:
  default:
    template:
      spec:
        requirements:
          - {key: kubernetes.io/arch, operator: In, values: [amd64]}
          - {key: karpenter.sh/capacity-type, operator: In, values: [on-demand]}
          - {key: karpenter.k8s.aws/instance-category, operator: In, values: [c, m]}
          - {key: karpenter.k8s.aws/instance-generation, operator: Gt, values: ["5"]}
    limits: {cpu: 500, memory: 2000Gi}
    disruption:
      consolidateAfter: 5m
      budgets:
        - nodes: 10%
        - {nodes: "0", schedule: "0 8 * * mon-fri", duration: 10h}
  spot:
    template:
      metadata:
        labels: {workload: batch}
      spec:
        nodeClassRef: {name: bottlerocket}
        requirements:
          - {key: kubernetes.io/arch, operator: In, values: [amd64, arm64]}
          - {key: karpenter.sh/capacity-type, operator: In, values: [spot]}
          - {key: karpenter.k8s.aws/instance-category, operator: In, values: [c, m, r]}
          - {key: karpenter.k8s.aws/instance-cpu, operator: In, values: ["4", "8", "16", "32"]}
          - {key: karpenter.k8s.aws/instance-family, operator: Exists, minValues: 5}
        taints:
          - {key: workload, value: batch, effect: NoSchedule}
    limits: {cpu: 2000}
    disruption:
      budgets:
        - nodes: 20%
        - {nodes: "0", reasons: [Underutilized], schedule: "0 1 * * *", duration: 4h}
  memory:
    template:
      spec:
        nodeClassRef: {name: bottlerocket}
        requirements:
          - {key: kubernetes.io/arch, operator: In, values: [arm64]}
          - {key: karpenter.sh/capacity-type, operator: In, values: [on-demand]}
          - {key: karpenter.k8s.aws/instance-family, operator: In, values: [r7g, r8g]}
          - {key: karpenter.k8s.aws/instance-memory, operator: Gt, values: ["32000"]}
        expireAfter: 336h
    limits: {cpu: 256}
    disruption:
      consolidationPolicy: WhenEmpty
      consolidateAfter: 30m
      budgets:
        - nodes: "1"
