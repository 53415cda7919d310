package nodes

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/genhcl/genhcl/infra/nodeoverlay"
	"github.com/genhcl/genhcl/infra/nodepool"
	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/internal/karpenter/launch"
	"github.com/genhcl/genhcl/internal/karpenter/releases"
	"github.com/genhcl/genhcl/internal/terraform/fields"
	"github.com/genhcl/genhcl/internal/terraform/values"
	"github.com/genhcl/genhcl/internal/warning"
	"github.com/genhcl/genhcl/tf"
)

// OverlayKind is the kind of an overlay's object.
const OverlayKind = "NodeOverlay"

// overlaySpec is a nodeoverlay.Spec, redeclared so that this package can give it methods.
type overlaySpec nodeoverlay.Spec

// build validates the spec, and returns it as a NodeOverlay.
func (s overlaySpec) build(name string, cloud Cloud) (Overlay, error) {
	if err := check.Needs(cloud.Release, releases.Overlays, "an overlay"); err != nil {
		return Overlay{}, err
	}
	var problems, warnings check.Problems
	if s.Requirements == nil {
		problems.Addf("requirements", "is required; write [] to select every instance type")
	}
	problems.Nest("", check.ObjectName(name))
	problems.Nest("", check.Struct(s).Err())
	if !s.Price.IsZero() && !s.PriceAdjustment.IsZero() {
		problems.Addf("priceAdjustment", "cannot be set together with price; remove one of the two")
	}
	refused := slices.Concat(releases.CoreResources, releases.CloudOverlays[cloud.Group].Resources)
	for resource := range s.Capacity.Known() {
		if slices.Contains(refused, resource) {
			problems.At([]string{"capacity", resource}, errors.New("is a resource that Karpenter counts itself, "+
				"so it refuses the overlay; remove it, since an overlay can only add extended resources"))
		}
	}
	s.Requirements = slices.Clone(s.Requirements)
	for i, r := range s.Requirements {
		at := "requirements." + check.Index(i)
		asPools := nodepool.Requirement{Key: r.Key, Operator: r.Operator, Values: r.Values}
		doubts, err := cloud.checkOverlayRequirement(asPools)
		problems.Nest(at, err)
		warnings.Nest(at, doubts.Err())
		if !cloud.Release.In(releases.InclusiveBounds) {
			converted := withExclusiveBound(asPools)
			s.Requirements[i].Operator, s.Requirements[i].Values = converted.Operator, converted.Values
		}
	}
	problems, warnings = fields.Excuse(s, problems), fields.Excuse(s, warnings)
	spec, err := SpecObject(s)
	problems.Nest("", err)
	object, err := Draft{
		APIVersion: group + "/v1alpha1", Kind: OverlayKind, Name: name, Metadata: s.Metadata,
		User: spec, Filled: spec, Converted: spec, Extra: s.Extra,
	}.Object()
	problems.Nest("", err)
	if len(problems) > 0 {
		return Overlay{}, problems.Err()
	}
	if s.Price.IsZero() && s.PriceAdjustment.IsZero() && s.Capacity.IsEmpty() && len(s.Extra) == 0 {
		warnings.Warnf(warning.IneffectiveOverlay, "", "changes nothing; set price, priceAdjustment or capacity")
	}
	return newOverlay(name, object, warnings), nil
}

// checkOverlayRequirement reports what the CRD or the controller refuses. A value that no node can have, which is an
// error in a pool, is only a warning here, because the overlay's other values still work.
func (c Cloud) checkOverlayRequirement(r nodepool.Requirement) (warnings check.Problems, err error) {
	var problems check.Problems
	isUnlisted := func(prefix string) bool { return strings.HasPrefix(r.Key, prefix) }
	if slices.ContainsFunc(releases.CloudOverlays[c.Group].Labels, isUnlisted) {
		problems.Addf("key", "%s cannot be used in an overlay, since the CRD does not list it; "+
			"select the pool with %s instead", r.Key, launch.PoolLabel)
	} else if r.Key != launch.PoolLabel {
		problems.Nest("key", c.checkKey(r.Key))
	}
	items, known := r.Values.Items()
	_, isNumber := boundOf(r)
	switch {
	case hasInclusiveBound(r) && !isNumber && (!known || (len(items) == 1 && items[0].IsExpression())):
		problems.Nest("values", check.Needs(c.Release, releases.InclusiveBounds, r.Operator+" with an expression"))
	case !known:
	case len(items) == 0 && (r.Operator == "In" || r.Operator == "NotIn"):
		problems.Addf("values", "%s needs at least one value", r.Operator)
	case r.Operator == "In":
		var last error
		for i, value := range items {
			if err := c.checkValue(r.Key, value); err != nil {
				last = err
				warnings.Warnf(warning.IneffectiveRequirement, "values."+check.Index(i),
					"%s, so it selects nothing", err)
			}
		}
		if len(warnings) == len(items) && (r.Key == capacityLabel || c.Values[r.Key] != nil) {
			problems.Nest("values", fmt.Errorf("%w, so Karpenter refuses the overlay", last))
		}
	default:
		r.Key = "" // the key is checked above
		problems.Nest("", checkRequirement(r, c))
	}
	return warnings, problems.Err()
}

// Overlay is a valid node overlay.
type Overlay struct {
	Name   string
	Object Object
	// Terms select the instance types.
	Terms    []launch.Term
	Warnings check.Problems
	// hidden says that an expression gives the weight, or terms that Terms lacks.
	hidden bool
}

func newOverlay(name string, object Object, warnings check.Problems) Overlay {
	o := Overlay{Name: name, Object: object, Warnings: warnings}
	requirements, isList := o.Get("requirements").(tf.Tuple)
	_, hidesWeight := o.Get("weight").(tf.String)
	o.hidden = hidesWeight || !isList
	for i, r := range requirements {
		key, operator := values.Text(values.Get(r, "key")), values.Text(values.Get(r, "operator"))
		if key == "" || operator == "" {
			o.hidden = true
			continue
		}
		term := newTerm(launch.Requirement, key, operator, values.Get(r, "values"))
		term.Path = []string{"requirements", check.Index(i)}
		o.Terms = append(o.Terms, term)
	}
	return o
}

// Get returns a value of the overlay's spec, or nil.
func (o Overlay) Get(path ...string) tf.Value {
	return values.Get(values.Get(o.Object.Manifest, "spec"), path...)
}

// SetsPrice reports whether the overlay has a price or an adjustment.
func (o Overlay) SetsPrice() bool { return o.Get("price") != nil || o.Get("priceAdjustment") != nil }

// Reaches reports whether the overlay may apply to an instance type that the pool admits.
func (o Overlay) Reaches(pool Pool) bool {
	_, reaches := pool.Launch.Selected(pool.Name, o.Terms)
	return reaches
}

func (o Overlay) compareWeight(other Overlay) int {
	own, _ := o.Get("weight").(tf.Number)
	others, _ := other.Get("weight").(tf.Number)
	return cmp.Compare(own, others)
}
