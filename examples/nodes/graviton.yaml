# Graviton first, and amd64 for the pods that ask for it. One class serves both.
cluster:
  arn: arn:aws:eks:eu-west-1:123456789012:cluster/demo
karpenter:
  version: 1.14.1
install: {}

nodePools:
  graviton:
    weight: 50
    template:
      spec:
        requirements:
          - {key: kubernetes.io/arch, operator: In, values: [arm64]}
          - {key: karpenter.sh/capacity-type, operator: In, values: [on-demand]}
          - {key: karpenter.k8s.aws/instance-category, operator: In, values: [c, m, r]}
          - {key: karpenter.k8s.aws/instance-generation, operator: Gte, values: [7]}
    limits: {cpu: 800}
  amd64:
    limits: {cpu: 200}
nodeClasses:
  default:
    amiSelectorTerms:
      - alias: al2023@v20260714
