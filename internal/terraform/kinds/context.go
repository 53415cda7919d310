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

// class returns the class that a use is in, or the zero Object.
func (l Lacks) class(u fields.Use) nodes.Object {
	for _, o := range l.Objects {
		if len(u.Path) > 1 && u.Path[0] == "nodeClasses" && nodes.ConfigKey(o.Manifest) == u.Path[0] &&
			values.Text(values.Get(o.Manifest, "metadata", "name")) == u.Path[1] {
			return o
		}
	}
	return nodes.Object{}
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
		withUnit = "a quantity with a unit, such as 64Gi"
	)
	isLimit, last := fields.Within(u.Path, "nodePools.*.limits"), u.Path[len(u.Path)-1]
	switch {
	case isLimit && !u.IsItem:
		resources := strings.Join(nodes.StandardResources, ", ")
		return []rule{
			{
				fmt.Sprintf(`alltrue([for key in keys(%s) : can(regex("^(%s|hugepages-.+|.+/.+)$", key))])`,
					p.subject, strings.Join(nodes.StandardResources, "|")),
				"each key", "one of " + resources + ", hugepages-SIZE, or a name with a domain",
			},
			{fmt.Sprintf(hasUnit, p.subject+`["memory"]`), "memory", withUnit},
			{fmt.Sprintf(hasUnit, p.subject+`["ephemeral-storage"]`), "ephemeral-storage", withUnit},
		}
	case isLimit && (last == "memory" || last == "ephemeral-storage"):
		return p.is(withUnit, hasUnit)
	case !u.IsItem && fields.ShapeOf(u.Tag).NotEmpty:
		return p.is(notEmpty, "length(%s) >= 1")
	case u.Owner.IsValid() && u.Owner.Type() == reflect.TypeFor[nodepool.Requirement]():
		requirement, _ := reflect.TypeAssert[nodepool.Requirement](u.Owner)
		return p.valuesRules(requirement, u.IsItem)
	}
	return nil
}

// valuesRules returns the rules for the values of a requirement, or for one of them, given its key and operator.
func (p place) valuesRules(r nodepool.Requirement, isItem bool) (rules []rule) {
	known := check.Shape{OneOf: slices.Sorted(maps.Keys(releases.LabelValues[r.Key]))}
	isBound := slices.Contains([]string{"Gt", "Lt", "Gte", "Lte"}, r.Operator)
	switch {
	case isBound && isItem:
		return p.is("a whole number", `can(regex("^\\d+$", %s))`)
	case isBound:
		return p.is("a list of one whole number", `can(regex("^\\d+$", one(%s)))`)
	case r.Operator != "In":
		return nil
	case isItem:
		return p.textRules(known)
	}
	known.Min = strconv.Itoa(max(r.MinValues, 1))
	return p.listRules(reflect.TypeFor[[]string](), known)
}
