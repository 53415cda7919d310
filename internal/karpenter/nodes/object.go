package nodes

import (
	"errors"
	"reflect"
	"slices"

	"github.com/genhcl/genhcl/infra/nodepool"
	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/internal/terraform/fields"
	"github.com/genhcl/genhcl/internal/terraform/values"
	"github.com/genhcl/genhcl/tf"
)

// Object is a node pool or a node class, with the extra facts that the nodes chart needs to install it.
type Object struct {
	Manifest tf.Object
	// Defaults lists the paths in the spec of the values that genhcl chose. When genhcl takes over an existing object,
	// the object keeps its own values at these paths.
	Defaults [][]string
	// AMIPin is set if genhcl has pinned the class's AMI. The chart keeps the installed AMI until this text changes.
	AMIPin tf.String
	// Usable maps a field of the spec, such as role, to the only values with which the controller can launch a node.
	// When genhcl takes over an existing object, the object keeps its value of the field only if that value is listed.
	Usable tf.Object
	// WrittenAs maps a field of the spec to the key that the user wrote for it, if that is another, such as nodeRole.
	WrittenAs map[string]string
	// KubeletAt is the path in a pool at which the user wrote kubelet settings. It is nil if the pool has its class's.
	KubeletAt []string
	// Extra is the user's key "extra", which the manifest's spec already includes.
	Extra tf.Object
	// SmallestDisks maps a device of a class's AMI to the size of its snapshot in GiB. It is set only if that is known,
	// and an expression gives a disk.
	SmallestDisks map[string]int
}

// Manifests returns the manifest of each object.
func Manifests(objects []Object) (manifests []tf.Object) {
	for _, object := range objects {
		manifests = append(manifests, object.Manifest)
	}
	return manifests
}

// Draft is a pool or a class on its way to becoming an [Object]. It has the spec at each stage, so that genhcl can tell
// which values are its defaults and which are the user's.
type Draft struct {
	APIVersion, Kind, Name string
	Metadata               nodepool.Metadata
	// User is the spec as the user wrote it. Filled is User with the defaults added. Converted is Filled in the API of
	// the Karpenter release.
	User, Filled, Converted tf.Object
	// Empty is what Converted would be if the user had written an empty spec. It may be nil if Converted is the same as
	// Filled.
	Empty tf.Object
	// Extra is the user's key "extra", which is merged into Converted. It may override a default, but not a value of
	// the user's.
	Extra tf.Object
}

// Object returns the finished Kubernetes object. In the error, each problem's path is relative to the spec.
func (d Draft) Object() (Object, error) {
	var problems check.Problems
	for path, value := range values.Walk(d.Extra) {
		existing := values.Get(d.Converted, path...)
		_, isObject := value.(tf.Object)
		_, existingIsObject := existing.(tf.Object)
		if existing != nil && !d.isDefault(path) && (!isObject || !existingIsObject) {
			problems.At(append([]string{"extra"}, path...),
				errors.New("is also set by a key outside extra; set it in one place"))
		}
	}
	metadata := tf.Object{}.With("name", tf.Text(d.Name))
	if !d.Metadata.Labels.IsEmpty() {
		metadata = metadata.With("labels", stringify(d.Metadata.Labels))
	}
	if !d.Metadata.Annotations.IsEmpty() {
		metadata = metadata.With("annotations", stringify(d.Metadata.Annotations))
	}
	problems.Nest("metadata", check.ForHelm(metadata))
	problems.Nest("extra", check.ForHelm(d.Extra))
	problems.Nest("", check.ForHelm(d.User))
	if len(problems) == 0 { // invalid data may contain itself, and so cannot be copied
		d.Extra = values.Clone(d.Extra) // a Go caller may change the original later
	}
	manifest := tf.Object{}.
		With("apiVersion", tf.Text(d.APIVersion)).
		With("kind", tf.Text(d.Kind)).
		With("metadata", metadata).
		With("spec", values.Merge(d.Converted, d.Extra))
	return Object{Manifest: manifest, Defaults: d.defaults(nil), Extra: d.Extra}, problems.Err()
}

// KindAndName returns an object's kind and name, as in NodePool/default.
func KindAndName(object tf.Object) string {
	return values.Text(values.Get(object, "kind")) + "/" + values.Text(values.Get(object, "metadata", "name"))
}

// isDefault reports whether the value at a path of the converted spec is a default that genhcl chose, and not a value
// of the user's. An older API has fields that v1 lacks: such a field is a default if converting an empty spec gives the
// same value.
func (d Draft) isDefault(path []string) bool {
	return values.Get(d.User, path...) == nil &&
		(values.Get(d.Filled, path...) != nil ||
			reflect.DeepEqual(values.Get(d.Converted, path...), values.Get(d.Empty, path...)))
}

// defaults returns the path of every default at or below path in the converted spec. A list counts as one value. A
// value that extra replaces is not a default.
func (d Draft) defaults(path []string) (paths [][]string) {
	object, isObject := values.Get(d.Converted, path...).(tf.Object)
	extra := values.Get(d.Extra, path...)
	if _, merges := extra.(tf.Object); extra != nil && (!merges || !isObject) {
		return nil
	}
	if !isObject && d.isDefault(path) {
		return [][]string{path}
	}
	for _, field := range object {
		paths = append(paths, d.defaults(append(slices.Clip(path), field.Key.String()))...)
	}
	return paths
}

// SpecObject converts a struct with tf tags to an object, and wraps each expression in tostring(). Terraform converts a
// number to a string for a resource's argument, but not inside jsonencode, where these objects go. The object also has
// the expressions in the struct's field Expressions.
func SpecObject[T any](tagged T) (tf.Object, error) {
	object, err := tf.ObjectOf(tagged)
	spec, _ := values.Transform(object, stringify).(tf.Object)
	return fields.Put(tagged, spec), err
}

// stringify returns a string, list or map with every expression in it converted to a string. Any other value is
// returned unchanged.
func stringify(value tf.Value) tf.Value {
	text := func(s tf.String) tf.Value { return stringify(s) }
	switch v := value.(type) {
	case tf.String:
		if v.IsExpression() {
			return tf.IfTyped(v, "string", v, tf.Call("tostring", v))
		}
	case tf.List:
		items := tf.For(v, text)
		if whole, isExpression := items.(tf.String); isExpression {
			list := v.Expression()
			return tf.IfTyped(list, "list(string)", list, fields.UnlessNull(list, whole))
		}
		return items
	case tf.Map:
		if whole := v.Expression(); !whole.IsZero() {
			converted := tf.Call("zipmap", tf.Call("keys", v), tf.For(tf.Call("values", v).AsList(), text))
			return tf.IfTyped(whole, "map(string)", whole, fields.UnlessNull(whole, converted))
		}
		return values.Transform(values.Get(v), stringify) // Get converts the map to an object
	}
	return value
}
