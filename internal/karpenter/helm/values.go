package helm

import (
	"cmp"

	"github.com/genhcl/genhcl/infra/chart"
	"github.com/genhcl/genhcl/internal/terraform/fields"
	"github.com/genhcl/genhcl/internal/terraform/values"
	"github.com/genhcl/genhcl/tf"
)

// ValueAt returns the chart value at a dotted key, such as "controller.image", or nil if there is none.
func ValueAt(chartValues tf.Object, key string) tf.Value {
	return values.Get(chartValues, values.SplitPath(key)...)
}

// DefaultReplicas is the number of controller pods, except on Alibaba Cloud.
const DefaultReplicas = 2

// Replicas returns the number of controller pods. fallback is the cloud's default.
func Replicas(config chart.Config, fallback int) tf.Value {
	if replicas := fields.Get(config, "replicas", tf.Number(fallback)); replicas.IsExpression() {
		return replicas
	}
	return tf.Number(*cmp.Or(config.Replicas, &fallback))
}

// Strategy returns the update strategy of the controller's Deployment, or nil to keep the chart's or the user's.
//
// The chart lets one pod be unavailable, and Helm waits only for the others. So with one replica Helm would wait for
// nothing, and an apply would succeed with a controller that cannot start. With Recreate it waits for the pod. Neither
// strategy keeps a single old pod running until the new one is ready.
func Strategy(config chart.Config) tf.Value {
	replicas := ValueAt(config.Values, "replicas")
	if ValueAt(config.Values, "strategy") != nil {
		return nil
	}
	if replicas == nil {
		replicas = Replicas(config, DefaultReplicas)
		if isUnknown(replicas) {
			// Helm merges {} with the chart's own rollingUpdate.
			single := tf.Equal(replicas, tf.Number(1))
			return tf.Object{}.With("type", tf.If(single, tf.Text("Recreate"), tf.Text("RollingUpdate"))).
				With("rollingUpdate", tf.If(single, nil, tf.Object{}))
		}
	}
	if replicas != tf.Number(1) {
		return nil
	}
	return tf.Object{}.With("type", tf.Text("Recreate")).With("rollingUpdate", tf.Null())
}

// RestartOn returns the pod annotation genhcl/NAME, so that Helm replaces the controller's pods when its value changes.
// It is for what a pod gets only when it is created. Without it, a pod would keep its old cloud identity, for example,
// and fail when its credentials expire.
func RestartOn(name string, value tf.String) tf.Value {
	if value.IsZero() {
		return nil
	}
	return tf.Object{}.With("genhcl/"+name, value)
}

// LogLevel returns the controller's log level. The default is info.
func LogLevel(config chart.Config) tf.String {
	const fallback = "info"
	return fields.Get(config, "logLevel", tf.Text(fallback)).Or(tf.Text(cmp.Or(config.LogLevel, fallback)))
}

// SetsResources reports whether the config has install.resources.
func SetsResources(config chart.Config) bool {
	resources := config.Resources
	return !resources.Requests.IsZero() || !resources.Limits.IsZero() || fields.Has(config.Expressions, "resources")
}

// Resources returns the value of controller.resources for the chart:
//
//   - If install.resources is set, it returns those requests and limits. genhcl adds none, since an added limit could
//     be below the user's request.
//   - If only install.values sets resources, it returns nil.
//   - Otherwise it returns 1 CPU and 1Gi, as upstream's guides recommend.
//
// With chartHasDefaults, requests or limits that are unset become null, so that the chart's own do not apply.
func Resources(config chart.Config, chartHasDefaults bool) tf.Value {
	unset := tf.Object{}.With("requests", tf.Null()).With("limits", tf.Null())
	if whole := fields.Get(config, "resources", nil); whole.IsExpression() && chartHasDefaults {
		return tf.Call("merge", unset, whole)
	} else if whole.IsExpression() {
		return whole
	}
	resources := config.Resources
	if !SetsResources(config) {
		if ValueAt(config.Values, "controller.resources") != nil {
			return nil
		}
		resources.Requests = tf.TextMap(map[string]string{"cpu": "1", "memory": "1Gi"})
		resources.Limits = resources.Requests
	}
	object, _ := tf.ObjectOf(resources) // fails only if the struct's tags are wrong
	if chartHasDefaults {
		return values.Merge(unset, object)
	}
	return object
}

// Image returns the repository, tag and digest that the config sets for the image, or nil if it sets none of them.
func Image(image chart.Image) tf.Value {
	if !image.Tag.IsZero() {
		image.Digest = image.Digest.Or(tf.Text("")) // otherwise the chart's default digest overrides the tag
	}
	parts := values.Set(nil, "repository", image.Repository)
	parts = values.Set(values.Set(parts, "tag", image.Tag), "digest", image.Digest)
	if parts == nil {
		return nil
	}
	return parts
}
