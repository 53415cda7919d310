package kinds

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/genhcl/genhcl/infra/chart"
	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/internal/karpenter/nodes"
	"github.com/genhcl/genhcl/internal/karpenter/releases"
	"github.com/genhcl/genhcl/internal/terraform/fields"
	"github.com/genhcl/genhcl/release"
	"github.com/genhcl/genhcl/tf"
)

// Target is the Karpenter release, the install and the objects that a config's variables go into. They decide which
// values a variable may have, beyond its field's validate tag, and whether a new value replaces nodes.
type Target struct {
	Release release.Version
	// ClassFields lists the fields and values of the cloud's node class that some releases lack.
	ClassFields []releases.Field
	// Install may be nil.
	Install *chart.Config
	// Objects are the config's classes, pools and overlays, and ClassRules says which fields of a class replace nodes.
	Objects    []nodes.Object
	ClassRules *releases.DriftRules
}

// genhcl converts these operators for an older release only if it knows them, which it does not in a variable.
func inclusiveBounds(operator string) []releases.Field {
	return []releases.Field{
		{Path: operator, Value: "Gte", Releases: releases.InclusiveBounds},
		{Path: operator, Value: "Lte", Releases: releases.InclusiveBounds},
	}
}

// lackedWithin returns the fields and values at or below a use that the release lacks. Each path starts with "default",
// which stands for the variable.
func (target Target) lackedWithin(u fields.Use) (found []releases.Field) {
	var rows []releases.Field
	switch {
	case len(u.Path) < 3:
		return nil
	case u.Path[0] == "nodePools":
		rows = slices.Concat(releases.PoolFields, inclusiveBounds("template.spec.requirements.*.operator"))
	case u.Path[0] == "nodeClasses":
		rows = target.ClassFields
	case u.Path[0] == "nodeOverlays":
		rows = inclusiveBounds("requirements.*.operator")
	}
	path := u.Path[2:]
	for _, row := range rows {
		steps := strings.Split(row.Path, ".")
		if len(steps) >= len(path) && fields.Within(path, strings.Join(steps[:len(path)], ".")) &&
			!target.Release.In(row.Releases) {
			row.Path = strings.Join(append([]string{"default"}, steps[len(path):]...), ".")
			found = append(found, row)
		}
	}
	return found
}

// checkDefault reports a default that the field of a use cannot have, although it fits the type.
func (target Target) checkDefault(v tf.Variable, u fields.Use) error {
	if !v.Ref().Optional() {
		var problems check.Problems
		declared := tf.Object{}.With("default", v.Default)
		problems.Nest("", check.SupportedFields(declared, target.Release, target.lackedWithin(u)))
		if len(problems) > 0 {
			return errors.New(problems[0].Message)
		}
		return nil
	}
	const fix = "give a value, or remove the default to make the input required"
	switch field := fields.Key(u.Path); {
	case !isNullable(u):
		return fmt.Errorf("cannot be null, since null in %s is not the same as leaving that key out; %s", field, fix)
	case u.Path[0] != "install" && target.Install != nil && target.Install.Pools == chart.TakeOver:
		return fmt.Errorf("cannot be null while install.pools is take-over, since null in %s would remove the value "+
			"that the object already has; %s", field, fix)
	case !u.Value.Optional():
		return fmt.Errorf("is null, so %s must get the variable from its method Ref", field)
	}
	return nil
}
