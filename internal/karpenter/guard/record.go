package guard

import (
	"slices"

	"github.com/genhcl/genhcl/infra/chart"
	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/internal/terraform/naming"
	"github.com/genhcl/genhcl/tf"
)

// Part is an optional piece of a config, such as an access entry. After it has been applied, running nodes depend on
// it.
type Part struct {
	// Key identifies the part in Terraform's state, and must never change.
	Key string
	// Present says whether the current config has the part.
	Present bool
	// Loss is the error message for a plan that removes the part: what would happen, and what to do instead.
	Loss string
}

// Record records a cluster's names and parts in Terraform's state, and stops a plan that changes a name or removes a
// part. Every cluster has a Record.
type Record struct {
	// parts is the guard that stops a plan that removes a [Part]. Replacing this guard also replaces the names guard.
	parts *tf.Trigger
	// names is the guard that stops a plan that changes a name.
	names *tf.Trigger
	// known is the guard that stops a plan in which a name is unknown until apply. It is nil if every name is literal
	// text.
	known *tf.Trigger
	// members are the guards that [Record.Keep] adds.
	members List
	// override is the [OverrideHint] of the guard in parts.
	override tf.String
}

// These keys in the guard's input record that the Helm releases were installed. installKey is dropped once
// install.enabled is false. everInstalledKey stays until the config has no install section at all: see
// [Record.CountIfEverInstalled].
const installKey, everInstalledKey = "install", "ever installed"

// The guard's input maps the key of each applied [Part] to "yes". "no" is the default for a key that is missing.
var yes, no tf.Value = tf.Text("yes"), tf.Text("no")

// NewRecord returns the Record of one cluster. fixedNames maps a description, such as "node role", to a name that must
// not change while nodes run. install may be nil, and namespace is the namespace of its Helm releases.
func NewRecord(
	names naming.Names, fixedNames tf.Object, parts []Part, install *chart.Config, namespace string,
) *Record {
	present, kept := tf.Object{}, make([]string, 0, 16)
	switch {
	case install == nil:
		const loss = "The config no longer has install, so Terraform would drain every node, " +
			"or forget the Helm releases while they run. To uninstall, first apply with install.enabled: false."
		parts = append(parts, Part{Key: installKey, Loss: loss})
	case check.IsOff(install.Enabled):
		kept = append(kept, everInstalledKey)
	default:
		parts = append(parts, Part{Key: installKey, Present: true}, Part{Key: everInstalledKey, Present: true})
		fixedNames = fixedNames.With("namespace", tf.Text(namespace))
	}
	if install != nil {
		parts = slices.Concat(parts, ownershipPart("pools", install.Pools, install),
			ownershipPart("crds", install.CRDs, install))
	}
	unknown := expressionNames(fixedNames)
	if len(unknown) > 0 {
		present, kept = present.With(firstPlanKey, tf.Call("plantimestamp")), append(kept, firstPlanKey)
	}
	label := names.Label("applied")
	override := tf.Text(OverrideHint(label)).
		Named(names.Label("override-hint"), "The end of a guard's message, which says how to override the guard.")
	neverApplied := make([]tf.Condition, 0, len(parts)) // a condition for each part that the config does not have
	for _, part := range parts {
		if part.Present {
			present = present.With(part.Key, yes)
			continue
		}
		kept = append(kept, part.Key)
		neverApplied = append(neverApplied, tf.Condition{
			Test:    tf.Equal(tf.Call("lookup", recordedInput, tf.Text(part.Key), no), no),
			Message: tf.Concat(tf.Text(part.Loss+" To go ahead anyway, "), override),
		})
	}
	// The entry "controller" is always there: for an empty map, tomap would not know that the values are strings.
	present = present.With("controller", yes)
	r := &Record{parts: RememberKeys(label, present, kept), override: override}
	r.parts.Comment = "Guard: stops a plan that removes something that running nodes rely on."
	r.parts.Lifecycle.Postconditions = neverApplied

	message := tf.Format("The %s was %s, and is now %s. "+
		"Terraform would replace or delete what the controller and its running nodes rely on. Undo the change. "+
		"To keep the old one in place, first take it out of the state with terraform state rm. To go ahead, %s",
		tf.Expr("each.key"), recordedInput, tf.Expr("each.value"), override)
	r.names = RequireUnchanged(names.Label("names"), tf.Expr("each.value"), message)
	r.names.Comment = "Guard: stops a plan that changes one of these names."
	r.names.ForEach = fixedNames
	r.names.Lifecycle.ReplaceTriggeredBy = []tf.String{r.ID()}
	if len(unknown) > 0 {
		r.known = r.requireKnown(names.Label("names-must-be-known-at-plan"), unknown)
	}
	return r
}

