package guard

import (
	"fmt"
	"slices"
	"strings"

	"github.com/genhcl/genhcl/infra/eks"
	"github.com/genhcl/genhcl/infra/iam"
	"github.com/genhcl/genhcl/tf"
)

// During a destroy, Terraform skips preconditions and postconditions but runs provisioners, so these guards are
// provisioners that call the AWS CLI. A destroy provisioner can read only its own resource, so each guard's input has
// everything its commands need.

// Drain returns the guard that stops Terraform from destroying the controller or its role while Karpenter still has EC2
// instances. namespace is the namespace of the controller's Helm release, or empty if Terraform installs no release.
func Drain(scope *eks.Scope, namespace string) *tf.Trigger {
	g := newDestroyGuard(scope, "drain", tf.Object{}.With("cluster", scope.ClusterName))
	g.Comment = "Guard: stops a destroy while Karpenter has instances, since only the controller can drain them.\n" +
		queryComment
	// The guard has two for_each keys: "role" protects the controller's role, and "controller" protects the Helm
	// release. Terraform destroys "controller" together with the release: when install.enabled becomes false, or the
	// namespace changes.
	protects := tf.Object{}.With("role", tf.Text(""))
	if namespace != "" {
		protects = protects.With("controller", tf.Text(namespace))
	}
	g.ForEach, g.TriggersReplace = protects, tf.Expr("each.value")
	g.Provisioners = append(g.Provisioners, failIfFound(listInstances, tf.Text("Reservations[].Instances[].InstanceId"),
		"Karpenter still has instances, so its controller and role stay. Delete the pools that are left, wait until "+
			"the instances are gone, and run Terraform again. To abandon them, "+skipHint(g)+" The instances:"))
	return g
}

// These commands are the same for every cluster, so they are built once.
var (
	getCallerIdentity = queryCommand(tf.Text("sts"), tf.Text("get-caller-identity"))
	listRoles         = queryCommand(tf.Text("iam"), tf.Text("list-roles"))
	listInstances     = queryCommand(tf.Text("ec2"), tf.Text("describe-instances"), tf.Text("--filters"),
		tf.Format("Name=tag:kubernetes.io/cluster/%s,Values=owned", tf.Expr("self.input.cluster")),
		tf.Text("Name=tag-key,Values="+strings.Join(PoolTags, ",")),
		tf.Text("Name=instance-state-name,Values=pending,running,stopping,stopped"))
)

// queryCommand returns an AWS CLI command that needs one more argument: a JMESPath query.
func queryCommand(words ...tf.String) tf.List {
	return tf.ConcatLists(tf.ListExpr("self.input.aws"), tf.ListOf(words...),
		tf.TextList("--output", "json", "--query"))
}

// PoolTags are the tag keys that Karpenter puts on its instances: karpenter.sh/nodepool since 0.32, and
// karpenter.sh/provisioner-name before 0.32.
var PoolTags = []string{"karpenter.sh/nodepool", "karpenter.sh/provisioner-name"}

// OIDCProvider returns the guard that stops Terraform from destroying the OIDC provider while a role other than the
// controller's trusts it.
func OIDCProvider(scope *eks.Scope, controller *iam.Controller) *tf.Trigger {
	// The query skips the role that genhcl created, because IAM may still list it for a moment after it is deleted.
	skippedRole := controller.Role.Name
	if controller.Role.Exists() {
		skippedRole = tf.Text("")
	}
	provider := controller.OIDCProvider
	input := tf.Object{}.With("provider", tf.Ref(provider, "arn")).With("role", skippedRole)
	g := newDestroyGuard(scope, "oidc-users", input)
	g.Comment = "Guard: stops a destroy from deleting the OIDC provider while another role trusts it.\n" +
		queryComment
	g.Provisioners = append(g.Provisioners, failIfFound(listRoles,
		tf.Format("Roles[?RoleName != '%s' && contains(to_string(AssumeRolePolicyDocument), '%s')].RoleName",
			tf.Expr("self.input.role"), tf.Expr("self.input.provider")),
		"Other roles trust the OIDC provider, so it stays. To leave it in IAM and finish, run terraform state rm "+
			"terraform_data."+g.Label+" "+provider.TerraformType()+"."+provider.Label+inModuleHint+" The roles:"))
	return g
}

