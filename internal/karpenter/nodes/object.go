package nodes

import (
	"errors"

	"github.com/genhcl/genhcl/internal/check"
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
	// Usable maps a field of the spec to the only values with which the controller can launch a node. An object that is
	// taken over keeps its own value only if it is listed.
	Usable tf.Object
}

// Manifests returns the manifest of each object.
func Manifests(objects []Object) (manifests []tf.Object) {
	for _, object := range objects {
		manifests = append(manifests, object.Manifest)
	}
	return manifests
}

// Draft is a pool or a class on its way to becoming an [Object]. It has the spec at each stage, so that genhcl's
// defaults can be told from the user's values.
type Draft struct {
	APIVersion, Kind, Name string
	Labels, Annotations    tf.Map
	// User is the spec as the user wrote it. Filled is User with the defaults added. Converted is Filled in the API of
	// the Karpenter release.
	User, Filled, Converted tf.Object
	// Empty is the result of filling and converting an empty spec. It may be nil if Converted is the same as Filled.
	Empty tf.Object
	// Extra is the user's key "extra", which is merged into Converted. It may override a default, but not a value of
	// the user's.
	Extra tf.Object
}

// Object returns the finished Kubernetes object. The paths of the problems in its error start inside the spec.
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
	if !d.Labels.IsEmpty() {
		metadata = metadata.With("labels", stringifyExpressions(d.Labels))
	}
	if !d.Annotations.IsEmpty() {
		metadata = metadata.With("annotations", stringifyExpressions(d.Annotations))
	}
	problems.Nest("metadata", check.ForHelm(metadata))
	problems.Nest("extra", check.ForHelm(d.Extra))
	problems.Nest("", check.ForHelm(d.User))
	manifest := tf.Object{}.
		With("apiVersion", tf.Text(d.APIVersion)).
		With("kind", tf.Text(d.Kind)).
		With("metadata", metadata).
		With("spec", values.Merge(d.Converted, d.Extra))
	return Object{Manifest: manifest, Defaults: d.defaults(nil)}, problems.Err()
}

// KindAndName returns an object's kind and name, as in NodePool/default.
func KindAndName(object tf.Object) string {
	return values.Text(values.Get(object, "kind")) + "/" + values.Text(values.Get(object, "metadata", "name"))
}
