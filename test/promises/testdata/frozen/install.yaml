name: shop
cluster: {name: prod, region: us-gov-west-1, ipFamily: ipv6}
karpenter: {version: 1.8.8, namespace: karpenter, serviceAccount: scaler}
controller: {identity: pod-identity, policy: inline}
nodes: {access: aws-auth, applyAwsAuth: true}
install: {}
nodePools: {default: {}, batch: {}}
