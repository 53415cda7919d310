# One module for clusters of different sizes. main.tf calls it for dev and for prod:
#
#   genhcl -c examples/module-inputs/genhcl.yaml -o examples/module-inputs/karpenter
karpenter:
  version: 1.14.1
install:
  replicas: {expr: var.controller_replicas}
  logLevel: {expr: var.log_level}
  timeout: {expr: var.install_timeout}
nodeClasses:
  default:
    blockDeviceMappings:
      - deviceName: /dev/xvda
        ebs:
          volumeSize: {expr: var.disk_size}
          volumeType: gp3
          encrypted: true
nodePools:
  default:
    limits:
      cpu: {expr: var.cpu_limit}
    disruption:
      budgets: {expr: var.budgets}
  batch:
    weight: {expr: var.batch_weight}
    limits: {expr: var.batch_limits}
    template:
      spec:
        taints: {expr: var.batch_taints}
terraform:
  kind: module
  format: hcl
  variables: # each one gets its type and its validation from the field that uses it
    controller_replicas: {default: 2, description: How many pods run the controller.}
    log_level: {default: info, description: The controller's log level.}
    install_timeout: {default: 10m, description: How long apply waits for the controller.}
    disk_size: {default: 50Gi, description: The size of each node's disk.}
    cpu_limit: {type: number, description: The most CPUs that the default pool may have.}
    budgets: {default: [{nodes: 10%}], description: How many nodes of the default pool may be disrupted at once.}
    batch_weight: {default: null, description: The batch pool's priority. Karpenter tries higher weights first.}
    batch_limits: {default: {cpu: 16}, description: The most of each resource that the batch pool may have.}
    batch_taints: {default: [], description: The taints of the batch pool's nodes.}
