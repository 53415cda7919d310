package infra

import "github.com/genhcl/genhcl/tf"

// addOutputs declares the outputs of the parts that exist.
func (p *Parts) addOutputs(stack *tf.Stack) {
	output := func(name string, value tf.Value, description string) {
		stack.Output(name, value).Description = description
	}
	if p.Controller != nil {
		output("controller_role_arn", p.Controller.Role.ARN(), "For the eks.amazonaws.com/role-arn annotation of Karpenter's service account.")
	}
	if nodes := p.Nodes; nodes != nil {
		output("node_role_arn", nodes.Role.ARN(), "The role that nodes run as.")
		output("node_role_name", nodes.Role.NameRef(), "For the role of a node class.")
		if nodes.Profile != nil {
			output("instance_profile_name", nodes.Profile.NameRef(), "For the instanceProfile of a node class.")
		}
	}
	if queue := p.Interruption; queue != nil {
		output("queue_name", queue.Name, "For the chart's interruption queue setting.")
		output("queue_arn", queue.ARN, "The interruption queue's ARN.")
		output("queue_url", queue.URL, "The interruption queue's URL.")
	}
	if p.Fargate != nil {
		output("fargate_role_arn", p.Fargate.Role.ARN(), "The pod execution role of the Fargate profile.")
	}
	if p.Access != nil {
		output("aws_auth_roles", p.Access.Rows.TerraformValue(), "Rows for mapRoles in the aws-auth ConfigMap.")
	}
}
