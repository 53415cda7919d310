package infra

import (
	"github.com/genhcl/genhcl/infra/instanceprofile"
	"github.com/genhcl/genhcl/internal/terraform/kinds"
)

// addOutputs declares the outputs of the parts that exist.
func (p *Parts) addOutputs(outline *kinds.Outline) {
	output := outline.Output
	if p.Controller != nil {
		output("controller_role_arn", p.Controller.Role.ARN(), "The controller's role. With IRSA, for the annotation eks.amazonaws.com/role-arn on its service account.")
	}
	nodes := func(prefix, which string, of *instanceprofile.Identity) {
		output(prefix+"node_role_arn", of.Role.ARN(), "The role that "+which+" run as.")
		output(prefix+"node_role_name", of.Role.NameRef(), "For the role of a node class.")
		if of.Profile != nil {
			output(prefix+"instance_profile_name", of.Profile.NameRef(), "For the instanceProfile of a node class.")
		}
	}
	if p.Nodes != nil {
		nodes("", "nodes", &p.Nodes.Identity)
		if p.Nodes.Windows != nil {
			nodes("windows_", "Windows nodes", p.Nodes.Windows)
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

// addModuleOutputs declares what a root reaches by address, and a module's caller cannot.
func (p *Parts) addModuleOutputs(outline *kinds.Outline) {
	if p.Controller != nil {
		outline.Output("controller_role_name", p.Controller.Role.NameRef(), "For attaching policies of your own to the controller's role.")
	}
	profile := func(prefix string, of *instanceprofile.Identity) {
		if of != nil && of.Profile != nil {
			outline.Output(prefix+"instance_profile_arn", of.Profile.ARN(), "The ARN of the output "+prefix+"instance_profile_name.")
		}
	}
	if p.Nodes != nil {
		profile("", &p.Nodes.Identity)
		profile("windows_", p.Nodes.Windows)
	}
}
