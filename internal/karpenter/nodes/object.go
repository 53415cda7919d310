package nodes

import (
	"errors"

	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/internal/terraform/values"
	"github.com/genhcl/genhcl/tf"
)

// Object is a node pool or class, with what the chart that installs it must know.
type Object struct {
	Manifest tf.Object
	// Defaults holds the path in the spec of each value that genhcl chose. An object that is
	// taken over keeps its own values there.
	Defaults [][]string
	// AMIPin is set if genhcl has pinned a class's AMI. It is text that changes when the pin is to move.
	AMIPin tf.String
	// Usable lists, for a field of the spec, the only values with which the controller can launch a node.
	Usable tf.Object
}

// Manifests returns the manifest of each object.
func Manifests(objects []Object) (manifests []tf.Object) {
	for _, object := range objects {
		manifests = append(manifests, object.Manifest)
	}
	return manifests
}

// Draft is an object that is not in a namespace, and the steps by which its spec came about.
type Draft struct {
	APIVersion, Kind, Name string
	Labels, Annotations    tf.Map
	// Given is the user's spec, Filled is that with defaults, and Written is that in
	// the API of the release.
	Given, Filled, Written tf.Object
	// Bare is what an empty spec is written as. It may be nil if Written is Filled.
	Bare tf.Object
	// Extra is laid over Written. It may replace a default, and nothing else.
	Extra tf.Object
}

// Object returns the whole object. Its problems' paths start inside the spec.
func (d Draft) Object() (Object, error) {
	var problems check.Problems
	for path, value := range values.Walk(d.Extra) {
		held := values.Get(d.Written, path...)
		_, merges := value.(tf.Object)
		_, holdsObject := held.(tf.Object)
		if held != nil && !d.isDefault(path) && (!merges || !holdsObject) {
			problems.At(append([]string{"extra"}, path...), errors.New("would replace what the keys outside extra give; set it in one place"))
		}
	}
	metadata := tf.Object{}.With("name", tf.Text(d.Name))
	if !d.Labels.IsEmpty() {
		metadata = metadata.With("labels", asText(d.Labels))
	}
	if !d.Annotations.IsEmpty() {
		metadata = metadata.With("annotations", asText(d.Annotations))
	}
	problems.Nest("metadata", check.ForHelm(metadata))
	problems.Nest("extra", check.ForHelm(d.Extra))
	problems.Nest("", check.ForHelm(d.Given))
	manifest := tf.Object{}.
		With("apiVersion", tf.Text(d.APIVersion)).
		With("kind", tf.Text(d.Kind)).
		With("metadata", metadata).
		With("spec", values.Merge(d.Written, d.Extra))
	return Object{Manifest: manifest, Defaults: d.defaults(nil)}, problems.Err()
}

// KindAndName returns an object's kind and name, as in NodePool/default.
func KindAndName(object tf.Object) string {
	return values.Text(values.Get(object, "kind")) + "/" + values.Text(values.Get(object, "metadata", "name"))
}
