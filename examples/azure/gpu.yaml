# NVIDIA machines for the pods that tolerate them. Karpenter picks the driver by the machine's
# size; the device plugin is yours to install.
cloud: azure
cluster:
  name: prod
  region: westeurope
  subscriptionId: 01234567-89ab-cdef-0123-456789abcdef
  resourceGroup: platform
  nodeResourceGroup: MC_platform_prod_westeurope
  oidcIssuer: https://westeurope.oic.prod-aks.azure.com/11111111-1111-1111-1111-111111111111/22222222-2222-2222-2222-222222222222/
  endpoint: https://prod-abcd1234.hcp.westeurope.azmk8s.io:443
  kubeletIdentity:
    id: /subscriptions/01234567-89ab-cdef-0123-456789abcdef/resourceGroups/MC_platform_prod_westeurope/providers/Microsoft.ManagedIdentity/userAssignedIdentities/prod-agentpool
    clientId: 33333333-3333-3333-3333-333333333333
  network: {cni: overlay, dataplane: azure}
karpenter:
  version: 1.14.2
nodes:
  subnetId: /subscriptions/01234567-89ab-cdef-0123-456789abcdef/resourceGroups/MC_platform_prod_westeurope/providers/Microsoft.Network/virtualNetworks/aks-vnet-12345678/subnets/aks-subnet
  sshPublicKey: {file: nodes.pub}
install: {}
nodeClasses:
  gpu:
    imageFamily: Ubuntu2204
    osDiskSizeGB: 256
    kubelet: {cpuManagerPolicy: static, topologyManagerPolicy: best-effort}
    tags: {workload: training}
nodePools:
  gpu:
    template:
      metadata:
        labels: {workload: gpu}
      spec:
        taints:
          - {key: nvidia.com/gpu, value: "true", effect: NoSchedule}
        requirements:
          - {key: karpenter.azure.com/sku-gpu-manufacturer, operator: In, values: [nvidia]}
          - {key: karpenter.azure.com/sku-gpu-name, operator: In, values: [T4, A100]}
          - {key: karpenter.sh/capacity-type, operator: In, values: [on-demand]}
    limits: {nvidia.com/gpu: 8}
    disruption: {consolidationPolicy: WhenEmpty, consolidateAfter: 5m}
