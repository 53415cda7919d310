package cloud

import (
	"fmt"
	"strings"

	"github.com/genhcl/genhcl/infra"
	"github.com/genhcl/genhcl/infra/awsauth"
	"github.com/genhcl/genhcl/internal/shell"
	"github.com/genhcl/genhcl/internal/terraform/values"
	"github.com/genhcl/genhcl/release"
	"github.com/genhcl/genhcl/tf"
)

func (a onAWS) steps(t todo) []string {
	parts, output := a.parts, t.output
	var steps []string
	controller, scope := parts.Controller, parts.Scope
	switch provider := scope.Config.Cluster.OIDCProviderARN; {
	case controller.Association != nil:
		steps = append(steps, "Check that the cluster has the add-on eks-pod-identity-agent.")
	case controller.OIDCProvider == nil && (provider.IsZero() || provider.Optional()):
		steps = append(steps, "Check that IAM has an OIDC provider for the cluster. EKS does not make one;\ncluster.createOidcProvider: true does.")
	}
	if controller.Role.Exists() {
		steps = append(steps, "Check that the controller's role trusts Karpenter's service account.")
	}
	if queue := parts.Interruption; queue != nil && queue.Queue != nil && !queue.Queue.KMSKeyARN.IsZero() {
		steps = append(steps, "Check that the queue's key lets events.amazonaws.com use kms:Decrypt and\nkms:GenerateDataKey, or no event will arrive.")
	}
	if parts.Access.Applies {
		steps = append(steps, "Make sure that apply and destroy can run genhcl: it must be on PATH\n(go install ./cmd/genhcl), or at nodes.awsAuth.binary.")
	}
	if tag := discoveryTag(parts); tag != "" {
		steps = append(steps, "Check that the nodes' subnets have the tag "+tag+"\n(or list them in nodes.subnetIds).")
	}
	steps = append(steps, t.reach(hasKubeconfig(a.config.Install), "Check that the AWS CLI is on PATH, and that Terraform's identity is an\nadministrator of the cluster.")...)
	if t.installs() && parts.Fargate == nil {
		steps = append(steps, "Check that the cluster has a node for each of the controller's pods (or set fargate).")
	}
	steps = append(steps, t.apply("Check that the root module's AWS provider is for the cluster's region and\naccount, and is version 5.100 or 6.x.")...)

	upgrades := scope.Config.Karpenter.UpgradeFrom != ""
	switch {
	case t.Adopts || upgrades: // the nodes have joined
	case parts.Access.Mode == awsauth.ConfigMap && !parts.Access.Applies && t.Kind == Module:
		steps = append(steps, "Add the output aws_auth_roles to aws-auth, or no node can join\n(nodes.applyAwsAuth: true has apply do it).")
	case parts.Access.Mode == awsauth.ConfigMap && !parts.Access.Applies:
		steps = append(steps, "Add the nodes to aws-auth, or none can join (nodes.applyAwsAuth: true has apply\ndo it):\n"+addCommands(t.terraform(), parts, output))
	case parts.Access.Mode == awsauth.None:
		steps = append(steps, "Let the node role (output "+output("node_role_arn")+") join the cluster: nodes.access is none.")
	}

	switch {
	case upgrades && !t.installs():
		steps = append(steps, "Upgrade the charts to "+scope.Release.String()+", that of the CRDs first.")
	case t.Adopts && !t.installs():
		steps = append(steps, "Have the old owner let go, as genhcl adopt printed, and remove terraform.import.")
	default:
		steps = append(steps, t.afterApply(installByHand(parts, output), "{}")...)
	}
	if upgrades {
		old := "no pod of Karpenter " + scope.UpgradeFrom.String()
		if scope.UpgradeFrom.API() == release.Alpha && scope.Release.API() != release.Alpha {
			old += " and no Provisioner"
		}
		steps = append(steps, "Once "+old+" is left, remove karpenter.upgradeFrom,\nand generate and apply again.")
	}
	return steps
}

// discoveryTag returns KEY=VALUE if a class finds its subnets by the usual tag.
func discoveryTag(parts *infra.Parts) string {
	const key = "karpenter.sh/discovery"
	for _, object := range parts.Objects() {
		for path, value := range values.Walk(values.Get(object, "spec")) {
			if text, _ := value.(tf.String); len(path) > 1 && strings.HasPrefix(path[0], "subnetSelector") && path[len(path)-1] == key {
				return key + "=" + text.String()
			}
		}
	}
	return ""
}

func installByHand(parts *infra.Parts, output func(string) string) string {
	scope, controller := parts.Scope, parts.Controller
	install := fmt.Sprintf("Install the Karpenter %s chart in the namespace %s, with the service\naccount %s", scope.Release, scope.Namespace, scope.ServiceAccount)
	switch annotated, queued := controller.Association == nil, parts.Interruption != nil; {
	case annotated && queued:
		install += " and the outputs " + output("controller_role_arn") + " and " + output("queue_name")
	case annotated:
		install += " and the output " + output("controller_role_arn")
	case queued:
		install += " and the output " + output("queue_name")
	}
	return install
}

// addCommands returns the commands that add the nodes' rows to aws-auth. They name
// the endpoint if they can, so that the current context cannot send them astray.
func addCommands(terraform string, parts *infra.Parts, output func(string) string) string {
	scope, guard := parts.Scope, ""
	if endpoint, ok := scope.Config.Cluster.Endpoint.Literal(); ok {
		guard = " --endpoint " + shell.Word(endpoint)
	} else if name, ok := scope.ClusterName.Literal(); ok && !scope.Region.IsExpression() {
		guard = fmt.Sprintf(" \\\n    --endpoint \"$(aws eks describe-cluster --name %s --region %s --query cluster.endpoint --output text)\"", name, scope.Region)
	}
	command := func(row awsauth.Row, name, flags string) string {
		arn := `"$(` + terraform + " output -raw " + output(name) + `)"`
		if known, ok := row.RoleARN.Literal(); ok {
			arn = shell.Word(known)
		}
		return "  genhcl aws-auth add" + flags + " --role-arn " + arn + guard
	}
	commands := command(parts.Access.Rows[0], "node_role_arn", "")
	if parts.Nodes.Windows != nil {
		commands += "\n" + command(parts.Access.Rows[1], "windows_node_role_arn", " --type windows")
	}
	return commands
}
