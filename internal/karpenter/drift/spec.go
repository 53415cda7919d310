package drift

import (
	"slices"

	"github.com/genhcl/genhcl/internal/karpenter/nodes"
	"github.com/genhcl/genhcl/internal/karpenter/releases"
	"github.com/genhcl/genhcl/internal/terraform/values"
	"github.com/genhcl/genhcl/release"
	"github.com/genhcl/genhcl/tf"
)

// template is what a pool's nodes are made from. For a pool outside the config, pool is empty, and class may be too.
type template struct {
	pool, class *spec
	pace        string // see [pair.paced]
}

// spec is the spec of a pool or a class as Karpenter sees it, in the shape of the API v1.
type spec struct {
	// key is nodePools or nodeClasses.
	key, name string
	object    nodes.Object
	fields    tf.Object
	rules     *releases.DriftRules
	// moved lists the fields that the release's API has in another place.
	moved []move
}

// move says that the field at the path to comes from the path from in the manifest of owner.
type move struct {
	to, from []string
	owner    *spec
}

const poolsKey, classesKey = "nodePools", "nodeClasses"

// templates is the pools and classes of a config.
type templates struct {
	cluster Cluster
	pools   map[string]*template
	classes map[string]nodes.Object
	// unused has a template for each class without a pool. If there is no class, it has one under the name "".
	unused map[string]*template
}

func (c Cluster) templates() templates {
	all := templates{c, map[string]*template{}, map[string]nodes.Object{}, map[string]*template{}}
	used := map[string]bool{}
	for _, object := range c.Objects[:len(c.Objects)-len(c.Pools)-len(c.Overlays)] {
		all.classes[nameOf(object)] = object
	}
	for _, pool := range c.Pools {
		// The name is read from the object, since extra can replace it.
		object := pool.Object
		class := text(object.Manifest, "spec.template.spec.nodeClassRef.name") +
			text(object.Manifest, "spec.providerRef.name")
		all.pools[nameOf(object)], used[class] = c.template(object, all.classes[class]), true
	}
	for name := range all.classes {
		if !used[name] {
			all.unused[name] = all.withoutPool(name)
		}
	}
	if len(c.Objects) == len(c.Overlays) && c.exists() {
		all.unused[""] = all.withoutPool("")
	}
	return all
}

// withoutPool returns the template of a pool outside the config, or nil if the config lacks the class.
func (t templates) withoutPool(class string) *template {
	object, found := t.classes[class]
	if !t.cluster.exists() || (!found && class != "") {
		return nil
	}
	return t.cluster.template(nodes.Object{}, object)
}

func (c Cluster) template(pool, class nodes.Object) *template {
	newSpec := func(key string, object nodes.Object, rules *releases.DriftRules) *spec {
		fields, _ := values.Get(object.Manifest, "spec").(tf.Object)
		return &spec{key: key, name: nameOf(object), object: object, fields: fields, rules: rules}
	}
	t := &template{pool: newSpec(poolsKey, pool, &releases.PoolDrift), class: newSpec(classesKey, class, c.ClassRules)}
	switch c.Release.API() {
	case release.Alpha:
		t.fromAlpha()
	case release.Beta:
		t.fromBeta()
	case release.V1:
		if c.Release.In(releases.CompatibilityAnnotations) && c.ClassRules == &releases.EC2ClassDrift {
			t.fromKubeletAnnotation()
		}
	}
	t.class.resolveAMI(c.Release)
	t.pool.addDefaults()
	t.class.addDefaults()
	return t
}

func (s *spec) addDefaults() {
	for _, row := range s.rules.Defaults {
		var value tf.Value = tf.Object{}
		switch given := row.Value.(type) {
		case string:
			value = tf.Text(given)
		case int:
			value = tf.Number(given)
		case bool:
			value = tf.Bool(given)
		}
		s.fields, _ = withDefault(s.fields, values.SplitPath(row.Path), value).(tf.Object)
	}
}

// withDefault returns parent with a value at each place that matches the pattern, is unset, and has a parent.
func withDefault(parent tf.Value, pattern []string, value tf.Value) tf.Value {
	key, rest := pattern[0], pattern[1:]
	switch parent := parent.(type) {
	case tf.Tuple:
		items := slices.Clone(parent)
		for i, item := range items {
			items[i] = withDefault(plain(item), rest, value)
		}
		return items
	case tf.Object:
		if inner := plain(values.Get(parent, key)); inner == nil && len(rest) == 0 {
			return parent.With(key, value)
		} else if inner != nil && len(rest) > 0 {
			return parent.With(key, withDefault(inner, rest, value))
		}
	}
	return parent
}

// source returns the object whose manifest has the field at path, and the field's path in that manifest's spec.
func (s *spec) source(path []string) (*spec, []string) {
	for _, m := range s.moved {
		if hasPrefix(path, m.to) {
			return m.owner, slices.Concat(m.from, path[len(m.to):])
		}
	}
	return s, path
}

// written reports whether the user has written the field at path, or any part of it. A list counts as one value.
func (s *spec) written(path []string) bool {
	owner, path := s.source(untilList(path))
	for inner, value := range values.Walk(values.Get(values.Get(owner.object.Manifest, "spec"), path...)) {
		whole := slices.Concat(path, inner)
		isDefault := func(other []string) bool { return hasPrefix(whole, other) }
		if object, _ := value.(tf.Object); value != nil && len(object) == 0 &&
			!slices.ContainsFunc(owner.object.Defaults, isDefault) {
			return true
		}
	}
	return false
}

// configPath returns the path in the config of the field at path.
func (s *spec) configPath(path []string) []string {
	if owner, from := s.source(path); len(path) > 0 && values.Get(owner.object.Extra, untilList(from)...) != nil {
		return slices.Concat([]string{owner.key, owner.name, "extra"}, from)
	}
	if owner, _ := s.source(path); owner != s && owner.object.KubeletAt != nil { // only kubelet has another owner
		return slices.Concat([]string{owner.key, owner.name}, owner.object.KubeletAt, path[1:])
	}
	if len(path) > 0 && s.object.WrittenAs[path[0]] != "" {
		path = []string{s.object.WrittenAs[path[0]]}
	}
	return slices.Concat([]string{s.key, s.name}, path)
}

func nameOf(object nodes.Object) string { return text(object.Manifest, "metadata.name") }
