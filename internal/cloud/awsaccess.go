package cloud

import (
	"fmt"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"github.com/genhcl/genhcl/infra/awsauth"
	"github.com/genhcl/genhcl/infra/instanceprofile"
	awsscope "github.com/genhcl/genhcl/internal/aws/scope"
)

// addsRows is in the output only if apply runs genhcl aws-auth add, which gets this flag.
const addsRows = "--cluster="

// accessSteps returns what the user must do so that the nodes of each role can join the cluster.
func (a *awsCloud) accessSteps(r run) (steps []string) {
	const entry = "principal_arn" // once in each access entry
	entriesChanged := r.Regenerated && strings.Count(r.Old, entry) != strings.Count(r.New, entry)
	var commands []string
	for i, nodes := range a.Nodes.All() {
		windows := nodes.OS == instanceprofile.Windows
		output := r.outputName(awsscope.RoleOutput(nodes.Key, windows, "node_role", "arn"))
		switch {
		case !entriesChanged && !r.isNew("aws_auth_roles", addsRows, output, wordOf(nodes.Role.Name)):
		case nodes.Access == awsauth.ConfigMap && !a.Access.Applies:
			arn := `"$(` + terraformCommand(r.dir) + " output -raw " + output + `)"`
			if known, ok := a.Access.Rows[i].RoleARN.Literal(); ok {
				arn = shellescape.Quote(known)
			}
			command := "  genhcl aws-auth add"
			if windows {
				command += " --type windows"
			}
			commands = append(commands, command+" --role-arn "+arn+a.endpointFlag())
		case nodes.Access != awsauth.None:
		case i == 0:
			steps = append(steps, "Let the node role (output "+output+") join the cluster: nodes.access is none.")
		case nodes.Key != "" && !nodes.Role.Exists():
			steps = append(steps, "Let the role "+nodes.Key+" (output "+output+") join the cluster: its access is none.")
		}
	}
	switch {
	case commands == nil:
		return steps
	case r.Kind == Module:
		return append(steps, "Add the output aws_auth_roles to aws-auth, or no node can join\n"+
			"(with nodes.applyAwsAuth: true, apply does it).")
	}
	return append(steps, "Add the nodes to aws-auth, or none can join (with nodes.applyAwsAuth: true,\n"+
		"apply does it):\n"+strings.Join(commands, "\n"))
}

// endpointFlag returns --endpoint for genhcl aws-auth where possible, so that the command cannot change another cluster
// if the kubeconfig's current context is wrong.
func (a *awsCloud) endpointFlag() string {
	scope := a.Scope
	if endpoint, ok := scope.Config.Cluster.Endpoint.Literal(); ok {
		return " --endpoint " + shellescape.Quote(endpoint)
	}
	if name, ok := scope.ClusterName.Literal(); ok && !scope.Region.IsExpression() {
		const lookup = "aws eks describe-cluster --name %s --region %s --query cluster.endpoint --output text"
		return fmt.Sprintf(" \\\n    --endpoint \"$("+lookup+")\"", name, scope.Region)
	}
	return ""
}
