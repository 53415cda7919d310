# An install like the one that the community module creates. The test adds karpenter/policy.json.
provider "aws" {
  region = "eu-west-1"
}

resource "aws_iam_role" "bystander" {
  name               = "bystander"
  assume_role_policy = jsonencode({ Version = "2012-10-17", Statement = [{ Effect = "Allow", Action = "sts:AssumeRole", Principal = { Service = "lambda.amazonaws.com" } }] })
}
