# Bottlerocket, with a larger data volume, kubelet settings, and user data from a file.
cluster:
  arn: arn:aws:eks:eu-west-1:123456789012:cluster/demo
karpenter:
  version: 1.14.1
install: {}

nodePools:
  default: {}
nodeClasses:
  default:
    amiSelectorTerms:
      - alias: bottlerocket@v1.46.0
    userData: {file: files/bottlerocket.toml}
    blockDeviceMappings:
      - deviceName: /dev/xvda
        ebs: {volumeSize: 6Gi, volumeType: gp3, encrypted: true}
      - deviceName: /dev/xvdb
        rootVolume: true
        ebs: {volumeSize: 100Gi, volumeType: gp3, encrypted: true}
    kubelet:
      maxPods: 58
      systemReserved: {cpu: 100m, memory: 200Mi}
      evictionHard: {memory.available: 5%}
      imageGCHighThresholdPercent: 80
      imageGCLowThresholdPercent: 60
