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
	if parts.Controller.OIDCProvider == nil && parts.Scope.Cluster.OIDCProviderARN.IsZero() {
		steps = append(steps, "Check that IAM has an OIDC provider for the cluster. EKS does not make one;\ncluster.createOidcProvider: true does.")
	}
	steps = append(steps, fmt.Sprintf("%s init\n%[1]s apply", terraform))

	switch parts.Access.Mode {
	case awsauth.ConfigMap:
		steps = append(steps, "Add these rows to mapRoles, keeping those already there, or no node can join\n"+
			"(kubectl -n kube-system edit configmap aws-auth):\n"+rowsToAdd(terraform, parts.Access.Rows))
	case awsauth.None:
		steps = append(steps, "Let the node role (output node_role_arn) join the cluster: nodes.access is none.")
	case awsauth.AccessEntry:
	}

	outputs := "the output controller_role_arn"
	if parts.Interruption != nil {
		outputs = "the outputs controller_role_arn and queue_name"
	}
	return append(steps, fmt.Sprintf("Install the Karpenter %s chart in the namespace %s, with the service\naccount %s and %s.",
		parts.Scope.Release, parts.Scope.Namespace, parts.Scope.ServiceAccount, outputs))
}

// rowsToAdd returns the rows as YAML, or the command that prints them if only
// Terraform knows them. Nothing in a checked row needs quoting.
func rowsToAdd(terraform string, rows awsauth.Rows) string {
	var lines []string
	for _, row := range rows {
		arn, known := row.RoleARN.Literal()
		if !known {
			return "  " + terraform + " output aws_auth_roles"
		}
		lines = append(lines, "  - rolearn: "+arn, "    username: "+row.Username, "    groups:")
		for _, group := range row.Groups {
			lines = append(lines, "      - "+group)
		}
	}
	return strings.Join(lines, "\n")
}

var plainWord = regexp.MustCompile(`^[A-Za-z0-9_./:@+-]+$`)

// shellWord quotes text so that a printed command can be pasted into a shell.
func shellWord(text string) string {
	if plainWord.MatchString(text) {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}
