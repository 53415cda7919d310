cloud: azure
cluster:
  network: {cni: overlay, dataplane: cilium}
karpenter: {version: 1.14.2}
install: {}
terraform: {kind: module}