// queryComment explains [failIfFound] to whoever reads the output.
const queryComment = "Each command is an AWS CLI query. If it finds anything, abs() fails and prints the message."

const inModuleHint = " (in a module, put the address of the module first)."

// skipHint returns the end of an error message: the command that skips the guard by removing it from the state.
func skipHint(g *tf.Trigger) string {
	return "run terraform state rm terraform_data." + g.Label + inModuleHint
}

// newDestroyGuard returns a guard whose first provisioner checks that the AWS CLI is signed in to the cluster's
// account. In another account, the provisioners that the caller adds would find nothing, and wrongly pass.
func newDestroyGuard(scope *eks.Scope, purpose string, input tf.Object) *tf.Trigger {
	input = input.With("account", scope.Account).With("aws", cliCommand(scope))
	g := &tf.Trigger{Meta: tf.Meta{Label: scope.Meta(purpose).Label}, Input: input}
	g.Provisioners = []tf.LocalExec{failIfFound(getCallerIdentity,
		tf.Format("[Account][?@ != '%s']", tf.Expr("self.input.account")),
		"The AWS CLI must be signed in to the account of the cluster, so that it can check what this destroy would "+
			"break. Set AWS_PROFILE, or to skip the check, "+skipHint(g)+" It is signed in to:")}
	return g
}

// failIfFound returns a destroy provisioner that runs a command from [queryCommand], and fails with message if the
// JMESPath query finds any items in the response.
//
// JMESPath cannot raise an error. So the query passes the message and the items to abs(), which rejects a string and
// prints it in its own error.
func failIfFound(command tf.List, query tf.String, message string) tf.LocalExec {
	return tf.LocalExec{
		OnDestroy: true, Interpreter: command,
		Command: tf.Format("%s | @ && abs(join(' ', ['%s', join(', ', @)]))", query, tf.Text(message)),
	}
}

// cliCommand returns the first words of an AWS CLI command that uses the same region, profile and role as
// terraform.provider.
func cliCommand(scope *eks.Scope) tf.List {
	provider := scope.Config.Provider
	flag := func(name string, value tf.String) []tf.String {
		if value.IsZero() {
			return nil
		}
		return []tf.String{tf.Format("--%s=%s", tf.Text(name), value)}
	}
	region, profile, role := flag("region", scope.Region), flag("profile", provider.Profile), provider.AssumeRole
	if role.RoleARN.IsZero() {
		return tf.ListOf(slices.Concat([]tf.String{tf.Text("aws")}, region, profile)...)
	}
	// The CLI has no flag to assume a role, so a shell script assumes the role first. The values are passed as
	// arguments and never pasted into the script, so the shell does not interpret them.
	assume := slices.Concat(region, profile, flag("role-arn", role.RoleARN),
		flag("role-session-name", role.SessionName.Or(tf.Text("genhcl"))), flag("external-id", role.ExternalID))
	var arguments strings.Builder
	for i := range assume {
		fmt.Fprintf(&arguments, ` "$%d"`, i+1)
	}
	script := fmt.Sprintf(`set -e; keys=$(aws sts assume-role%s `+
		`--query 'Credentials.[AccessKeyId,SecretAccessKey,SessionToken]' --output text); `+
		`shift %d; set -- $keys "$@"; `+
		`export AWS_ACCESS_KEY_ID="$1" AWS_SECRET_ACCESS_KEY="$2" AWS_SESSION_TOKEN="$3"; shift 3; exec aws "$@"`,
		arguments.String(), len(assume))
	return tf.ConcatLists(tf.TextList("sh", "-c", script, "sh"), tf.ListOf(assume...), tf.ListOf(region...))
}
