package infra

import (
	"github.com/genhcl/genhcl/infra/instanceprofile"
	awsscope "github.com/genhcl/genhcl/internal/aws/scope"
	"github.com/genhcl/genhcl/internal/terraform/kinds"
)

// addOutputs declares the outputs of the parts that exist.
func (p *Parts) addOutputs(outline *kinds.Outline) {
	output := outline.Output
	if p.Controller != nil {
		output("controller_role_arn", p.Controller.Role.ARN(),
			"The controller's role. With IRSA, for the annotation eks.amazonaws.com/role-arn on its service account.")
	}
	for _, identity := range p.Nodes.All() {
		nodes := "nodes"
		if identity.Key != "" {
			nodes = "nodes with nodeRole " + identity.Key
		} else if identity.OS == instanceprofile.Windows {
			nodes = "Windows nodes"
		}
		output(outputName(identity, "node_role", "arn"), identity.Role.ARN(), "The role that "+nodes+" run as.")
		output(outputName(identity, "node_role", "name"), identity.Role.NameRef(), "For the role of a node class.")
		if identity.Profile != nil {
			output(outputName(identity, "instance_profile", "name"), identity.Profile.NameRef(),
				"For the instanceProfile of a node class.")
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
	for _, identity := range p.Nodes.All() {
		if identity.Profile != nil {
			outline.Output(outputName(identity, "instance_profile", "arn"), identity.Profile.ARN(),
				"The ARN of the output "+outputName(identity, "instance_profile", "name")+".")
		}
	}
}

func outputName(identity *instanceprofile.Identity, resource, attribute string) string {
	return awsscope.RoleOutput(identity.Key, identity.OS == instanceprofile.Windows, resource, attribute)
}
