locals {
  tags   = { Team = "platform", "cost:centre" = "0012" }
  events = { spot = "EC2 Spot Instance Interruption Warning", state = "EC2 Instance State-change Notification" }
}

resource "aws_iam_role" "controller" {
  count                 = 1
  name                  = "KarpenterController"
  description           = "Runs $${things}: yes # really"
  force_detach_policies = true
  tags                  = merge(local.tags, { Tier = "true" })
  assume_role_policy = jsonencode({
    Version   = "2012-10-17"
    Statement = [{ Sid = "Pods", Effect = "Allow", Action = ["sts:AssumeRole", "sts:TagSession"], Principal = { Service = "pods.eks.amazonaws.com" } }]
  })
}

resource "aws_iam_policy" "controller" {
  name_prefix = "KarpenterController-"
  policy      = replace(file("${path.module}/policy.json"), "NODE_ROLE", aws_iam_role.node[0].name)
}

resource "aws_iam_role_policy_attachment" "controller" {
  role       = aws_iam_role.controller[0].name
  policy_arn = aws_iam_policy.controller.arn
}

resource "aws_eks_pod_identity_association" "controller" {
  cluster_name    = "prod"
  namespace       = "autoscaling"
  service_account = "karpenter"
  role_arn        = aws_iam_role.controller[0].arn
  tags            = local.tags
}

resource "aws_iam_role" "node" {
  count       = 1
  name_prefix = "Karpenter-prod-"
  path        = "/eks/"
  tags        = local.tags
  assume_role_policy = jsonencode({
    Version   = "2012-10-17"
    Statement = [{ Sid = "Nodes", Effect = "Allow", Action = "sts:AssumeRole", Principal = { Service = "ec2.amazonaws.com" } }]
  })
}

resource "aws_iam_role_policy_attachment" "node" {
  for_each   = toset(["AmazonEKSWorkerNodePolicy", "AmazonEKS_CNI_Policy", "AmazonEC2ContainerRegistryReadOnly", "CloudWatchAgentServerPolicy"])
  role       = aws_iam_role.node[0].name
  policy_arn = "arn:aws:iam::aws:policy/${each.key}"
}

resource "aws_eks_access_entry" "node" {
  cluster_name  = "prod"
  principal_arn = aws_iam_role.node[0].arn
  type          = "EC2_LINUX"
  tags          = local.tags
}

resource "aws_sqs_queue" "this" {
  name                      = "Karpenter-prod"
  message_retention_seconds = 300
  sqs_managed_sse_enabled   = true
  tags                      = merge(local.tags, { Alarm = "on" })
}

resource "aws_sqs_queue_policy" "this" {
  queue_url = aws_sqs_queue.this.url
  policy = jsonencode({
    Version = "2012-10-17"
    Statement = [
      { Sid = "Send", Effect = "Allow", Action = "sqs:SendMessage", Resource = aws_sqs_queue.this.arn, Principal = { Service = ["events.amazonaws.com", "sqs.amazonaws.com"] } },
      { Sid = "TLS", Effect = "Deny", Action = "sqs:*", Resource = aws_sqs_queue.this.arn, Principal = "*", Condition = { Bool = { "aws:SecureTransport" = "false" } } },
    ]
  })
}

resource "aws_cloudwatch_event_rule" "this" {
  for_each      = local.events
  name_prefix   = "Old-${each.key}-"
  event_pattern = jsonencode({ source = ["aws.ec2"], detail-type = [each.value] })
}

resource "aws_cloudwatch_event_target" "this" {
  for_each = aws_cloudwatch_event_rule.this
  rule     = each.value.name
  arn      = aws_sqs_queue.this.arn
}
