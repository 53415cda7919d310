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
	"github.com/genhcl/genhcl/internal/warning"
	"github.com/genhcl/genhcl/tf"
)

// genhcl installs the pools and classes with its own chart, because a kubernetes_manifest would need their CRDs at
// plan. The objects are the chart's values, not its templates, so Helm does not expand {{ }} in them.

// section is one top-level key of the nodes chart's values, with one object's entry under it.
type section struct {
	key, comment string
	value        tf.Value
}

// sections returns the values of the nodes chart for one object: its manifest, its entry in [Spec.NodeRoles], and the
// fields Defaults, AMIPin and Usable of [nodes.Object]. Each is in a map by KIND/NAME, because Helm merges the maps of
// several values files, but not their lists.
func (in *installer) sections(object nodes.Object) []section {
	found := []section{{key: "objects", value: withoutEmptySections(object.Manifest)}}
	if role := values.Get(in.NodeRoles, nodes.KindAndName(object.Manifest)); role != nil {
		found = append(found, section{"nodeRoles", "The role for a class that is taken over with a role.", role})
	}
	if in.config.Pools == chart.TakeOver && object.Usable != nil {
		const comment = "A class that is taken over may keep only these values, which the controller can give to nodes."
		found = append(found, section{"usable", comment, object.Usable})
	}
	if len(object.Defaults) > 0 {
		const comment = "The fields that have genhcl's defaults. An object that is taken over keeps its own values there."
		found = append(found, section{"defaults", comment, defaultPaths(object)})
	}
	if !object.AMIPin.IsZero() {
		found = append(found, section{"amiPins", "The class keeps its AMI until this text changes.", object.AMIPin})
	}
	return found
}

func defaultPaths(object nodes.Object) tf.Tuple {
	paths := make(tf.Tuple, len(object.Defaults))
	for i, path := range object.Defaults {
		paths[i] = tf.TextList(path...)
	}
	return paths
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

// Helm stores a release in one Secret, compressed with gzip and encoded in base64. maxSecret is a Secret's size limit
// in bytes. secretReserve leaves room for the chart itself, and for values that only Terraform or the cluster knows.
const maxSecret, secretReserve = 1 << 20, 32 << 10

// CheckObjects looks for anything that would keep Helm from installing or removing the pools and classes. It returns
// its argument built, with the new problems and warnings added. config may be nil.
func CheckObjects(config *chart.Config, namespace string, built nodes.Result) nodes.Result {
	if !InstallsPools(config) {
		return built
	}
	for _, object := range built.Objects {
		metadata, key := values.Get(object.Manifest, "metadata"), nodes.ConfigKey(object.Manifest)
		at := func(path ...string) []string {
			return append([]string{key, values.Text(values.Get(metadata, "name")), "metadata"}, path...)
		}
		annotations := values.Get(metadata, "annotations")
		if values.Get(annotations, hookAnnotation) != nil {
			built.Problems.At(at("annotations", hookAnnotation),
				errors.New("makes the object a Helm hook, so each upgrade would delete and recreate it, "+
					"and an uninstall would leave it and its nodes behind; remove this annotation"))
		}
		if IsKept(annotations) {
			built.Warnings.At(at("annotations", policyAnnotation),
				warning.KeptByHelm.Errorf(
					"makes Helm leave the object and its nodes when you remove it from the config, "+
						"and a destroy stops until you delete the object with kubectl; "+
						"remove this annotation to let Terraform delete the object"))
		}
		built.Warnings.At(at("annotations"), overwrittenAnnotations(annotations, nodesName, namespace))
		built.Warnings.At(at("labels"), overwrittenLabels(values.Get(metadata, "labels")))
	}
	built.Problems.Nest("install", checkSize(built.Objects))
	return built
}

// checkSize reports pools and classes that are too large for Helm to store, which would fail halfway through an apply.
func checkSize(objects []nodes.Object) error {
	manifests := make(tf.Tuple, len(objects))
	for i, object := range objects {
		manifests[i] = tf.Tuple{object.Manifest, defaultPaths(object)}
	}
	encoded, _ := manifests.MarshalJSON() // an object that cannot be encoded is reported elsewhere
	if len(encoded) < maxSecret/4 {       // small enough to fit even if it does not compress
		return nil
	}
	// The release contains each object twice: in the values, and quoted inside the rendered manifest.
	manifest, _ := json.Marshal(string(encoded)) // a string always encodes
	var packed bytes.Buffer
	writer := gzip.NewWriter(&packed)
	_, _ = writer.Write(append(encoded, manifest...)) // writing to a buffer cannot fail
	_ = writer.Close()
	if size := base64.StdEncoding.EncodedLen(packed.Len()) + secretReserve; size > maxSecret {
		return fmt.Errorf("the pools and classes take about %d KiB in Helm's record of their release, and Kubernetes "+
			"allows %d KiB; shorten the user data, for example to a script that downloads the rest; or set "+
			"install.pools: skip, and install the output of genhcl manifests yourself", size>>10, maxSecret>>10)
	}
	return nil
}
