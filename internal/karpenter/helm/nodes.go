package helm

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/genhcl/genhcl/infra/chart"
	"github.com/genhcl/genhcl/internal/karpenter/nodes"
	"github.com/genhcl/genhcl/internal/terraform/values"
	"github.com/genhcl/genhcl/tf"
)

// The node pools and classes arrive by a chart of our own, since a kubernetes_manifest
// would need their CRDs at plan. They are its values, so Helm reads no template in them.

// InstallsPools reports whether a config, which may be nil, has Terraform install the pools and classes.
func InstallsPools(config *chart.Config) bool { return Installs(config) && config.Pools != chart.Skip }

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

// describe lists the objects as KIND/NAME, so that a plan shows at a glance which come and go.
func describe(objects []nodes.Object) string {
	names := make([]string, len(objects))
	for i, object := range objects {
		names[i] = nodes.KindAndName(object.Manifest)
	}
	return strings.Join(names, " ")
}

// Helm stores a release in one Secret, as gzip in base64. The reserve is for the chart itself, and for
// what only Terraform or the cluster knows.
const maxSecret, secretReserve = 1 << 20, 32 << 10

// CheckObjects adds to the result's problems and warnings whatever would keep Helm from installing the pools and
// classes, or from removing them. config may be nil.
func CheckObjects(config *chart.Config, built nodes.Result) nodes.Result {
	if !InstallsPools(config) {
		return built
	}
	for _, object := range built.Objects {
		metadata, key := values.Get(object.Manifest, "metadata"), "nodeClasses"
		if strings.HasPrefix(values.Text(values.Get(object.Manifest, "apiVersion")), "karpenter.sh/") {
			key = "nodePools"
		}
		at := func(annotation string) []string {
			return []string{key, values.Text(values.Get(metadata, "name")), "metadata", "annotations", annotation}
		}
		if values.Get(metadata, "annotations", hookAnnotation) != nil {
			built.Problems.At(at(hookAnnotation), errors.New("makes the object a Helm hook, which each upgrade deletes and makes anew, "+
				"and an uninstall leaves behind with its nodes; remove it"))
		}
		if strings.EqualFold(strings.TrimSpace(values.Text(values.Get(metadata, "annotations", policyAnnotation))), "keep") {
			built.Warnings.At(at(policyAnnotation), errors.New("has Helm leave the object and its nodes when you remove it from the config, "+
				"and a destroy stops until you delete it with kubectl; remove this to let Terraform delete it"))
		}
	}
	built.Problems.Nest("install", checkSize(built.Objects))
	return built
}

const hookAnnotation, policyAnnotation = "helm.sh/hook", "helm.sh/resource-policy"

// checkSize reports pools and classes that Helm could not store. It would fail halfway through an apply.
func checkSize(objects []nodes.Object) error {
	// An object that cannot be written has an error of its own.
	values, _ := nodesValues(objects, chart.Manage).MarshalJSON()
	if len(values) < maxSecret/4 { // which fits even if nothing in it repeats
		return nil
	}
	// The release holds each object twice: in the values, and quoted inside the rendered manifest.
	manifest, _ := json.Marshal(string(values)) // a string always encodes
	var packed bytes.Buffer
	writer := gzip.NewWriter(&packed)
	_, _ = writer.Write(append(values, manifest...)) // a buffer takes any write
	_ = writer.Close()
	if size := base64.StdEncoding.EncodedLen(packed.Len()) + secretReserve; size > maxSecret {
		return fmt.Errorf("the pools and classes take about %d KiB in Helm's record of their release, and Kubernetes allows %d KiB; "+
			"have the nodes download large user data, or set install.pools to skip and apply what genhcl manifests prints", size>>10, maxSecret>>10)
	}
	return nil
}
