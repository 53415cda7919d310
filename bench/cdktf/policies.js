// The controller's three policies for Karpenter 1.14, as genhcl groups them.
"use strict";

const document = (Statement) => JSON.stringify({ Version: "2012-10-17", Statement });
const allow = (Sid, Action, Resource, Condition) => ({ Sid, Effect: "Allow", Action, Resource, Condition });

function controllerPolicies({ name, region, account, nodeRoleArn, queueArn }) {
  const ec2 = (kind, owner = "*") => `arn:aws:ec2:${region}:${owner}:${kind}/*`;
  const launch = ["ec2:CreateFleet", "ec2:RunInstances"];
  const nodeParts = [
    "fleet",
    "instance",
    "launch-template",
    "network-interface",
    "spot-instances-request",
    "volume",
  ].map((kind) => ec2(kind));
  const owned = { [`aws:ResourceTag/kubernetes.io/cluster/${name}`]: "owned" };
  const marked = {
    [`aws:RequestTag/kubernetes.io/cluster/${name}`]: "owned",
    "aws:RequestTag/eks:eks-cluster-name": name,
  };
  const ownNodes = { StringEquals: owned, StringLike: { "aws:ResourceTag/karpenter.sh/nodepool": "*" } };
  const newNodes = { StringEquals: marked, StringLike: { "aws:RequestTag/karpenter.sh/nodepool": "*" } };

  const profiles = `arn:aws:iam::${account}:instance-profile/*`;
  const ownedHere = { ...owned, "aws:ResourceTag/topology.kubernetes.io/region": region };
  const markedHere = { ...marked, "aws:RequestTag/topology.kubernetes.io/region": region };
  const ownClass = { "aws:ResourceTag/karpenter.k8s.aws/ec2nodeclass": "*" };
  const newClass = { "aws:RequestTag/karpenter.k8s.aws/ec2nodeclass": "*" };

  const inRegion = { StringEquals: { "aws:RequestedRegion": region } };
  const clusterArn = `arn:aws:eks:${region}:${account}:cluster/${name}`;
  const described = [
    "Images",
    "InstanceTypeOfferings",
    "InstanceTypes",
    "Instances",
    "LaunchTemplates",
    "SecurityGroups",
    "SpotPriceHistory",
    "Subnets",
  ];

  return {
    ec2: {
      description: "Lets Karpenter launch, tag and terminate nodes",
      policy: document([
        allow("LaunchFromInputs", launch, [
          ec2("image", ""),
          ec2("security-group"),
          ec2("snapshot", ""),
          ec2("subnet"),
        ]),
        allow("LaunchFromTemplates", launch, ec2("launch-template"), ownNodes),
        allow("LaunchIntoReservations", launch, ec2("capacity-reservation")),
        allow("LaunchIntoPlacementGroups", launch, ec2("placement-group")),
        allow("CreateNodes", ["ec2:CreateFleet", "ec2:CreateLaunchTemplate", "ec2:RunInstances"], nodeParts, newNodes),
        allow("TagOnCreate", "ec2:CreateTags", nodeParts, {
          ...newNodes,
          StringEquals: { ...marked, "ec2:CreateAction": ["CreateFleet", "CreateLaunchTemplate", "RunInstances"] },
        }),
        allow("TagNodes", "ec2:CreateTags", ec2("instance"), {
          ...ownNodes,
          "ForAllValues:StringEquals": { "aws:TagKeys": ["Name", "eks:eks-cluster-name", "karpenter.sh/nodeclaim"] },
          StringEqualsIfExists: { "aws:RequestTag/eks:eks-cluster-name": name },
        }),
        allow(
          "RemoveNodes",
          ["ec2:DeleteLaunchTemplate", "ec2:TerminateInstances"],
          [ec2("instance"), ec2("launch-template")],
          ownNodes,
        ),
      ]),
    },
    iam: {
      description: "Lets Karpenter give nodes their role",
      policy: document([
        allow("PassNodeRole", "iam:PassRole", nodeRoleArn, {
          StringEquals: { "iam:PassedToService": ["ec2.amazonaws.com", "ec2.amazonaws.com.cn"] },
        }),
        allow("CreateProfiles", "iam:CreateInstanceProfile", profiles, {
          StringEquals: markedHere,
          StringLike: newClass,
        }),
        allow("TagProfiles", "iam:TagInstanceProfile", profiles, {
          StringEquals: { ...ownedHere, ...markedHere },
          StringLike: { ...ownClass, ...newClass },
        }),
        allow(
          "ChangeProfiles",
          ["iam:AddRoleToInstanceProfile", "iam:DeleteInstanceProfile", "iam:RemoveRoleFromInstanceProfile"],
          profiles,
          {
            StringEquals: ownedHere,
            StringLike: ownClass,
          },
        ),
        allow("ReadProfiles", "iam:GetInstanceProfile", profiles),
        allow("ListProfiles", "iam:ListInstanceProfiles", "*"),
      ]),
    },
    base: {
      description: "Lets Karpenter read its surroundings and its queue",
      policy: document([
        allow(
          "DescribeEC2",
          described.map((what) => `ec2:Describe${what}`),
          "*",
          inRegion,
        ),
        allow("DescribeReservations", "ec2:DescribeCapacityReservations", "*", inRegion),
        allow("DescribePlacementGroups", "ec2:DescribePlacementGroups", "*", inRegion),
        allow("DescribeInstanceStatus", "ec2:DescribeInstanceStatus", "*", inRegion),
        allow("ReadParameters", "ssm:GetParameter", `arn:aws:ssm:${region}::parameter/aws/service/*`),
        allow("ReadPrices", "pricing:GetProducts", "*"),
        allow("DescribeCluster", "eks:DescribeCluster", clusterArn),
        allow("ReadZonalShifts", "arc-zonal-shift:GetManagedResource", "*", {
          StringEquals: { "arc-zonal-shift:ResourceIdentifier": clusterArn },
        }),
        allow("ConsumeQueue", ["sqs:DeleteMessage", "sqs:GetQueueUrl", "sqs:ReceiveMessage"], queueArn),
      ]),
    },
  };
}

module.exports = { controllerPolicies, document };
