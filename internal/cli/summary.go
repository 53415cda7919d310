package cli

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/genhcl/genhcl/infra"
	"github.com/genhcl/genhcl/infra/awsauth"
	"github.com/genhcl/genhcl/internal/outdir"
)

// summary says what generate wrote, and what the user still has to do.
func summary(result outdir.Result, dir string, parts *infra.Parts) string {
	var out strings.Builder
	subject := fmt.Sprintf("Karpenter %s on %s in %s", parts.Scope.Release, parts.Scope.ClusterName, parts.Scope.Region)
	for _, path := range result.Written {
		fmt.Fprintf(&out, "Wrote %s: %s.\n", path, subject)
	}
	for _, path := range result.Unchanged {
		fmt.Fprintf(&out, "%s is up to date: %s.\n", path, subject)
	}
	for _, path := range result.Removed {
		fmt.Fprintf(&out, "Removed %s, which it replaces.\n", path)
	}
	out.WriteString("\nLeft to do:\n")
	for i, step := range nextSteps("terraform -chdir="+shellWord(dir), parts) {
		fmt.Fprintf(&out, "  %d. %s\n", i+1, strings.ReplaceAll(step, "\n", "\n     "))
	}
	return out.String()
}

func nextSteps(terraform string, parts *infra.Parts) []string {
	var steps []string
	controller, scope := parts.Controller, parts.Scope
	switch {
	case controller.Association != nil:
		steps = append(steps, "Check that the cluster has the add-on eks-pod-identity-agent.")
	case controller.OIDCProvider == nil && scope.Config.Cluster.OIDCProviderARN.IsZero():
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
	steps = append(steps, fmt.Sprintf("%s init\n%[1]s apply", terraform))

	switch {
	case parts.Access.Mode == awsauth.ConfigMap && !parts.Access.Applies:
		steps = append(steps, "Add the nodes to aws-auth, or none can join (nodes.applyAwsAuth: true has apply\ndo it):\n"+addCommands(terraform, parts))
	case parts.Access.Mode == awsauth.None:
		steps = append(steps, "Let the node role (output node_role_arn) join the cluster: nodes.access is none.")
	}

	install := fmt.Sprintf("Install the Karpenter %s chart in the namespace %s, with the service\naccount %s", scope.Release, scope.Namespace, scope.ServiceAccount)
	switch annotated, queued := controller.Association == nil, parts.Interruption != nil; {
	case annotated && queued:
		install += " and the outputs controller_role_arn and queue_name"
	case annotated:
		install += " and the output controller_role_arn"
	case queued:
		install += " and the output queue_name"
	}
	return append(steps, install+".")
}

// addCommands returns the commands that add the nodes' rows to aws-auth. They name
// the endpoint if they can, so that the current context cannot send them astray.
func addCommands(terraform string, parts *infra.Parts) string {
	scope, guard := parts.Scope, ""
	if endpoint, ok := scope.Config.Cluster.Endpoint.Literal(); ok {
		guard = " --endpoint " + shellWord(endpoint)
	} else if name, ok := scope.ClusterName.Literal(); ok {
		guard = fmt.Sprintf(" \\\n    --endpoint \"$(aws eks describe-cluster --name %s --region %s --query cluster.endpoint --output text)\"", name, scope.Region)
	}
	command := func(row awsauth.Row, output, flags string) string {
		arn := `"$(` + terraform + " output -raw " + output + `)"`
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

var plainWord = regexp.MustCompile(`^[A-Za-z0-9_./:@+-]+$`)

// shellWord quotes text so that a printed command can be pasted into a shell.
func shellWord(text string) string {
	if plainWord.MatchString(text) {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}
