terraform {
  required_version = ">= 1.5.7"

  required_providers {
    aws = {
      source  = "hashicorp/aws"
      version = ">= 5.100, < 7.0"
    }
  }
}

variable "region" {
  type    = string
  default = "eu-west-1"
}

provider "aws" {
  region = var.region
}

# Real nodes need a route out too.
resource "aws_vpc" "this" {
  cidr_block = "10.0.0.0/16"
}

resource "aws_subnet" "private" {
  count             = 2
  vpc_id            = aws_vpc.this.id
  cidr_block        = cidrsubnet(aws_vpc.this.cidr_block, 2, count.index)
  availability_zone = "${var.region}${["a", "b"][count.index]}"
}

resource "aws_iam_role" "cluster" {
  name_prefix = "eks-"
  assume_role_policy = jsonencode({
    Version   = "2012-10-17"
    Statement = [{ Effect = "Allow", Principal = { Service = "eks.amazonaws.com" }, Action = "sts:AssumeRole" }]
  })
}

resource "aws_iam_role_policy_attachment" "cluster" {
  role       = aws_iam_role.cluster.name
  policy_arn = "arn:aws:iam::aws:policy/AmazonEKSClusterPolicy"
}

resource "aws_iam_policy" "nodes" {
  name_prefix = "nodes-"
  policy = jsonencode({
    Version   = "2012-10-17"
    Statement = [{ Effect = "Allow", Action = "s3:GetObject", Resource = "arn:aws:s3:::example-assets/*" }]
  })
}

resource "aws_eks_cluster" "this" {
  for_each   = toset(["blue", "green"])
  name       = each.key
  role_arn   = aws_iam_role.cluster.arn
  depends_on = [aws_iam_role_policy_attachment.cluster]

  vpc_config {
    subnet_ids = aws_subnet.private[*].id
  }

  access_config {
    authentication_mode = "API"
  }
}

resource "aws_iam_openid_connect_provider" "this" {
  for_each       = aws_eks_cluster.this
  url            = each.value.identity[0].oidc[0].issuer
  client_id_list = ["sts.amazonaws.com"]
}

module "karpenter" {
  source     = "./karpenter"
  for_each   = aws_eks_cluster.this
  depends_on = [aws_subnet.private]

  cluster_name       = each.value.name
  cluster_arn        = each.value.arn
  region             = var.region
  oidc_provider_arn  = aws_iam_openid_connect_provider.this[each.key].arn
  fargate_subnet_ids = aws_subnet.private[*].id
  node_policy_arn    = aws_iam_policy.nodes.arn
  tags               = { Cluster = each.key }
}

output "karpenter" {
  value = module.karpenter
}
