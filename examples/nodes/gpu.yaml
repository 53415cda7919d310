# A tainted pool of NVIDIA nodes. Install NVIDIA's device plugin yourself.
cluster:
  arn: arn:aws:eks:eu-west-1:123456789012:cluster/demo
karpenter:
  version: 1.14.1
install: {}

nodePools:
  gpu: # uses the class of the same name
    template:
      metadata:
        labels: {example.com/accelerator: nvidia}
      spec:
        requirements:
          - {key: karpenter.k8s.aws/instance-gpu-manufacturer, operator: In, values: [nvidia]}
          - {key: karpenter.k8s.aws/instance-family, operator: In, values: [g5, g6]}
          - {key: karpenter.sh/capacity-type, operator: In, values: [on-demand]}
        taints:
          - {key: nvidia.com/gpu, effect: NoSchedule}
        expireAfter: Never
    limits: {nvidia.com/gpu: 16}
    disruption: {consolidationPolicy: WhenEmpty, consolidateAfter: 10m}
nodeClasses:
  gpu:
    amiSelectorTerms:
      - alias: al2023@v20260714 # Karpenter picks the variant with the driver
    instanceStorePolicy: RAID0
    blockDeviceMappings:
      - deviceName: /dev/xvda
        ebs: {volumeSize: 200Gi, volumeType: gp3, throughput: 500, encrypted: true}
    tags: {Workload: training}