// ownershipPart returns the part which records that a Helm release owns the pools or the CRDs; key is "pools" or
// "crds". A Helm release can give up ownership of its objects only while it stays installed. So one apply must not set
// both install.KEY: skip and install.enabled: false.
func ownershipPart(key string, ownership chart.Ownership, install *chart.Config) []Part {
	switch enabled, skipped := !check.IsOff(install.Enabled), ownership == chart.Skip; {
	case enabled && !skipped:
		return []Part{{Key: key, Present: true}}
	case !enabled && skipped:
		return []Part{{
			Key: key,
			Loss: "install." + key + " is now skip, but install.enabled: false would uninstall what Terraform " +
				"still owns, and drain every node. To hand it over, first apply with skip alone.",
		}}
	}
	return nil
}

// AccountKey is the key for the account in the fixedNames of [NewRecord]. Unlike the other names, the account may
// safely be unknown at plan.
const AccountKey = "account"

// expressionNames returns the names that are Terraform expressions, and so may be unknown at plan. It skips
// [AccountKey].
func expressionNames(names tf.Object) (found tf.Tuple) {
	for _, name := range names {
		if value, _ := name.Value.(tf.String); value.IsExpression() && name.Key.String() != AccountKey {
			found = append(found, value)
		}
	}
	return found
}

// firstPlanKey is the state key for the time of the plan that created the guard. A plan with any other time is not the
// first plan.
const firstPlanKey = "first plan"

// requireKnown returns a guard that stops a plan in which one of the names is unknown, except for the first plan.
//
// Terraform would replace a role whose name is unknown. A postcondition cannot prevent that, because Terraform checks a
// condition on an unknown value only at apply. An unknown count does fail the plan, with the advice to use -target. So
// the guard's count depends on the names, and is 0 whenever they are known.
func (r *Record) requireKnown(label string, names tf.Tuple) *tf.Trigger {
	known := tf.NotEqual(tf.Call("sha256", tf.Call("join", tf.Text(""), names)), tf.Text(""))
	firstPlanTime := tf.Call("lookup", tf.Ref(r.parts, "input"), tf.Text(firstPlanKey), tf.Text(""))
	isFirstPlan := tf.Equal(firstPlanTime, tf.Call("plantimestamp"))
	count := tf.If(tf.Call("anytrue", tf.Tuple{isFirstPlan, known}), tf.Number(0), tf.Number(1))
	return &tf.Trigger{Meta: tf.Meta{
		Label: label, Extra: tf.Object{}.With("count", count),
		Comment: "Guard: stops a plan in which a name is unknown, since Terraform would replace the roles. " +
			"The first plan is always allowed.",
	}}
}

// ID returns an expression for a random ID that is unique to this Terraform state.
func (r *Record) ID() tf.String { return tf.Ref(r.parts, "id") }

// CountIfEverInstalled returns an expression that is 1 if an earlier apply installed the Helm releases, and otherwise
// 0.
func (r *Record) CountIfEverInstalled() tf.String {
	installed := tf.Call("contains", tf.Call("keys", tf.Ref(r.parts, "input")), tf.Text(everInstalledKey))
	return tf.If(installed, tf.Number(1), tf.Number(0))
}

// AddTo implements [tf.Component].
func (r *Record) AddTo(stack *tf.Stack) {
	stack.Heading("Guards, which stop a plan or a destroy that would harm running nodes")
	stack.Add(r.parts, r.names)
	stack.Add(r.members...)
	if r.known != nil {
		stack.Add(r.known)
	}
}
