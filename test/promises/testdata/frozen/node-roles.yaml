cluster: {name: prod, region: eu-west-1}
karpenter: {version: 1.14.1}
nodes:
  applyAwsAuth: true
  roles:
    GPU_jobs: {policyArns: ["arn:aws:iam::aws:policy/AmazonS3ReadOnlyAccess"]}
    win: {os: windows, access: aws-auth}
    legacy: {arn: "arn:aws:iam::123456789012:role/node-group", access: none}
    a-key-that-is-too-long-to-stand-whole-in-a-name: {instanceProfile: {enabled: false}}
install: {}
nodeClasses: {default: {nodeRole: GPU_jobs}}
nodePools: {default: {}}
nodeOverlays: {fuse: {requirements: [], capacity: {smarter-devices/fuse: 1}}}
