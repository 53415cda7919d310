package guard

import (
	"fmt"
	"strings"

	"github.com/genhcl/genhcl/infra/eks"
	"github.com/genhcl/genhcl/infra/iam"
	"github.com/genhcl/genhcl/tf"
)

// Only a provisioner runs during a destroy, so these guards ask AWS through its CLI. A destroy
// provisioner can read nothing but its own state, so the input holds all that the commands need.

// Drain returns the guard that keeps the controller, and its role, while any of its instances lives.
// namespace is that of the controller's Helm release, or empty if Terraform installs none.
func Drain(scope *eks.Scope, namespace string) *tf.Trigger {
	g := beforeDestroy(scope, "drain", tf.Object{}.With("cluster", scope.ClusterName))
	g.Comment = "Guard: stops a destroy while Karpenter has instances, since only the controller can drain them."
	// The second instance goes with the release, when install.enabled is false or the namespace changes.
	protects := tf.Object{}.With("role", tf.Text(""))
	if namespace != "" {
		protects = protects.With("controller", tf.Text(namespace))
	}
	g.ForEach, g.TriggersReplace = protects, tf.Expr("each.value")
	g.Provisioners = append(g.Provisioners, refuseAny(
		tf.Text("Reservations[].Instances[].InstanceId"),
		"Karpenter still has instances, so its controller and role stay. Delete the pools that are left, wait until the "+
			"instances are gone, and run Terraform again. To abandon them, "+forget(g)+" The instances:",
		tf.Text("ec2"), tf.Text("describe-instances"), tf.Text("--filters"),
		tf.Format("Name=tag:kubernetes.io/cluster/%s,Values=owned", tf.Expr("self.input.cluster")),
		tf.Text("Name=tag-key,Values="+strings.Join(PoolTags, ",")),
		tf.Text("Name=instance-state-name,Values=pending,running,stopping,stopped"),
	))
	return g
}

// PoolTags are the tags by which Karpenter marks an instance, from 0.32 and before.
var PoolTags = []string{"karpenter.sh/nodepool", "karpenter.sh/provisioner-name"}

// OIDCProvider returns the guard that keeps the provider while any role but the controller's own trusts it.
func OIDCProvider(scope *eks.Scope, controller *iam.Controller) *tf.Trigger {
	own := controller.Role.Name // which IAM may go on listing for a moment after it is deleted
	if controller.Role.Exists() {
		own = tf.Text("")
	}
	provider := controller.OIDCProvider
	g := beforeDestroy(scope, "oidc-users", tf.Object{}.With("provider", tf.Ref(provider, "arn")).With("role", own))
	g.Comment = "Guard: stops a destroy from deleting the OIDC provider while another role trusts it."
	g.Provisioners = append(g.Provisioners, refuseAny(
		tf.Format("Roles[?RoleName != '%s' && contains(to_string(AssumeRolePolicyDocument), '%s')].RoleName",
			tf.Expr("self.input.role"), tf.Expr("self.input.provider")),
		"Other roles trust the OIDC provider, so it stays. To leave it in IAM and finish, run terraform state rm "+
			address(g)+" "+address(provider)+inModule+" The roles:",
		tf.Text("iam"), tf.Text("list-roles"),
	))
	return g
}

const inModule = " (in a module, put the address of the module first)."

func address(r tf.Resource) string { return tf.Ref(r, "").References()[0] }

func forget(g *tf.Trigger) string { return "run terraform state rm " + address(g) + inModule }

// beforeDestroy returns a guard whose first provisioner checks the CLI's account. In any other, it would find nothing.
func beforeDestroy(scope *eks.Scope, purpose string, input tf.Object) *tf.Trigger {
	g := &tf.Trigger{Meta: tf.Meta{Label: scope.Meta(purpose).Label}, Input: input.With("account", scope.Account).With("aws", cli(scope))}
	g.Provisioners = []tf.LocalExec{refuseAny(
		tf.Format("[Account][?@ != '%s']", tf.Expr("self.input.account")),
		"The AWS CLI must be signed in to the account of the cluster, so that it can check what this destroy would break. "+
			"Set AWS_PROFILE, or to skip the check, "+forget(g)+" It is signed in to:",
		tf.Text("sts"), tf.Text("get-caller-identity"),
	)}
	return g
}

// refuseAny runs a command of the CLI, and fails if a JMESPath query finds any item in the answer. JMESPath
// cannot raise an error, so the message and the items go to abs, which refuses text and quotes it.
func refuseAny(items tf.String, message string, command ...tf.String) tf.LocalExec {
	return tf.LocalExec{
		OnDestroy:   true,
		Interpreter: tf.ConcatLists(tf.ListExpr("self.input.aws"), tf.ListOf(command...), tf.TextList("--output", "json", "--query")),
		Command:     tf.Format("%s | @ && abs(join(' ', ['%s', join(', ', @)]))", items, tf.Text(message)),
	}
}

// cli returns the start of a command that signs in as terraform.provider does.
func cli(scope *eks.Scope) tf.List {
	provider := scope.Config.Provider
	flags := func(pairs ...tf.Field) (args []tf.String) {
		for _, pair := range pairs {
			if value, _ := pair.Value.(tf.String); !value.IsZero() {
				args = append(args, tf.Format("--%s=%s", pair.Key, value))
			}
		}
		return args
	}
	flag := func(name string, value tf.String) tf.Field { return tf.Field{Key: tf.Text(name), Value: value} }
	region, profile, role := flag("region", scope.Region), flag("profile", provider.Profile), provider.AssumeRole
	if role.RoleARN.IsZero() {
		return tf.ConcatLists(tf.TextList("aws"), tf.ListOf(flags(region, profile)...))
	}
	// The CLI has no flag for a role, so a script assumes it first. The values are its arguments, and never part of its text.
	assume := flags(region, profile, flag("role-arn", role.RoleARN),
		flag("role-session-name", role.SessionName.Or(tf.Text("genhcl"))), flag("external-id", role.ExternalID))
	var arguments strings.Builder
	for i := range assume {
		fmt.Fprintf(&arguments, ` "$%d"`, i+1)
	}
	script := fmt.Sprintf(`set -e; keys=$(aws sts assume-role%s --query 'Credentials.[AccessKeyId,SecretAccessKey,SessionToken]' --output text); `+
		`shift %d; set -- $keys "$@"; export AWS_ACCESS_KEY_ID="$1" AWS_SECRET_ACCESS_KEY="$2" AWS_SESSION_TOKEN="$3"; shift 3; exec aws "$@"`,
		arguments.String(), len(assume))
	return tf.ConcatLists(tf.TextList("sh", "-c", script, "sh"), tf.ListOf(assume...), tf.ListOf(flags(region)...))
}
