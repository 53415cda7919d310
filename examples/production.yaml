# A locked-down account: Pod Identity, the organisation's path and boundary,
# customer keys, Windows nodes, and state in S3.
cluster:
  arn: arn:aws:eks:eu-central-1:123456789012:cluster/payments
  kubernetesVersion: "1.34"
karpenter:
  version: 1.14.1

iam:
  path: /platform/
  permissionsBoundary: arn:aws:iam::123456789012:policy/PlatformBoundary

controller:
  identity: pod-identity
  manageInstanceProfiles: false # node classes name the profiles that genhcl makes
  statements:
    - Sid: NoMetal
      Effect: Deny
      Action: ec2:RunInstances
      Resource: arn:aws:ec2:*:*:instance/*
      Condition:
        StringLike: {"ec2:InstanceType": "*.metal*"}

queue:
  kmsKeyArn: arn:aws:kms:eu-central-1:123456789012:key/11111111-2222-3333-4444-555555555555
  retentionSeconds: 600

nodes:
  role:
    policyArns: [arn:aws:iam::aws:policy/CloudWatchAgentServerPolicy]
  ssmPolicy: false
  windows: true
  ebsKmsKeyArns:
    - arn:aws:kms:eu-central-1:123456789012:key/66666666-7777-8888-9999-000000000000
  createSpotRole: true # only in an account that has never run spot

tags:
  Team: payments

terraform:
  backend:
    s3: {bucket: example-state, key: payments/karpenter.tfstate, region: eu-central-1, encrypt: true}
  provider:
    assumeRole: {roleArn: "arn:aws:iam::123456789012:role/Deployer", sessionName: karpenter}
    defaultTags: {ManagedBy: terraform}
