package main

import (
	"github.com/genhcl/genhcl/infra/iam"
	"github.com/genhcl/genhcl/tf"
)

// addCluster adds an EKS cluster and its role. It uses [tf.Generic], which describes any resource without a struct.
func addCluster(stack *tf.Stack, at site, subnets tf.List) tf.Resource {
	trust := iam.Document{Statements: []iam.Statement{{
		Principal: iam.Service(tf.Text("eks.amazonaws.com")),
		Action:    []string{"sts:AssumeRole"},
	}}}
	role := &tf.Generic{
		Meta: at.meta("cluster"), Type: "aws_iam_role",
		Attributes: tf.Object{}.
			With("name", tf.Text("eks-"+at.name)).
			With("assume_role_policy", trust.TerraformValue()),
	}
	attachment := &tf.Generic{
		Meta: at.meta("cluster"), Type: "aws_iam_role_policy_attachment",
		Attributes: tf.Object{}.
			With("role", tf.Ref(role, "name")).
			With("policy_arn", tf.Text("arn:aws:iam::aws:policy/AmazonEKSClusterPolicy")),
	}
	cluster := &tf.Generic{
		Meta: at.meta("cluster"), Type: "aws_eks_cluster",
		Attributes: tf.Object{}.With("name", tf.Text("shop")).With("role_arn", tf.Ref(role, "arn")),
		Blocks: []tf.Block{
			{Type: "vpc_config", Attributes: tf.Object{}.With("subnet_ids", subnets)},
			{Type: "access_config", Attributes: tf.Object{}.With("authentication_mode", tf.Text("API"))},
		},
	}
	cluster.DependsOn = []tf.Resource{attachment}
	stack.Add(role, attachment, cluster)
	return cluster
}
