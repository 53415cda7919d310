# Two lines
# of comment.

terraform {
  required_version = ">= 1.5.7"

  required_providers {
    aws = {
      source  = "hashicorp/aws"
      version = ">= 5.100, < 7.0"
    }
  }

  backend "local" {
    path = "$${kept}.tfstate"
  }
}

provider "aws" {
  region = "us-east-1"
}

provider "aws" {
  alias  = "west"
  region = "us-west-2"
}

variable "env" {
  description = "As in $${this}."
  type        = string
  default     = "$${dev}"

  validation {
    condition     = var.env != ""
    error_message = "Name the $${env}."
  }
}

variable "zones" {
  type      = list(string)
  default   = ["a"]
  sensitive = true
}

variable "maybe" {
  type = object({
    a = string # why
  })

  default = null
}

variable "surely" {
  type     = map(string)
  default  = {}
  nullable = false
}

locals {
  first_zone = "$${${var.env}"
  zones      = [local.first_zone, "b"]
}

data "aws_caller_identity" "me" {}

data "aws_subnets" "found" {
  filter {
    name   = "tag:Env"
    values = [var.env]
  }

  filter {
    name   = "availability-zone"
    values = var.zones
  }
}

resource "terraform_data" "env" {
  triggers_replace = var.env

  lifecycle {
    ignore_changes = all
  }
}

resource "terraform_data" "held" {
  input = [
    {
      from_port = 443
      self      = false
    },
  ]
}

resource "terraform_data" "each" {
  for_each = {
    "$${a}" = var.env
  }

  input = each.value

  provisioner "local-exec" {
    interpreter = flatten([["echo", "$${HOME}"], var.zones])
    command     = self.input
  }

  provisioner "local-exec" {
    when        = destroy
    interpreter = ["echo", "$(id)"]
    command     = each.key
  }
}

# Logs.
resource "aws_s3_bucket" "logs" {
  provider = aws.west
  bucket   = "logs-${data.aws_caller_identity.me.account_id}"

  tags = {
    "a b" = ""
    "for" = "set after Add"
  }

  timeouts {
    create = "5m"
  }

  lifecycle {
    create_before_destroy = true
    prevent_destroy       = true
    ignore_changes        = [tags["Owner"]]
    replace_triggered_by  = [terraform_data.env.id]

    precondition {
      condition     = can(var.env)
      error_message = "Not ${var.env}."
    }

    postcondition {
      condition     = self.bucket != ""
      error_message = "No name."
    }
  }

  depends_on = [terraform_data.held]
}

module "child" {
  source = "./child"

  providers = {
    aws = aws.west
  }

  zones = local.zones
}

resource "aws_security_group" "any" {
  tags = merge({ a = "b" }, { c = "$${d}" })
  name = module.child.name

  timeouts {
    create = "5m"
  }
}

output "one_of_each" {
  value = [
    terraform_data.each["$${a}"].input,
    length(terraform_data.each),
    upper(local.first_zone),
  ]
}

output "env" {
  description = "As in $${this}."
  value       = var.env
}

output "secret" {
  value     = aws_s3_bucket.logs.arn
  sensitive = true
}
