// Package helm holds what the clouds' installs have in common: the releases, how the keys under
// install become values, and how the user's own values are held against genhcl's.
package helm

import (
	"cmp"
	"fmt"

	"github.com/genhcl/genhcl/infra/chart"
	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/internal/terraform/values"
	"github.com/genhcl/genhcl/release"
	"github.com/genhcl/genhcl/tf"
)

// At returns the value at a dotted key, or nil.
func At(chartValues tf.Object, key string) tf.Value { return values.Get(chartValues, values.Keys(key)...) }

// Installs reports whether a config, which may be nil, asks for any release.
func Installs(config *chart.Config) bool { return config != nil && !check.IsOff(config.Enabled) }

// CheckVersion reports a version that the config would install, and that no chart has.
func CheckVersion(config *chart.Config, v release.Version, example string) error {
	if v != (release.Version{}) && !v.Exact() && Installs(config) {
		return fmt.Errorf("install needs it in full, with its patch, such as %s: no chart has the version %s", example, v)
	}
	return nil
}

// Replicas returns how many of the controller's pods run.
func Replicas(config chart.Config) tf.Value { return tf.Number(*cmp.Or(config.Replicas, new(2))) }

// LogLevel returns the controller's.
func LogLevel(config chart.Config) tf.String { return tf.Text(cmp.Or(config.LogLevel, "info")) }

// Resources has the default of upstream's guides, unless the user gives any: a limit of ours
// could be below a request of theirs. If the chart has some of its own, a null removes them.
func Resources(config chart.Config, chartHasOwn bool) tf.Value {
	given := config.Resources
	if given.Requests.IsZero() && given.Limits.IsZero() {
		if At(config.Values, "controller.resources") != nil {
			return nil
		}
		given.Requests = tf.TextMap(map[string]string{"cpu": "1", "memory": "1Gi"})
		given.Limits = given.Requests
	}
	object, _ := tf.ObjectOf(given) // which fails only on a type that is tagged wrongly
	if chartHasOwn {
		return values.Merge(tf.Object{}.With("requests", tf.Null()).With("limits", tf.Null()), object)
	}
	return object
}

// Image returns an image's repository, tag and digest, or nil if the chart's own will do.
func Image(given chart.Image) tf.Value {
	if !given.Tag.IsZero() {
		given.Digest = given.Digest.Or(tf.Text("")) // or the chart's would win over the tag
	}
	if parts := values.Set(values.Set(values.Set(nil, "repository", given.Repository), "tag", given.Tag), "digest", given.Digest); parts != nil {
		return parts
	}
	return nil
}

// CheckSource warns of a local chart whose CRDs still come from the official repository.
func CheckSource(config chart.Config, repository string) error {
	if source := config.Chart; !source.Path.IsZero() && source.CRDPath.IsZero() && source.Repository.IsZero() && config.CRDs != chart.Skip {
		return check.Under("chart.path", fmt.Errorf("the CRDs' chart still comes from %s; give crdPath too, or set install.crds to skip", repository))
	}
	return nil
}
