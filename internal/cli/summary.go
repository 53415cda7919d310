package cli

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/genhcl/genhcl/infra"
	"github.com/genhcl/genhcl/infra/awsauth"
	"github.com/genhcl/genhcl/internal/config"
	"github.com/genhcl/genhcl/internal/lazy"
	"github.com/genhcl/genhcl/internal/outdir"
)

// summary says what generate wrote for one cluster, and what the user still has to do.
func summary(plan outdir.Plan, cluster *config.Cluster) string {
	var out strings.Builder
	scope := cluster.Parts.Scope
	subject := fmt.Sprintf(": Karpenter %s on %s in %s", scope.Release, scope.ClusterName, scope.Region)
	if cluster.Kind == config.Module {
		subject = ""
	}
	for _, path := range plan.Unchanged {
		fmt.Fprintf(&out, "%s is up to date%s.\n", path, subject)
	}
	listChanges(&out, plan, subject)
	out.WriteString("\nLeft to do:\n")
	for i, step := range nextSteps(plan.Dir, cluster) {
		fmt.Fprintf(&out, "  %d. %s\n", i+1, strings.ReplaceAll(step, "\n", "\n     "))
	}
	return out.String()
}

func listChanges(out *strings.Builder, plan outdir.Plan, subject string) {
	for _, change := range plan.Changes {
		if change.Content != nil {
			fmt.Fprintf(out, "Wrote %s%s.\n", change.Path, subject)
		} else {
			fmt.Fprintf(out, "Removed %s, which it replaces.\n", change.Path)
		}
	}
}

// fleetSummary is [summary] for several clusters.
func fleetSummary(plans []outdir.Plan, dir string) string {
	var out strings.Builder
	changed := 0
	for _, plan := range plans {
		listChanges(&out, plan, "")
		changed += min(1, len(plan.Changes))
	}
	fmt.Fprintf(&out, "%s in %s: %d written, %d up to date.\n", counted(len(plans), "cluster"), dir, changed, len(plans)-changed)
	if changed > 0 {
		out.WriteString("\nEach folder is applied on its own. With --only NAME, genhcl lists what is left to do for one.\n")
	}
	return out.String()
}

func counted(count int, noun string) string {
	if count != 1 {
		noun += "s"
	}
	return fmt.Sprint(count, " ", noun)
}

func nextSteps(dir string, cluster *config.Cluster) []string {
	parts, terraform := cluster.Parts, "terraform -chdir="+shellWord(dir)
	output := func(name string) string { return name }
	if cluster.Kind == config.Fragment {
		output = func(name string) string { return parts.Scope.Prefix + "_" + name }
	}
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
	switch cluster.Kind {
	case config.Module:
		steps = append(steps, fmt.Sprintf("Call the module from your root module, as %s shows, and apply that.", filepath.Join(dir, "README.md")))
	case config.Fragment:
		steps = append(steps, "Check that the root module's AWS provider is for the cluster's region and\naccount, and is version 5.100 or 6.x.")
		fallthrough
	case config.Root:
		steps = append(steps, fmt.Sprintf("%s init\n%[1]s apply", terraform))
	}

	switch {
	case parts.Access.Mode == awsauth.ConfigMap && !parts.Access.Applies && cluster.Kind == config.Module:
		steps = append(steps, "Add the output aws_auth_roles to aws-auth, or no node can join\n(nodes.applyAwsAuth: true has apply do it).")
	case parts.Access.Mode == awsauth.ConfigMap && !parts.Access.Applies:
		steps = append(steps, "Add the nodes to aws-auth, or none can join (nodes.applyAwsAuth: true has apply\ndo it):\n"+addCommands(terraform, parts, output))
	case parts.Access.Mode == awsauth.None:
		steps = append(steps, "Let the node role (output "+output("node_role_arn")+") join the cluster: nodes.access is none.")
	}

	install := fmt.Sprintf("Install the Karpenter %s chart in the namespace %s, with the service\naccount %s", scope.Release, scope.Namespace, scope.ServiceAccount)
	switch annotated, queued := controller.Association == nil, parts.Interruption != nil; {
	case annotated && queued:
		install += " and the outputs " + output("controller_role_arn") + " and " + output("queue_name")
	case annotated:
		install += " and the output " + output("controller_role_arn")
	case queued:
		install += " and the output " + output("queue_name")
	}
	return append(steps, install+".")
}

// addCommands returns the commands that add the nodes' rows to aws-auth. They name
// the endpoint if they can, so that the current context cannot send them astray.
func addCommands(terraform string, parts *infra.Parts, output func(string) string) string {
	scope, guard := parts.Scope, ""
	if endpoint, ok := scope.Config.Cluster.Endpoint.Literal(); ok {
		guard = " --endpoint " + shellWord(endpoint)
	} else if name, ok := scope.ClusterName.Literal(); ok && !scope.Region.IsExpression() {
		guard = fmt.Sprintf(" \\\n    --endpoint \"$(aws eks describe-cluster --name %s --region %s --query cluster.endpoint --output text)\"", name, scope.Region)
	}
	command := func(row awsauth.Row, name, flags string) string {
		arn := `"$(` + terraform + " output -raw " + output(name) + `)"`
		if known, ok := row.RoleARN.Literal(); ok {
			arn = shellWord(known)
		}
		return "  genhcl aws-auth add" + flags + " --role-arn " + arn + guard
	}
	commands := command(parts.Access.Rows[0], "node_role_arn", "")
	if parts.Nodes.Windows != nil {
		commands += "\n" + command(parts.Access.Rows[1], "windows_node_role_arn", " --type windows")
	}
	return commands
}

var plainWord = lazy.Regexp(`^[A-Za-z0-9_./:@+-]+$`)

// shellWord quotes text so that a printed command can be pasted into a shell.
func shellWord(text string) string {
	if plainWord.MatchString(text) {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}
