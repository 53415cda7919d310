# Windows nodes beside Linux ones. Turn on the VPC CNI's Windows IPAM yourself.
cluster:
  arn: arn:aws:eks:eu-west-1:123456789012:cluster/demo
karpenter:
  version: 1.14.1
install: {}

nodes:
  windows: true # a second role and profile, which Windows classes get

nodePools:
  default: {}
  windows:
    template:
      spec:
        taints:
          - {key: example.com/os, value: windows, effect: NoSchedule}
    limits: {cpu: 200}
nodeClasses:
  default:
    amiSelectorTerms:
      - alias: al2023@v20260714
  windows:
    amiFamily: Windows2022 # a Windows alias cannot be pinned
    amiSelectorTerms:
      - id: ami-0123456789abcdef0
    userData: |
      Set-TimeZone -Id UTC
    blockDeviceMappings:
      - deviceName: /dev/sda1
        ebs: {volumeSize: 100Gi, volumeType: gp3, encrypted: true}
