terraform {
  required_version = ">= 1.5.7"

  required_providers {
    aws = {
      source  = "hashicorp/aws"
      version = ">= 5.100, < 7.0"
    }
    helm = {
      source  = "hashicorp/helm"
      version = ">= 3.1.1, < 4.0"
    }
  }
}

locals {
  region = "eu-west-1"
}

provider "aws" {
  region = local.region
}

data "aws_eks_cluster" "this" {
  for_each = toset(["dev", "prod"])
  name     = each.key
}

# The module installs Karpenter, so each cluster needs a Helm provider of its own.
provider "helm" {
  alias = "dev"
  kubernetes = {
    host                   = data.aws_eks_cluster.this["dev"].endpoint
    cluster_ca_certificate = base64decode(data.aws_eks_cluster.this["dev"].certificate_authority[0].data)
    exec = {
      api_version = "client.authentication.k8s.io/v1beta1"
      command     = "aws"
      args        = ["eks", "get-token", "--cluster-name", "dev", "--region", local.region, "--output", "json"]
    }
  }
}

provider "helm" {
  alias = "prod"
  kubernetes = {
    host                   = data.aws_eks_cluster.this["prod"].endpoint
    cluster_ca_certificate = base64decode(data.aws_eks_cluster.this["prod"].certificate_authority[0].data)
    exec = {
      api_version = "client.authentication.k8s.io/v1beta1"
      command     = "aws"
      args        = ["eks", "get-token", "--cluster-name", "prod", "--region", local.region, "--output", "json"]
    }
  }
}

module "dev" {
  source    = "./karpenter"
  providers = { aws = aws, helm = helm.dev }

  cluster_name        = "dev"
  region              = local.region
  controller_replicas = 1
  log_level           = "debug"
  cpu_limit           = 32
}

module "prod" {
  source    = "./karpenter"
  providers = { aws = aws, helm = helm.prod }

  cluster_name    = "prod"
  region          = local.region
  install_timeout = "1h30m"
  disk_size       = "200Gi"
  cpu_limit       = 2000
  budgets = [
    { nodes = 5 },
    { nodes = 0, reasons = ["Drifted"], schedule = "0 9 * * mon-fri", duration = "8h" },
  ]
  batch_weight = 10
  batch_limits = { cpu = 500, memory = "2Ti" }
  batch_taints = [{ key = "example.com/batch", effect = "NoSchedule" }]
}
