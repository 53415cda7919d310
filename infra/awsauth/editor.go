package awsauth

import (
	"strings"

	"github.com/genhcl/genhcl/infra/eks"
	awsscope "github.com/genhcl/genhcl/internal/aws/scope"
	"github.com/genhcl/genhcl/tf"
)

// The editor is a terraform_data with an instance for each node role. A destroy
// provisioner can read nothing but its own state, so the state holds the command:
//
//   - triggers_replace says which row of which cluster. A change removes the old
//     row, and then adds the new one.
//   - input says how to get there, and which access entries existed beside the
//     rows. A change is stored, and edits nothing.
//
// Users' state holds these keys, so they must keep their meaning.

const editorPurpose = "aws-auth"

// longestOwner keeps the owner's name short enough to read in an annotation.
const longestOwner = 63

func runGenhcl(verb string, further ...tf.String) tf.LocalExec {
	return tf.LocalExec{
		OnDestroy: verb == "remove",
		Interpreter: tf.ConcatLists(
			tf.ListOf(
				tf.Expr("self.input.binary"), tf.Text("aws-auth"), tf.Text(verb), flag("type", tf.Expr("each.key")),
				flag("endpoint", tf.Expr("self.triggers_replace.endpoint")), flag("owner", tf.Expr("self.triggers_replace.owner")),
			),
			tf.ListOf(further...),
			tf.ListExpr("self.input.flags"),
		),
		Command: flag("role-arn", tf.Expr("self.triggers_replace.role")),
	}
}

// flag joins name and value in one argument, so that no value can pass for a flag.
func flag(name string, value tf.String) tf.String { return tf.Concat(tf.Text("--"+name+"="), value) }

// idleEditor has no instances. Terraform runs a destroy provisioner only while its
// block is in the configuration, so this is what cleans up when the option goes off.
func idleEditor(scope *eks.Scope, mode Mode) *tf.Trigger {
	editor := &tf.Trigger{Meta: tf.Meta{Label: scope.Meta(editorPurpose).Label}}
	editor.Comment = "Creates nothing. If nodes.applyAwsAuth was on before, this removes the rows that it added."
	editor.ForEach = tf.Object{}
	var further []tf.String
	if mode == AccessEntry {
		// Terraform cannot make a row's removal wait for a new access entry. So the row
		// goes only if an earlier apply has seen the entry.
		further = append(further, flag("keep-row", tf.Expr("!can(self.input.entries)")))
	}
	editor.Provisioners = []tf.LocalExec{runGenhcl("remove", further...)}
	return editor
}

// newEditor takes the roles' ARNs by the type of their row.
func newEditor(scope *eks.Scope, config EditorConfig, roles tf.Object, entries []*Entry) (editor *tf.Trigger, readsCluster bool) {
	endpoint, authority, lookedUp := awsscope.Endpoint(scope)
	provider := scope.Config.Provider
	var flags []tf.String
	for _, given := range []struct {
		name  string
		value tf.String
	}{
		{"kubeconfig", expandHome(config.Kubeconfig)},
		{"context", config.Context},
		{"cluster", scope.ClusterName},
		{"region", scope.Region},
		{"certificate-authority-data", authority},
		{"profile", provider.Profile},
		{"assume-role", provider.AssumeRole.RoleARN},
	} {
		if !given.value.IsZero() {
			flags = append(flags, flag(given.name, given.value))
		}
	}
	input := tf.Object{}.With("binary", expandHome(config.Binary).Or(tf.Text("genhcl"))).With("flags", tf.ListOf(flags...))
	var entryIDs tf.Tuple
	for _, entry := range entries {
		entryIDs = append(entryIDs, tf.Ref(entry, "id"))
	}
	if entryIDs != nil {
		input = input.With("entries", entryIDs)
	}

	editor = &tf.Trigger{
		Meta: tf.Meta{Label: scope.Meta(editorPurpose).Label, Lifecycle: scope.MetaInCluster(editorPurpose).Lifecycle},
		TriggersReplace: tf.Object{}.
			With("endpoint", endpoint).
			With("owner", scope.Name(tf.String{}, "terraform", longestOwner)).
			With("cluster", scope.ClusterName).
			With("role", tf.Expr("each.value")),
		Input: input,
	}
	editor.Comment = "Adds the nodes' rows to aws-auth, and on destroy removes those that it added."
	editor.ForEach = roles
	editor.Provisioners = []tf.LocalExec{runGenhcl("add"), runGenhcl("remove")}
	// The row stays with the name that added it, whatever the config is called later.
	// Written as ["owner"], the key would make Terraform ignore the whole object.
	editor.Lifecycle.IgnoreChanges = []string{"triggers_replace.owner"}
	if endpoint.IsExpression() {
		// A lookup that Terraform puts off until apply would count as a new endpoint, and
		// take the rows away for a moment. So a real change stops the plan instead.
		editor.Lifecycle.IgnoreChanges = append(editor.Lifecycle.IgnoreChanges, "triggers_replace.endpoint")
		editor.Lifecycle.Postconditions = []tf.Condition{{
			Test: tf.Equal(endpoint, tf.Expr("self.triggers_replace.endpoint")),
			Message: tf.Text("The cluster has a new endpoint, so it is not the one whose aws-auth was edited. Run terraform state rm " +
				editor.TerraformType() + "." + editor.Label + " and apply again."),
		}}
	}
	return editor, lookedUp
}

// expandHome does for a path what the absent shell would.
func expandHome(path tf.String) tf.String {
	if text, _ := path.Literal(); strings.HasPrefix(text, "~/") {
		return tf.Call("pathexpand", path)
	}
	return path
}
