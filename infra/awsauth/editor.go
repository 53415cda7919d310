package awsauth

import (
	"slices"
	"strings"

	"github.com/genhcl/genhcl/infra/eks"
	awsscope "github.com/genhcl/genhcl/internal/aws/scope"
	"github.com/genhcl/genhcl/tf"
)

// The editor is a terraform_data resource that runs genhcl aws-auth, with one instance for each node role. A destroy
// provisioner can read only its own resource, so the command's arguments are stored in two attributes:
//
//   - triggers_replace identifies the row and the cluster. If it changes, Terraform removes the old row and then adds
//     the new row.
//   - input says how to connect to the cluster, and which access entries existed at the last apply. If it changes,
//     Terraform stores the new value and does not edit aws-auth.
//
// The keys of both attributes are in users' state, so never change their meaning.

const editorPurpose = "aws-auth"

// maxOwnerLength limits the --owner argument, so that it is easy to read in the annotation that records who added each
// row of aws-auth.
const maxOwnerLength = 63

// editorKey returns the editor's for_each key for a role: the type of its row, followed for a role of nodes.roles by a
// slash and the role's key. It is passed as --type, which ignores all from the slash on. So a config that no longer has
// nodes.roles can still remove their rows.
func editorKey(rowType, roleKey string) string {
	if roleKey == "" {
		return rowType
	}
	return rowType + "/" + awsscope.RoleSlug(roleKey)
}

// runGenhcl returns a provisioner that runs genhcl aws-auth with a verb, which is add or remove. The command is passed
// as the interpreter and its arguments, so that no shell is involved.
func runGenhcl(verb string, extraFlags ...tf.String) tf.LocalExec {
	return tf.LocalExec{
		OnDestroy: verb == "remove",
		Interpreter: tf.ConcatLists(
			tf.ListOf(
				tf.Expr("self.input.binary"), tf.Text("aws-auth"), tf.Text(verb),
				flag("type", tf.Expr("each.key")),
				flag("endpoint", tf.Expr("self.triggers_replace.endpoint")),
				flag("owner", tf.Expr("self.triggers_replace.owner")),
			),
			tf.ListOf(extraFlags...),
			tf.ListExpr("self.input.flags"),
		),
		Command: flag("role-arn", tf.Expr("self.triggers_replace.role")),
	}
}

// flag returns the single argument --name=value, so that a value that starts with - cannot be taken for a flag.
func flag(name string, value tf.String) tf.String { return tf.Concat(tf.Text("--"+name+"="), value) }

// idleEditor returns an editor with an empty for_each, which removes the rows after nodes.applyAwsAuth is turned off.
// It is needed because Terraform runs a destroy provisioner only while the resource's block is in the configuration.
// toEntries is true if access entries take the place of the rows.
func idleEditor(scope *eks.Scope, toEntries bool) *tf.Trigger {
	editor := &tf.Trigger{Meta: tf.Meta{Label: scope.Meta(editorPurpose).Label}}
	editor.Comment = "Creates nothing. If nodes.applyAwsAuth was on before, this removes the rows that it added."
	editor.ForEach = tf.Object{}
	var extraFlags []tf.String
	if toEntries {
		// Terraform cannot wait for a new access entry before it removes a row. So remove the row only if an earlier
		// apply has recorded that the entry exists.
		extraFlags = append(extraFlags, flag("keep-row", tf.Expr("!can(self.input.entries)")))
	}
	editor.Provisioners = []tf.LocalExec{runGenhcl("remove", extraFlags...)}
	return editor
}

// newEditor returns the editor that adds the rows to aws-auth. roles maps each role's [editorKey] to its ARN.
// readsCluster is true if the editor needs the aws_eks_cluster data source.
func newEditor(
	scope *eks.Scope, config EditorConfig, roles tf.Object, entries []*Entry,
) (editor *tf.Trigger, readsCluster bool) {
	endpoint, authority, lookedUp := awsscope.Endpoint(scope)
	provider := scope.Config.Provider
	var flags []tf.String
	addFlag := func(name string, value tf.String) {
		if !value.IsZero() {
			flags = append(flags, flag(name, value))
		}
	}
	addFlag("kubeconfig", expandHome(config.Kubeconfig))
	addFlag("context", config.Context)
	addFlag("cluster", scope.ClusterName)
	addFlag("region", scope.Region)
	addFlag("certificate-authority-data", authority)
	addFlag("profile", provider.Profile)
	addFlag("assume-role", provider.AssumeRole.RoleARN)
	binary := expandHome(config.Binary).Or(tf.Text("genhcl"))
	input := tf.Object{}.With("binary", binary).With("flags", tf.ListOf(flags...))
	var entryIDs tf.Tuple
	for _, entry := range entries {
		entryIDs = append(entryIDs, tf.Ref(entry, "id"))
	}
	if len(entries) == len(roles) { // otherwise a role still depends on its row
		input = input.With("entries", entryIDs)
	}
	owner := awsscope.Name(scope, tf.String{}, "terraform", "owner", maxOwnerLength)
	if slices.ContainsFunc(roles, func(role tf.Field) bool { return strings.Contains(role.Key.String(), "/") }) {
		// If an existing role moves to another key, Terraform adds its row and removes it in either order. With an
		// owner for each key, the row is there in the end.
		owner = tf.Concat(owner, tf.Call("regex", tf.Text("/.*|$"), tf.Expr("each.key")))
	}

	editor = &tf.Trigger{
		Meta: tf.Meta{Label: scope.Meta(editorPurpose).Label, Lifecycle: scope.MetaInCluster(editorPurpose).Lifecycle},
		TriggersReplace: tf.Object{}.
			With("endpoint", endpoint).
			With("owner", owner).
			With("cluster", scope.ClusterName).
			With("role", tf.Expr("each.value")),
		Input: input,
	}
	editor.Comment = "Adds the nodes' rows to aws-auth. A destroy removes only the rows that were added here."
	editor.ForEach = roles
	editor.Provisioners = []tf.LocalExec{runGenhcl("add"), runGenhcl("remove")}
	// The owner of a row must stay the same, even if the config key name, from which it is derived, changes. The key
	// must be written as .owner: with ["owner"], Terraform would ignore the whole object.
	editor.Lifecycle.IgnoreChanges = []string{"triggers_replace.owner"}
	if endpoint.IsExpression() {
		// If Terraform delays the lookup until apply, the unknown endpoint would count as a change, and the rows would
		// be removed for a moment. So ignore changes, and stop the plan if the endpoint really has changed.
		editor.Lifecycle.IgnoreChanges = append(editor.Lifecycle.IgnoreChanges, "triggers_replace.endpoint")
		editor.Lifecycle.Postconditions = []tf.Condition{{
			Test: tf.Equal(endpoint, tf.Expr("self.triggers_replace.endpoint")),
			Message: tf.Text("The cluster has a new endpoint, so it is not the one whose aws-auth was edited. " +
				"Run terraform state rm " + editor.TerraformType() + "." + editor.Label + " and apply again."),
		}}
	}
	return editor, lookedUp
}

// expandHome makes Terraform expand a leading ~/ in a path, because the command runs without a shell.
func expandHome(path tf.String) tf.String {
	if text, _ := path.Literal(); strings.HasPrefix(text, "~/") {
		return tf.Call("pathexpand", path)
	}
	return path
}
