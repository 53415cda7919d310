package helm

import (
	"strings"

	"github.com/genhcl/genhcl/infra/chart"
	"github.com/genhcl/genhcl/internal/karpenter/nodes"
	"github.com/genhcl/genhcl/tf"
)

// genhcl installs the pools and classes with its own chart, because a kubernetes_manifest would need their CRDs at
// plan. The objects are the chart's values, not its templates, so Helm does not expand {{ }} in them.

// nodesValues returns the values of the nodes chart: the objects, and three maps by KIND/NAME with the other fields of
// [nodes.Object].
func nodesValues(objects []nodes.Object, ownership chart.Ownership) tf.Object {
	var list tf.Tuple
	defaults, pins, usable := tf.Object{}, tf.Object{}, tf.Object{}
	for _, object := range objects {
		name, paths := tf.Text(nodes.KindAndName(object.Manifest)), tf.Tuple{}
		for _, path := range object.Defaults {
			paths = append(paths, tf.TextList(path...))
		}
		list, defaults = append(list, object.Manifest), append(defaults, tf.Field{Key: name, Value: paths})
		if !object.AMIPin.IsZero() {
			pins = append(pins, tf.Field{Key: name, Value: object.AMIPin})
		}
		if ownership == chart.TakeOver && object.Usable != nil {
			usable = append(usable, tf.Field{Key: name, Value: object.Usable})
		}
	}
	return tf.Object{}.With("objects", list).With("defaults", defaults).With("amiPins", pins).With("usable", usable)
}

// describe lists the objects as KIND/NAME for the release's description, so that a plan shows which objects are added
// and removed.
func describe(objects []nodes.Object) string {
	names := make([]string, len(objects))
	for i, object := range objects {
		names[i] = nodes.KindAndName(object.Manifest)
	}
	return strings.Join(names, " ")
}
