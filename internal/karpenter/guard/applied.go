package guard

import (
	"slices"

	"github.com/genhcl/genhcl/infra/chart"
	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/internal/terraform/naming"
	"github.com/genhcl/genhcl/tf"
)

// Part is something that a config may or may not have, and that running nodes rely on once it is there.
type Part struct {
	// Key names the part in the state.
	Key     string
	Present bool
	// Loss says what happens if the config drops the part, and what to do instead.
	Loss string
}

// Applied is the guards that every cluster has.
type Applied struct {
	// parts stops a plan that drops a [Part]. Replacing it replaces names too.
	parts *tf.Trigger
	// names stops a plan that changes a name.
	names *tf.Trigger
	// known stops a plan that cannot tell a name. It is nil if all names are plain text.
	known *tf.Trigger
}

// The keys that record an install. installKey goes once install.enabled is false. everInstalledKey
// stays until the config has no install at all, for [Applied.CountIfEverInstalled].
const installKey, everInstalledKey = "install", "ever installed"

// NewApplied returns the guards of one cluster. values maps a description, such as "node role", to a name
// that cannot change without harm. install may be nil, and namespace is where it puts the releases.
func NewApplied(names naming.Names, values tf.Object, parts []Part, install *chart.Config, namespace string) *Applied {
	present, kept := tf.Object{}, []string(nil)
	switch {
	case install == nil:
		parts = append(parts, Part{Key: installKey, Loss: "The config no longer has install, so Terraform would drain every node, " +
			"or forget the Helm releases while they run. To uninstall, first apply with install.enabled: false."})
	case check.IsOff(install.Enabled):
		kept = append(kept, everInstalledKey)
	default:
		parts = append(parts, Part{Key: installKey, Present: true}, Part{Key: everInstalledKey, Present: true})
		values = values.With("namespace", tf.Text(namespace))
	}
	if install != nil {
		parts = slices.Concat(parts, owned("pools", install.Pools, install), owned("crds", install.CRDs, install))
	}
	unknown := expressions(values)
	if len(unknown) > 0 {
		present, kept = present.With(firstPlanKey, tf.Call("plantimestamp")), append(kept, firstPlanKey)
	}
	var dropped []Part
	for _, part := range parts {
		if part.Present {
			present = present.With(part.Key, tf.Text("yes"))
		} else {
			dropped, kept = append(dropped, part), append(kept, part.Key)
		}
	}
	// Without an entry, tomap would not know that the values are strings.
	a := &Applied{parts: Remembering(names.Label("applied"), present.With("controller", tf.Text("yes")), kept)}
	a.parts.Comment = "Guard: stops a plan that removes something that running nodes rely on."
	for _, part := range dropped {
		a.parts.Lifecycle.Postconditions = append(a.parts.Lifecycle.Postconditions, tf.Condition{
			Test:    tf.Equal(tf.Call("lookup", remembered, tf.Text(part.Key), tf.Text("no")), tf.Text("no")),
			Message: tf.Text(part.Loss + " To go ahead anyway, " + Consent(a.parts.Label)),
		})
	}

	a.names = Unchanged(names.Label("names"), tf.Expr("each.value"),
		tf.Format("The %s was %s, and is now %s. Terraform would replace or delete what the controller and its running nodes "+
			"rely on. Undo the change. To keep the old one in place, first take it out of the state with terraform state rm. To go ahead, %s", tf.Expr("each.key"), remembered, tf.Expr("each.value"), tf.Text(Consent(a.parts.Label))))
	a.names.Comment = "Guard: stops a plan that changes one of these."
	a.names.ForEach = values
	a.names.Lifecycle.ReplaceTriggeredBy = []tf.String{a.ID()}
	if len(unknown) > 0 {
		a.known = a.requireKnown(names.Label("names-must-be-known-at-plan"), unknown)
	}
	return a
}

// owned records that a release holds the pools or the CRDs. Only a release that stays can hand them over.
func owned(key string, ownership chart.Ownership, install *chart.Config) []Part {
	switch enabled, skipped := !check.IsOff(install.Enabled), ownership == chart.Skip; {
	case enabled && !skipped:
		return []Part{{Key: key, Present: true}}
	case !enabled && skipped:
		return []Part{{Key: key, Loss: "install." + key + " is now skip, but install.enabled: false would uninstall what Terraform " +
			"still owns, and drain every node. To hand it over, first apply with skip alone."}}
	}
	return nil
}

// AccountKey is the one key of a cluster's names whose value may be unknown at plan without harm.
const AccountKey = "account"

func expressions(names tf.Object) (found tf.Tuple) {
	for _, name := range names {
		if value, _ := name.Value.(tf.String); value.IsExpression() && name.Key.String() != AccountKey {
			found = append(found, value)
		}
	}
	return found
}

// firstPlanKey holds the time of the plan that made the guard, by which a later plan knows that it is not the first.
const firstPlanKey = "first plan"

// requireKnown returns a guard that stops any plan but the first in which a name is unknown. Terraform would replace a
// role with such a name, and would check a postcondition on it only at apply. But an unknown count fails the plan,
// with the advice to use -target. So the guard's count depends on the names, and is 0 whenever they are known.
func (a *Applied) requireKnown(label string, names tf.Tuple) *tf.Trigger {
	known := tf.NotEqual(tf.Call("sha256", tf.Call("join", tf.Text(""), names)), tf.Text(""))
	first := tf.Equal(tf.Call("lookup", tf.Ref(a.parts, "input"), tf.Text(firstPlanKey), tf.Text("")), tf.Call("plantimestamp"))
	count := tf.If(tf.Call("anytrue", tf.Tuple{first, known}), tf.Number(0), tf.Number(1))
	return &tf.Trigger{Meta: tf.Meta{
		Label: label, Extra: tf.Object{}.With("count", count),
		Comment: "Guard: stops any plan but the first in which a name is unknown, since Terraform would replace the roles.",
	}}
}

// ID returns random text that no other state has.
func (a *Applied) ID() tf.String { return tf.Ref(a.parts, "id") }

// CountIfEverInstalled returns 1 if an earlier apply installed the releases, and otherwise 0.
func (a *Applied) CountIfEverInstalled() tf.String {
	return tf.If(tf.Call("contains", tf.Call("keys", tf.Ref(a.parts, "input")), tf.Text(everInstalledKey)), tf.Number(1), tf.Number(0))
}

// AddTo implements [tf.Component].
func (a *Applied) AddTo(stack *tf.Stack) {
	stack.Add(a.parts, a.names)
	if a.known != nil {
		stack.Add(a.known)
	}
}
