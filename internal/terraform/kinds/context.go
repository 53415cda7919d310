package kinds

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/genhcl/genhcl/infra/nodepool"
	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/internal/karpenter/nodes"
	"github.com/genhcl/genhcl/internal/karpenter/releases"
	"github.com/genhcl/genhcl/internal/terraform/fields"
	"github.com/genhcl/genhcl/internal/terraform/values"
)

// This file has the rules that depend on where in the config a variable is used.

// object returns the pool or the class that a use is in, or the zero Object.
func (target Target) object(u fields.Use) nodes.Object {
	for _, o := range target.Objects {
		if len(u.Path) > 1 && nodes.ConfigKey(o.Manifest) == u.Path[0] &&
			values.Text(values.Get(o.Manifest, "metadata", "name")) == u.Path[1] {
			return o
		}
	}
	return nodes.Object{}
}

// limitExamples maps a key under a pool, or under its limits, to amounts that suit a whole pool.
var limitExamples = map[string]string{"limits": "100 or 400Gi", "memory": "400Gi", "ephemeral-storage": "400Gi"}

// limitRules returns the rules that refuse a limit of a pool which is in thousandths, so that no node fits. A limit of
// 0 is the usual way to stop a pool.
func (p place) limitRules(u fields.Use) (rules []rule) {
	if !fields.Within(u.Path, "nodePools.*.limits") {
		return nil
	}
	const (
		belowOneCPU = `^(0*\.0*[1-9]\d*|[1-9]\d{0,2}(\.\d*)?m)$`
		milliBytes  = `^[0.]*[1-9][\d.]{0,11}m$`
		inBytes     = "in Mi or Gi, since m means thousandths of a byte"
	)
	for _, r := range []struct{ resource, refused, words string }{
		{"cpu", belowOneCPU, "0 or at least 1, since no node has less than one CPU"},
		{"memory", milliBytes, inBytes},
		{"ephemeral-storage", milliBytes, inBytes},
	} {
		if !u.IsItem {
			test := fmt.Sprintf("!can(regex(%q, %s[%q]))", r.refused, p.subject, r.resource)
			rules = append(rules, rule{test: test, of: r.resource, words: r.words})
		} else if u.Path[len(u.Path)-1] == r.resource {
			return p.is(r.words, "!can(regex(%[2]q, %[1]s))", r.refused)
		}
	}
	return rules
}

// sizeRules returns the rules for the size of one disk whose device is a literal value.
func (p place) sizeRules(u fields.Use, class nodes.Object) []rule {
	if !fields.Within(u.Path, "nodeClasses.*.blockDeviceMappings.*.ebs.volumeSize") {
		return nil
	}
	for path, disk := range values.Find(class.Manifest, "spec.blockDeviceMappings.*") {
		if path[2] == u.Path[3] && values.Get(disk, "ebs", "snapshotID") == nil {
			return p.holdsSnapshot(values.Text(values.Get(disk, "deviceName")))
		}
	}
	return nil
}

// declaredRules returns the rules that only a declared variable gets. They refuse values that Karpenter takes, but
// that do not do what the caller means. An undeclared variable must keep taking those.
func (p place) declaredRules(u fields.Use) []rule {
	const (
		hasUnit  = `!can(regex("^[1-9]\\d{0,5}$", %s))`
		withUnit = "a quantity with a unit, such as 400Gi"
	)
	isLimit, last := fields.Within(u.Path, "nodePools.*.limits"), u.Path[len(u.Path)-1]
	switch {
	case isLimit && !u.IsItem:
		resources := strings.Join(nodes.StandardResources, ", ")
		return []rule{
			{
				test: fmt.Sprintf(`alltrue([for key in keys(%s) : can(regex("^(%s|hugepages-.+|.+/.+)$", key))])`,
					p.subject, strings.Join(nodes.StandardResources, "|")),
				of: "each key", words: "one of " + resources + ", hugepages-SIZE, or a name with a domain",
			},
			{test: fmt.Sprintf(hasUnit, p.subject+`["memory"]`), of: "memory", words: withUnit},
			{test: fmt.Sprintf(hasUnit, p.subject+`["ephemeral-storage"]`), of: "ephemeral-storage", words: withUnit},
		}
	case isLimit && (last == "memory" || last == "ephemeral-storage"):
		return p.is(withUnit, hasUnit)
	case !u.IsItem && fields.ShapeOf(u.Tag).NotEmpty:
		return p.is(notEmpty, "length(%s) >= 1")
	}
	if requirement, ok := requirementOf(u); ok {
		return p.valuesRules(requirement, u.IsItem)
	}
	return nil
}

// requirementOf returns the requirement whose values a use is in.
func requirementOf(u fields.Use) (r nodepool.Requirement, ok bool) {
	if !u.Owner.IsValid() {
		return r, false
	}
	return reflect.TypeAssert[nodepool.Requirement](u.Owner)
}

func knownValues(label string) []string { return slices.Sorted(maps.Keys(releases.LabelValues[label])) }

func isBound(r nodepool.Requirement) bool {
	return slices.Contains([]string{"Gt", "Lt", "Gte", "Lte"}, r.Operator)
}

// valuesRules returns the rules for the values of a requirement, or for one of them, given its key and operator.
func (p place) valuesRules(r nodepool.Requirement, isItem bool) (rules []rule) {
	known := check.Shape{OneOf: knownValues(r.Key)}
	switch {
	case isBound(r) && isItem:
		return p.is("a whole number", `can(regex("^\\d+$", %s))`)
	case isBound(r):
		return p.is("a list of one whole number", `can(regex("^\\d+$", one(%s)))`)
	case r.Operator != "In":
		return nil
	case isItem:
		return p.textRules(known)
	}
	known.Min = strconv.Itoa(max(r.MinValues, 1))
	return p.listRules(reflect.TypeFor[[]string](), known)
}
