// The cdktf program that the benchmark compares genhcl with. It makes the same resources as genhcl for each cluster of
// a fleet. It validates nothing, and loads only the bindings that it uses.
//
//   node main.js CONFIG.json OUT
"use strict";

const { createHash } = require("node:crypto");
const { readFileSync } = require("node:fs");
const { App, DataResource, TerraformOutput, TerraformStack } = require("cdktf");
const { CloudwatchEventRule } = require("@cdktf/provider-aws/lib/cloudwatch-event-rule");
const { CloudwatchEventTarget } = require("@cdktf/provider-aws/lib/cloudwatch-event-target");
const { EksAccessEntry } = require("@cdktf/provider-aws/lib/eks-access-entry");
const { EksFargateProfile } = require("@cdktf/provider-aws/lib/eks-fargate-profile");
const { IamInstanceProfile } = require("@cdktf/provider-aws/lib/iam-instance-profile");
const { IamPolicy } = require("@cdktf/provider-aws/lib/iam-policy");
const { IamRole } = require("@cdktf/provider-aws/lib/iam-role");
const { IamRolePolicyAttachment } = require("@cdktf/provider-aws/lib/iam-role-policy-attachment");
const { AwsProvider } = require("@cdktf/provider-aws/lib/provider");
const { SqsQueue } = require("@cdktf/provider-aws/lib/sqs-queue");
const { SqsQueuePolicy } = require("@cdktf/provider-aws/lib/sqs-queue-policy");
const { controllerPolicies, document } = require("./policies");

const events = {
  health: ["aws.health", "AWS Health Event"],
  spot: ["aws.ec2", "EC2 Spot Instance Interruption Warning"],
  rebalance: ["aws.ec2", "EC2 Instance Rebalance Recommendation"],
  state: ["aws.ec2", "EC2 Instance State-change Notification"],
  reservation: ["aws.ec2", "EC2 Capacity Reservation Instance Interruption Warning"],
};

const nodePolicies = {
  worker: "AmazonEKSWorkerNodePolicy",
  cni: "AmazonEKS_CNI_Policy",
  ssm: "AmazonSSMManagedInstanceCore",
  ecr_pull: "AmazonEC2ContainerRegistryPullOnly",
};

