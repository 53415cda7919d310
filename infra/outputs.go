package infra

import (
	"github.com/genhcl/genhcl/infra/instanceprofile"
	"github.com/genhcl/genhcl/internal/terraform/kinds"
)

// addOutputs declares the outputs of the parts that exist.
func (p *Parts) addOutputs(outline *kinds.Outline) {
	output := outline.Output
	if p.Controller != nil {
		output("controller_role_arn", p.Controller.Role.ARN(),
			"The controller's role. With IRSA, for the annotation eks.amazonaws.com/role-arn on its service account.")
	}
	addNodeOutputs := func(prefix, nodes string, identity *instanceprofile.Identity) {
		output(prefix+"node_role_arn", identity.Role.ARN(), "The role that "+nodes+" run as.")
		output(prefix+"node_role_name", identity.Role.NameRef(), "For the role of a node class.")
		if identity.Profile != nil {
			output(prefix+"instance_profile_name", identity.Profile.NameRef(),
				"For the instanceProfile of a node class.")
		}
	}
	if p.Nodes != nil {
		addNodeOutputs("", "nodes", &p.Nodes.Identity)
		if p.Nodes.Windows != nil {
			addNodeOutputs("windows_", "Windows nodes", p.Nodes.Windows)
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

// addModuleOutputs declares the outputs that only a module needs. In a root module, the user can refer to these
// resources directly.
func (p *Parts) addModuleOutputs(outline *kinds.Outline) {
	if p.Controller != nil {
		outline.Output("controller_role_name", p.Controller.Role.NameRef(),
			"For attaching policies of your own to the controller's role.")
	}
	addProfileARN := func(prefix string, identity *instanceprofile.Identity) {
		if identity != nil && identity.Profile != nil {
			outline.Output(prefix+"instance_profile_arn", identity.Profile.ARN(),
				"The ARN of the output "+prefix+"instance_profile_name.")
		}
	}
	if p.Nodes != nil {
		addProfileARN("", &p.Nodes.Identity)
		addProfileARN("windows_", p.Nodes.Windows)
	}
}
