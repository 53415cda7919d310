package iam

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/genhcl/genhcl/tf"
)

// Statement is one statement of a [Document], in IAM's own words.
type Statement struct {
	// Sid names the statement, in letters and digits.
	Sid string `yaml:"Sid" validate:"omitempty,sid"`
	// Effect is `Allow`, the default, or `Deny`.
	Effect Effect `yaml:"Effect" validate:"omitempty,oneof=Allow Deny"`
	// Principal is whom a queue's or a trust policy's statement is about: a mapping with
	// the keys `AWS`, `Service` or `Federated`. A queue's also takes `"*"`.
	Principal Principal `yaml:"Principal"`
	// NotPrincipal is whom a queue's statement is not about.
	NotPrincipal Principal `yaml:"NotPrincipal"`
	// Action is one action or a list of them.
	Action []string `yaml:"Action" validate:"actions" load:"single"`
	// NotAction stands for every action but these.
	NotAction []string `yaml:"NotAction" validate:"actions" load:"single"`
	// Resource is one ARN or a list of them. A queue's statement defaults to the
	// queue, and a trust policy's takes none.
	Resource tf.List `yaml:"Resource" validate:"resources" load:"single"`
	// NotResource stands for every resource but these.
	NotResource tf.List `yaml:"NotResource" validate:"resources" load:"single"`
	// Condition maps operators to keys, and each key to one value or a list.
	Condition []Condition `yaml:"Condition"`

	why string
}

// Why says what Karpenter needs a statement of its release for. It is empty for any other.
func (s Statement) Why() string { return s.why }

// Effect is what a [Statement] does.
type Effect string

// The two effects.
const (
	Allow Effect = "Allow"
	Deny  Effect = "Deny"
)

// Principal is whom a [Statement] is about.
type Principal struct {
	// Anyone is the principal "*", and stands alone.
	Anyone bool
	// AWS holds accounts, or the ARNs of roles and users.
	AWS tf.List `yaml:"AWS" validate:"awsprincipals" load:"single"`
	// Service holds services, such as `events.amazonaws.com`.
	Service tf.List `yaml:"Service" validate:"principals" load:"single"`
	// Federated holds identity providers.
	Federated tf.List `yaml:"Federated" validate:"principals" load:"single"`
}

// Service returns the principal of an AWS service, such as "ec2.amazonaws.com".
func Service(name tf.String) Principal { return Principal{Service: tf.ListOf(name)} }

func (p Principal) isEmpty() bool { return !p.Anyone && !p.namesAny() }

func (p Principal) namesAny() bool {
	return !p.AWS.IsEmpty() || !p.Service.IsEmpty() || !p.Federated.IsEmpty()
}

// Condition tests one key of a request against Values.
type Condition struct {
	Operator string
	Key      tf.String
	Values   tf.List
}

// When returns a condition whose key is literal text.
func When(operator, key string, values ...tf.String) Condition {
	return Condition{Operator: operator, Key: tf.Text(key), Values: tf.ListOf(values...)}
}

// Allows reports whether the statement allows an action, on whatever terms.
func (s Statement) Allows(action string) bool {
	covers := func(pattern string) bool {
		matched, _ := path.Match(strings.ToLower(pattern), strings.ToLower(action))
		return matched
	}
	return s.Effect != Deny && (slices.ContainsFunc(s.Action, covers) || (len(s.NotAction) > 0 && !slices.ContainsFunc(s.NotAction, covers)))
}

// object is what [measure] must agree with.
func (s Statement) object() tf.Object {
	o := make(tf.Object, 0, 5)
	if s.Sid != "" {
		o = append(o, field("Sid", tf.Text(s.Sid)))
	}
	o = append(o, field("Effect", tf.Text(string(cmp.Or(s.Effect, Allow)))))
	o = appendPrincipal(o, "Principal", s.Principal)
	o = appendPrincipal(o, "NotPrincipal", s.NotPrincipal)
	o = appendList(o, "Action", tf.TextList(s.Action...))
	o = appendList(o, "NotAction", tf.TextList(s.NotAction...))
	o = appendList(o, "Resource", s.Resource)
	o = appendList(o, "NotResource", s.NotResource)
	if len(s.Condition) > 0 {
		o = append(o, field("Condition", byOperator(s.Condition)))
	}
	return o
}

func appendPrincipal(o tf.Object, key string, p Principal) tf.Object {
	switch {
	case p.Anyone:
		return append(o, field(key, tf.Text("*")))
	case p.isEmpty():
		return o
	}
	return append(o, field(key, appendList(appendList(appendList(nil, "AWS", p.AWS), "Service", p.Service), "Federated", p.Federated)))
}

func appendList(o tf.Object, key string, list tf.List) tf.Object {
	if list.IsEmpty() {
		return o
	}
	return append(o, field(key, oneOrMany(list)))
}

// sameOperator returns the conditions that share the operator of the one at an index. It is
// empty unless that is the first of them. It appends to room.
func sameOperator(room, conditions []Condition, index int) []Condition {
	for i, c := range conditions {
		switch {
		case c.Operator != conditions[index].Operator:
		case i < index:
			return nil
		default:
			room = append(room, c)
		}
	}
	return room
}

func byOperator(conditions []Condition) tf.Object {
	var (
		o    tf.Object
		room [8]Condition
	)
	for i := range conditions {
		group := sameOperator(room[:0], conditions, i)
		tests := make(tf.Object, len(group))
		for n, c := range group {
			tests[n] = tf.Field{Key: c.Key, Value: oneOrMany(c.Values)}
		}
		if len(group) > 0 {
			o = append(o, field(conditions[i].Operator, tests))
		}
	}
	return o
}

func oneOrMany(list tf.List) tf.Value {
	if items, _ := list.Items(); len(items) == 1 {
		return items[0]
	}
	return list
}