function addCluster(app, folder, { cluster, fargate, tags }) {
  const [, , , region, account, resource] = cluster.arn.split(":");
  const name = resource.slice("cluster/".length);
  const hash = createHash("sha256").update(`${region}/${name}`).digest("hex").slice(0, 8);
  const named = (purpose) => `karpenter-${purpose}-${name}-${hash}`;
  const roleArn = (purpose) => `arn:aws:iam::${account}:role/${named(purpose)}`;
  const queueArn = `arn:aws:sqs:${region}:${account}:${named("interruption")}`;

  const stack = new TerraformStack(app, folder);
  new AwsProvider(stack, "aws", { region, allowedAccountIds: [account] });
  const role = (purpose, description, Sid, Principal, Action, Condition) =>
    new IamRole(stack, `${purpose}_role`, {
      name: named(purpose),
      description,
      tags,
      assumeRolePolicy: document([{ Sid, Effect: "Allow", Principal, Action, Condition }]),
    });
  const attach = (id, to, policyArn) => new IamRolePolicyAttachment(stack, id, { role: to.name, policyArn });

  const issuer = cluster.oidcProviderArn.split(":oidc-provider/")[1];
  const controller = role(
    "controller",
    "Karpenter's controller",
    "KarpenterServiceAccount",
    { Federated: cluster.oidcProviderArn },
    "sts:AssumeRoleWithWebIdentity",
    {
      StringEquals: {
        [`${issuer}:sub`]: "system:serviceaccount:kube-system:karpenter",
        [`${issuer}:aud`]: "sts.amazonaws.com",
      },
    },
  );
  for (const [group, body] of Object.entries(
    controllerPolicies({ name, region, account, queueArn, nodeRoleArn: roleArn("node") }),
  )) {
    const policy = new IamPolicy(stack, `${group}_policy`, { name: named(`controller-${group}`), ...body, tags });
    attach(`controller_${group}`, controller, policy.arn);
  }

  const queue = new SqsQueue(stack, "queue", {
    name: named("interruption"),
    messageRetentionSeconds: 300,
    sqsManagedSseEnabled: true,
    tags,
  });
  const senders = {
    "aws:SourceArn": Object.keys(events).map((purpose) => `arn:aws:events:${region}:${account}:rule/${named(purpose)}`),
  };
  const onQueue = (Sid, Effect, Principal, Action, Condition) => ({
    Sid,
    Effect,
    Principal,
    Action,
    Resource: queueArn,
    Condition,
  });
  const queuePolicy = new SqsQueuePolicy(stack, "queue_policy", {
    queueUrl: queue.url,
    policy: document([
      onQueue("AllowOwnRules", "Allow", { Service: "events.amazonaws.com" }, "sqs:SendMessage", { ArnEquals: senders }),
      onQueue("DenyOtherSenders", "Deny", "*", "sqs:SendMessage", { ArnNotEquals: senders }),
      onQueue("DenyPlainHTTP", "Deny", "*", "sqs:*", { Bool: { "aws:SecureTransport": "false" } }),
    ]),
  });
  for (const [purpose, [source, type]] of Object.entries(events)) {
    const rule = new CloudwatchEventRule(stack, `${purpose}_rule`, {
      name: named(purpose),
      description: `Tells Karpenter of each ${type}`,
      tags,
      eventPattern: JSON.stringify({ source: [source], "detail-type": [type] }),
    });
    new CloudwatchEventTarget(stack, `${purpose}_target`, {
      rule: rule.name,
      targetId: "karpenter-interruption",
      arn: queue.arn,
      dependsOn: [queuePolicy],
    });
  }

  const pods = role(
    "fargate",
    "Runs Karpenter's pods on Fargate",
    "ThisClustersFargate",
    { Service: "eks-fargate-pods.amazonaws.com" },
    "sts:AssumeRole",
    {
      ArnLike: { "aws:SourceArn": `arn:aws:eks:${region}:${account}:fargateprofile/${name}/*` },
    },
  );
  new EksFargateProfile(stack, "fargate_profile", {
    clusterName: name,
    fargateProfileName: named("fargate"),
    podExecutionRoleArn: pods.arn,
    subnetIds: fargate.subnetIds,
    tags,
    selector: [{ namespace: "kube-system", labels: { "app.kubernetes.io/name": "karpenter" } }],
    dependsOn: [attach("fargate", pods, "arn:aws:iam::aws:policy/AmazonEKSFargatePodExecutionRolePolicy")],
  });

  const node = role(
    "node",
    "The nodes that Karpenter launches",
    "Instances",
    { Service: "ec2.amazonaws.com" },
    "sts:AssumeRole",
  );
  for (const [purpose, policy] of Object.entries(nodePolicies)) {
    attach(`node_${purpose}`, node, `arn:aws:iam::aws:policy/${policy}`);
  }
  const profile = new IamInstanceProfile(stack, "node_profile", { name: named("node"), role: node.name, tags });
  new DataResource(stack, "node_unique_id", { triggersReplace: node.uniqueId });
  new EksAccessEntry(stack, "node_entry", { clusterName: name, principalArn: node.arn, type: "EC2_LINUX", tags });

  const groups = ["system:bootstrappers", "system:nodes"];
  for (const [output, value] of Object.entries({
    controller_role_arn: controller.arn,
    node_role_arn: node.arn,
    node_role_name: node.name,
    instance_profile_name: profile.name,
    queue_name: queue.name,
    queue_arn: queue.arn,
    queue_url: queue.url,
    fargate_role_arn: pods.arn,
    aws_auth_roles: [
      { rolearn: roleArn("node"), username: "system:node:{{EC2PrivateDNSName}}", groups },
      {
        rolearn: roleArn("fargate"),
        username: "system:node:{{SessionName}}",
        groups: [...groups, "system:node-proxier"],
      },
    ],
  })) {
    new TerraformOutput(stack, output, { value });
  }
}

// cdktf formats a stack trace for every token, which takes a quarter of its time.
Error.prepareStackTrace = () => "";

const [configFile, outdir] = process.argv.slice(2);
const { clusters = { only: {} }, ...shared } = JSON.parse(readFileSync(configFile, "utf8"));
for (const [folder, own] of Object.entries(clusters)) {
  // Each cluster has its own app, because the time of one app grows with the square of its number of stacks.
  const app = new App({ outdir, stackTraces: false, skipValidation: true });
  addCluster(app, folder, { ...shared, ...own });
  app.synth();
}
