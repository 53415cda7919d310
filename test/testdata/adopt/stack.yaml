# The stack that eksctl and the getting-started guide create. The test fills in the policy.
Resources:
  Nodes:
    Type: AWS::IAM::Role
    Properties:
      RoleName: KarpenterNodeRole-prod
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement: [{Effect: Allow, Action: "sts:AssumeRole", Principal: {Service: ec2.amazonaws.com}}]
  Profile:
    Type: AWS::IAM::InstanceProfile
    Properties: {InstanceProfileName: KarpenterNodeInstanceProfile-prod, Path: /profiles/, Roles: [!Ref Nodes]}
  Rights:
    Type: AWS::IAM::ManagedPolicy
    Properties: {ManagedPolicyName: KarpenterControllerPolicy-prod, Path: /, PolicyDocument: THE_POLICY}
  Events:
    Type: AWS::SQS::Queue
    Properties: {QueueName: prod, MessageRetentionPeriod: 600}
  Key:
    Type: AWS::KMS::Key
    Properties: {KeyPolicy: {}, Description: "", EnableKeyRotation: false, Enabled: true}
  Spot:
    Type: AWS::Events::Rule
    Properties:
      Name: OldSpot
      EventPattern: {source: [aws.ec2]}
