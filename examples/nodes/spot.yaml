# Spot with on-demand fallback. Given both capacity types, Karpenter takes spot while there is any.
cluster:
  arn: arn:aws:eks:eu-west-1:123456789012:cluster/demo
karpenter:
  version: 1.14.1
install:
  featureGates: {spotToSpotConsolidation: true}

nodes:
  createSpotRole: true # only if the account has never used spot

nodePools:
  default:
    template:
      spec:
        requirements:
          - {key: karpenter.sh/capacity-type, operator: In, values: [spot, on-demand]}
          - {key: kubernetes.io/arch, operator: In, values: [amd64]}
          - {key: karpenter.k8s.aws/instance-category, operator: In, values: [c, m, r]}
          - {key: karpenter.k8s.aws/instance-generation, operator: Gte, values: [5]}
          # The more families, the fewer nodes one shortage takes.
          - {key: karpenter.k8s.aws/instance-family, operator: Exists, minValues: 5}
    limits: {cpu: 500, memory: 2000Gi}
    disruption:
      consolidateAfter: 5m
      budgets:
        - nodes: 20%
        - {nodes: 0, reasons: [Underutilized], schedule: 0 8 * * mon-fri, duration: 10h}
nodeClasses:
  default:
    amiSelectorTerms:
      - alias: al2023@v20260714
