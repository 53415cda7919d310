package iam

import (
	"cmp"
	"iter"
	"path"
	"slices"
	"strings"

	"github.com/genhcl/genhcl/tf"
)

// Statement is one statement of a [Document]. The fields have the same names as in IAM's JSON.
type Statement struct {
	// Sid is the statement's name. It may contain only letters and digits.
	Sid string `yaml:"Sid" validate:"omitempty,sid"`
	// Effect is `Allow`, the default, or `Deny`.
	Effect Effect `yaml:"Effect" validate:"omitempty,oneof=Allow Deny"`
	// Principal says who the statement applies to, in a queue policy or a trust policy. It is a mapping with the keys
	// `AWS`, `Service` or `Federated`. A queue policy also accepts `"*"`.
	Principal Principal `yaml:"Principal"`
	// NotPrincipal makes a statement of a queue policy apply to everyone except these principals.
	NotPrincipal Principal `yaml:"NotPrincipal"`
	// Action is one action or a list of them.
	Action []string `yaml:"Action" validate:"actions" load:"single"`
	// NotAction makes the statement apply to every action except these.
	NotAction []string `yaml:"NotAction" validate:"actions" load:"single"`
	// Resource is one ARN or a list of them. In a queue policy the default is the queue. A trust policy cannot have
	// this key.
	Resource tf.List `yaml:"Resource" validate:"resources" load:"single"`
	// NotResource makes the statement apply to every resource except these.
	NotResource tf.List `yaml:"NotResource" validate:"resources" load:"single"`
	// Condition maps operators to keys, and each key to one value or a list.
	Condition []Condition `yaml:"Condition"`

	why string
}

// Why returns the reason that Karpenter needs the statement. It is empty unless the statement is one of the
// controller's built-in permissions.
func (s Statement) Why() string { return s.why }

// Effect says whether a [Statement] allows or denies its actions.
type Effect string

// The two effects.
const (
	Allow Effect = "Allow"
	Deny  Effect = "Deny"
)

// Principal says who a [Statement] applies to.
type Principal struct {
	// Anyone is the principal "*". It cannot be combined with the other fields.
	Anyone bool
	// AWS lists account IDs, or the ARNs of roles and users.
	AWS tf.List `yaml:"AWS" validate:"awsprincipals" load:"single"`
	// Service lists services, such as `events.amazonaws.com`.
	Service tf.List `yaml:"Service" validate:"principals" load:"single"`
	// Federated lists identity providers.
	Federated tf.List `yaml:"Federated" validate:"principals" load:"single"`
}

// Service returns the principal of an AWS service, such as "ec2.amazonaws.com".
func Service(name tf.String) Principal { return Principal{Service: tf.ListOf(name)} }

func (p Principal) isEmpty() bool { return !p.Anyone && !p.namesAny() }

// namesAny reports whether p lists at least one account, role, user, service or identity provider.
func (p Principal) namesAny() bool {
	return !p.AWS.IsEmpty() || !p.Service.IsEmpty() || !p.Federated.IsEmpty()
}

// Condition compares one key of a request with Values.
type Condition struct {
	Operator string
	Key      tf.String
	Values   tf.List
}

// When returns a condition whose key is literal text.
func When(operator, key string, values ...tf.String) Condition {
	return Condition{Operator: operator, Key: tf.Text(key), Values: tf.ListOf(values...)}
}

// Allows reports whether the statement allows an action. It ignores the statement's resources and conditions.
func (s Statement) Allows(action string) bool {
	covers := func(pattern string) bool {
		matched, _ := path.Match(strings.ToLower(pattern), strings.ToLower(action))
		return matched
	}
	notExcluded := len(s.NotAction) > 0 && !slices.ContainsFunc(s.NotAction, covers)
	return s.Effect != Deny && (slices.ContainsFunc(s.Action, covers) || notExcluded)
}

// object returns the statement as IAM reads it. [measurer] computes the length of the same JSON, so keep the two in
// step.
func (s *Statement) object() tf.Object {
	o := make(tf.Object, 0, 5)
	if s.Sid != "" {
		o = append(o, field("Sid", tf.Text(s.Sid)))
	}
	o = append(o, field("Effect", tf.Text(string(cmp.Or(s.Effect, Allow)))))
	o = appendPrincipal(o, "Principal", &s.Principal)
	o = appendPrincipal(o, "NotPrincipal", &s.NotPrincipal)
	o = appendActions(o, "Action", s.Action)
	o = appendActions(o, "NotAction", s.NotAction)
	o = appendList(o, "Resource", s.Resource)
	o = appendList(o, "NotResource", s.NotResource)
	if len(s.Condition) > 0 {
		o = append(o, field("Condition", groupByOperator(s.Condition)))
	}
	return o
}

func appendPrincipal(o tf.Object, key string, p *Principal) tf.Object {
	switch {
	case p.Anyone:
		return append(o, field(key, tf.Text("*")))
	case p.isEmpty():
		return o
	}
	kinds := appendList(nil, "AWS", p.AWS)
	kinds = appendList(kinds, "Service", p.Service)
	kinds = appendList(kinds, "Federated", p.Federated)
	return append(o, field(key, kinds))
}

// appendActions is like [appendList], and builds no list for a single action.
func appendActions(o tf.Object, key string, actions []string) tf.Object {
	if len(actions) == 1 {
		return append(o, field(key, tf.Text(actions[0])))
	}
	return appendList(o, key, tf.TextList(actions...))
}

// appendList appends a field for the list, unless the list is empty.
func appendList(o tf.Object, key string, list tf.List) tf.Object {
	if list.IsEmpty() {
		return o
	}
	return append(o, field(key, oneOrMany(list)))
}

// operators returns each operator of the conditions once, in the order of first use.
func operators(conditions []Condition) iter.Seq[string] {
	return func(yield func(string) bool) {
		for i, c := range conditions {
			sameOperator := func(other Condition) bool { return other.Operator == c.Operator }
			if !slices.ContainsFunc(conditions[:i], sameOperator) && !yield(c.Operator) {
				return
			}
		}
	}
}

// groupByOperator returns the conditions in IAM's form: {operator: {key: values}}.
func groupByOperator(conditions []Condition) tf.Object {
	groups, tests := make(tf.Object, 0, 2), make(tf.Object, 0, len(conditions))
	for operator := range operators(conditions) {
		start := len(tests)
		for _, c := range conditions {
			if c.Operator == operator {
				tests = append(tests, tf.Field{Key: c.Key, Value: oneOrMany(c.Values)})
			}
		}
		groups = append(groups, field(operator, tests[start:]))
	}
	return groups
}

// oneOrMany returns the only item of a one-item list, and any other list unchanged. IAM accepts both forms.
func oneOrMany(list tf.List) tf.Value {
	if items, _ := list.Items(); len(items) == 1 {
		return items[0]
	}
	return list
}
