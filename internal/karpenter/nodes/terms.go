package nodes

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/internal/karpenter/launch"
	"github.com/genhcl/genhcl/internal/terraform/values"
	"github.com/genhcl/genhcl/release"
	"github.com/genhcl/genhcl/tf"
)

// specField is a field of a pool's spec, by its path in v1 and in a Provisioner.
type specField struct{ v1, alpha []string }

var (
	labelsField       = specField{[]string{"template", "metadata", "labels"}, []string{"labels"}}
	requirementsField = specField{[]string{"template", "spec", "requirements"}, []string{"requirements"}}
	limitsField       = specField{[]string{"limits"}, []string{"limits", "resources"}}
)

// in returns the field's path in the API of release v.
func (f specField) in(v release.Version) []string {
	if v.API() == release.Alpha {
		return f.alpha
	}
	return f.v1
}

// pathOf returns where the user wrote a field, or one of its keys: under extra, or in its usual place.
func (s poolSpec) pathOf(f specField, v release.Version, key ...string) []string {
	if path := slices.Concat(f.in(v), key); values.Get(s.Extra, path...) != nil {
		return slices.Concat([]string{"extra"}, path)
	}
	return slices.Concat(f.v1, key)
}

// launchPool returns what decides which nodes the pool launches. It reads the finished object, which has the defaults
// and the values of extra.
func (s poolSpec) launchPool(cloud Cloud, class Class, object Object) launch.Pool {
	v, spec := cloud.Release, values.Get(object.Manifest, "spec")
	pool := s.withoutRequirements(cloud, class)
	requirements, isList := values.Get(spec, requirementsField.in(v)...).(tf.Tuple)
	if IsOriginal(s.Original, v) { // only the v1 spec has the requirements that the webhook adds to a Provisioner
		v1, _ := SpecObject(s)
		requirements, isList = values.Get(v1, requirementsField.v1...).(tf.Tuple)
	}
	pool.Opaque = pool.Opaque || !isList
	for i, r := range requirements {
		key, operator := values.Text(values.Get(r, "key")), values.Text(values.Get(r, "operator"))
		if key == "" || operator == "" { // an expression
			pool.Opaque = true
			continue
		}
		term := newTerm(launch.Requirement, key, operator, values.Get(r, "values"))
		minValues, _ := values.Get(r, "minValues").(tf.Number)
		term.MinValues, term.Path = int(minValues), s.pathOf(requirementsField, v)
		if i < len(s.Template.Spec.Requirements) || term.Path[0] == "extra" { // a default has no place in the list
			term.Path = append(term.Path, check.Index(i))
		}
		pool.Terms = append(pool.Terms, term)
	}
	written := values.Get(spec, limitsField.in(v)...)
	limits, _ := written.(tf.Object)
	for _, field := range limits {
		resource, text := field.Key.String(), literal(field.Value)
		if amount := check.Quantity(text); !math.IsNaN(amount) {
			path := s.pathOf(limitsField, v, resource)
			pool.Limits = append(pool.Limits, launch.Limit{Resource: resource, Text: text, Amount: amount, Path: path})
		}
	}
	pool.HiddenLimits = len(pool.Limits) < len(limits) || (limits == nil && written != nil && !s.Limits.IsEmpty())
	return pool
}

// withoutRequirements returns what decides which nodes the pool launches, apart from its requirements and limits.
func (s poolSpec) withoutRequirements(cloud Cloud, class Class) launch.Pool {
	pool := launch.Pool{
		Terms: append(cloud.facts(class), class.Hardware.Facts...), Label: cloud.label, BestEffort: cloud.BestEffort,
		Filters: class.Hardware.Filters, Capacity: class.Hardware.Capacity, HiddenFilters: class.Hardware.HiddenFilters,
	}
	if cloud.Catalog != nil && pool.Capacity != nil { // an invalid class has no hardware
		pool.Catalog = cloud.Catalog()
	}
	own := s.withNetworkDefaults(cloud).Template.Metadata.Labels
	for _, labels := range []tf.Value{values.Get(own), values.Get(s.Extra, labelsField.in(cloud.Release)...)} {
		fields, isMapping := labels.(tf.Object)
		pool.Opaque = pool.Opaque || (!isMapping && labels != nil)
		for _, field := range fields {
			term := newTerm(launch.NodeLabel, field.Key.String(), "In", tf.Tuple{field.Value})
			term.Path = s.pathOf(labelsField, cloud.Release, field.Key.String())
			pool.Terms = append(pool.Terms, term)
		}
	}
	return pool
}

// newTerm returns the term for a requirement. list is its values, which may be nil or one expression.
func newTerm(origin launch.Origin, key, operator string, list tf.Value) launch.Term {
	term := launch.Term{Origin: origin, Key: canonicalLabel(key), Operator: operator}
	items, isList := list.(tf.Tuple)
	if !isList && list != nil {
		items = tf.Tuple{list}
	}
	for _, item := range items {
		if text, _ := item.(tf.String); text.IsExpression() {
			term.Expressions = append(term.Expressions, text.String())
		} else {
			term.Values = append(term.Values, literal(item))
		}
	}
	return term
}

// literal returns the text of a string or a number, or "" for an expression.
func literal(value tf.Value) string {
	if number, isNumber := value.(tf.Number); isNumber {
		return strconv.FormatFloat(float64(number), 'f', -1, 64)
	}
	return values.Text(value)
}

// facts returns the terms that hold for every node of a class, in every cloud.
func (c Cloud) facts(class Class) []launch.Term {
	facts := append(make([]launch.Term, 0, 32),
		launch.NewFact("every node is amd64 or arm64", archLabel, "In", "amd64", "arm64"),
		launch.NewFact("every node has a zone", zoneLabel, "Exists"),
		launch.NewFact("every node has an instance type", launch.TypeLabel, "Exists"),
	)
	if slices.Contains(c.UnsupportedValues, "reserved") {
		facts = append(facts,
			launch.NewFact("every node is on-demand or spot", capacityLabel, "In", "on-demand", "spot"))
	}
	if c.Region != "" {
		facts = append(facts, launch.NewFact("the cluster is in "+c.Region, regionLabel, "In", c.Region))
	}
	if class.OS != "" {
		facts = append(facts,
			launch.NewFact("the node class "+class.Name+" launches only "+class.OS, osLabel, "In", class.OS))
	}
	key := c.Group + "/" + strings.ToLower(c.Kind)
	if span, defined := c.Labels[key]; defined && c.Release.In(span) {
		facts = append(facts, launch.NewFact("the pool's node class is "+class.Name, key, "In", class.Name))
	}
	return facts
}
