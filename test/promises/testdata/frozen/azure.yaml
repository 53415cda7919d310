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
  network: {cni: overlay, dataplane: cilium}
karpenter:
  version: 1.14.2
nodes:
  subnetId: /subscriptions/01234567-89ab-cdef-0123-456789abcdef/resourceGroups/network/providers/Microsoft.Network/virtualNetworks/hub/subnets/aks
  sshPublicKey: ssh-rsa AAAAexample
  bootstrapToken: {secretName: node-token}
tags: {team: platform}
install: {}
nodeClasses:
  default: {}
  spot:
    vnetSubnetID: /subscriptions/01234567-89ab-cdef-0123-456789abcdef/resourceGroups/network/providers/Microsoft.Network/virtualNetworks/hub/subnets/batch
    imageFamily: AzureLinux
    maxPods: 60
nodePools:
  default: {}
  spot:
    template:
      spec:
        requirements:
          - {key: karpenter.sh/capacity-type, operator: In, values: [spot]}
          - {key: karpenter.azure.com/sku-family, operator: In, values: [D, E]}
          - {key: topology.kubernetes.io/zone, operator: In, values: [westeurope-1, westeurope-2]}
