package helm

import (
	"fmt"
	"slices"
	"strings"

	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/internal/terraform/values"
	"github.com/genhcl/genhcl/tf"
)

// rule is one condition on a node's labels, from a nodeSelector or a node affinity.
type rule struct {
	label, operator string
	// values is nil for In and NotIn if only Terraform knows the values.
	values []string
	// field is where the user wrote the rule. For a rule that the user did not write, from says who did.
	field []string
	from  string
}

func (r rule) needsLabel() bool { return r.operator != "NotIn" && r.operator != "DoesNotExist" }

// admits reports whether a node that has the label with a value may pass the rule.
func (r rule) admits(value string) bool {
	switch r.operator {
	case "In":
		return r.values == nil || slices.Contains(r.values, value)
	case "NotIn":
		return !slices.Contains(r.values, value)
	}
	return r.operator != "DoesNotExist"
}

// excludes reports whether no node passes both rules.
func (r rule) excludes(other rule) bool {
	listsNone := func(a, b rule) bool {
		return a.operator == "In" && a.values != nil && !slices.ContainsFunc(a.values, b.admits)
	}
	forbids := func(a, b rule) bool { return a.operator == "DoesNotExist" && b.needsLabel() }
	return r.label == other.label &&
		(listsNone(r, other) || listsNone(other, r) || forbids(r, other) || forbids(other, r))
}

func (r rule) String() string {
	if len(r.values) == 0 {
		return r.label + " " + r.operator
	}
	return fmt.Sprintf("%s %s [%s]", r.label, r.operator, strings.Join(r.values, ", "))
}

// selectorRules returns the rules of the user's nodeSelector.
func (r *review) selectorRules(key string) (rules []rule) {
	fields, _ := r.given(key).(tf.Object)
	for _, field := range fields {
		label, known := field.Key.Literal()
		if !known || isNull(field.Value) {
			continue
		}
		next := rule{label: label, operator: "In", field: append(values.SplitPath(key), label)}
		if !isUnknown(field.Value) {
			next.values = []string{rendered(field.Value)}
		}
		rules = append(rules, next)
	}
	return rules
}

// spreadRules returns a rule for each of the user's DoNotSchedule constraints, because the scheduler skips a node that
// lacks the constraint's label. Fargate has a scheduler of its own, of which this is not known.
func (r *review) spreadRules() (rules []rule) {
	r.eachItem("topologySpreadConstraints", func(field string, spread tf.Object) {
		label := values.Get(spread, "topologyKey")
		required := values.Text(values.Get(spread, "whenUnsatisfiable")) == "DoNotSchedule"
		if required && !isUnknown(label) && !isEmpty(label) && !r.OnFargate {
			rules = append(rules, rule{label: rendered(label), operator: "Exists", field: values.SplitPath(field)})
		}
	})
	return rules
}

// termRules returns the rules of one of a node affinity's terms, and reports those that Kubernetes refuses. complete is
// false if the term may have more rules than those.
func (r *review) termRules(field string, term tf.Value) (rules []rule, complete bool) {
	expressions := values.Get(term, "matchExpressions")
	complete = !isUnknown(values.Get(term)) && !isUnknown(expressions) && isEmpty(values.Get(term, "matchFields"))
	list, _ := expressions.(tf.Tuple)
	for i, expression := range list {
		at := field + ".matchExpressions." + check.Index(i)
		label, operator := values.Get(expression, "key"), values.Get(expression, "operator")
		if isUnknown(values.Get(expression)) || isUnknown(label) || isUnknown(operator) {
			complete = false
			continue
		}
		next := rule{label: rendered(label), operator: rendered(operator), field: values.SplitPath(at)}
		listed := values.Get(expression, "values")
		items, isList := listed.(tf.Tuple)
		if !slices.ContainsFunc(items, isUnknown) {
			for _, item := range items {
				next.values = append(next.values, rendered(item))
			}
		}
		isText := func(item tf.Value) bool { _, is := item.(tf.String); return is }
		allText := isList && len(items) > 0 && !slices.ContainsFunc(items, func(v tf.Value) bool { return !isText(v) })
		switch next.operator {
		case "In", "NotIn", "Gt", "Lt":
			if !allText && !isUnknown(listed) {
				r.problems.Addf(at, "needs values, as a list of text, "+refused)
			}
		case "Exists", "DoesNotExist":
			if !isEmpty(listed) && !isUnknown(listed) {
				r.problems.Addf(at, "must have no values with the operator %s, "+refused, next.operator)
			}
		default:
			r.problems.Addf(at, "needs the operator In, NotIn, Exists, DoesNotExist, Gt or Lt, "+refused)
		}
		rules = append(rules, next)
	}
	return rules, complete
}
