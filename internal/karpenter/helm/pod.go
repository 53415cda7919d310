package helm

import (
	"math"
	"path"
	"slices"
	"strings"

	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/internal/karpenter/releases"
	"github.com/genhcl/genhcl/internal/terraform/values"
	"github.com/genhcl/genhcl/tf"
)

const mountsKey = "controller.extraVolumeMounts"

// eachItem calls visit with each mapping in the user's lists at the keys, which are separated by white space.
func (r *review) eachItem(keys string, visit func(field string, item tf.Object)) {
	r.each(keys, func(key string, value tf.Value) {
		items, _ := value.(tf.Tuple)
		for i, item := range items {
			if fields, isMapping := values.Get(item).(tf.Object); isMapping {
				visit(key+"."+check.Index(i), fields)
			}
		}
	})
}

// anyItem reports whether a list has, or may have, an item that matches.
func anyItem(list tf.Value, matches func(item tf.Value) bool) bool {
	items, _ := list.(tf.Tuple)
	return isUnknown(list) ||
		slices.ContainsFunc(items, func(item tf.Value) bool { return isUnknown(values.Get(item)) || matches(item) })
}

// checkPod reports the usual mistakes in the lists that the chart copies into the pod. It is no full validation.
func (r *review) checkPod() {
	r.eachItem("tolerations controller.tolerations", r.checkToleration)
	r.eachItem("topologySpreadConstraints", func(field string, spread tf.Object) {
		if skew := values.Get(spread, "maxSkew"); !isUnknown(skew) && !isWhole(skew, 1, math.MaxInt32) {
			r.problems.Addf(field, "needs a maxSkew of 1 or more, "+refused)
		}
		if isEmpty(values.Get(spread, "topologyKey")) {
			r.problems.Addf(field, "needs a topologyKey, such as %s, "+refused, zoneLabel)
		}
	})
	r.eachItem(mountsKey, func(field string, mount tf.Object) {
		name := values.Get(mount, "name")
		exists := anyItem(r.effective("extraVolumes"), func(volume tf.Value) bool {
			other := values.Get(volume, "name")
			return isUnknown(other) || rendered(other) == rendered(name)
		})
		chartsOwn := rendered(name) == "config-logging" && r.uses("logConfig")
		if !exists && !chartsOwn && !isUnknown(name) {
			r.problems.Addf(field, "mounts the volume %q, which must be in extraVolumes, "+refused, rendered(name))
		}
	})
	if r.Release.In(releases.ChartPassesLogPaths) && !r.Minimal {
		r.checkLogPaths("logOutputPaths", "LOG_OUTPUT_PATHS")
		r.checkLogPaths("logErrorOutputPaths", "LOG_ERROR_OUTPUT_PATHS")
	}
}

func (r *review) checkToleration(field string, toleration tf.Object) {
	value, operator := values.Get(toleration, "value"), values.Get(toleration, "operator")
	switch _, isText := value.(tf.String); {
	case value != nil && !isText && !isUnknown(value):
		r.problems.Addf(field+".value", "is %s, and must be text, "+refused+"; put it in quotes", shown(value))
	case rendered(operator) == "Exists" && !isEmpty(value) && !isUnknown(value):
		r.problems.Addf(field, "must have no value with the operator Exists, "+refused+"; write Equal")
	case (isEmpty(operator) || rendered(operator) == "Equal") && isEmpty(values.Get(toleration, "key")):
		r.problems.Addf(field, "needs a key, or the operator Exists to tolerate every taint, "+refused)
	}
}

// checkLogPaths reports a log that the controller cannot open. Its logger takes any word but stdout and stderr as the
// name of a file.
func (r *review) checkLogPaths(key, variable string) {
	value, field := r.variable(variable)
	if field == "" {
		value, field = r.given(key), key
	}
	items, isList := value.(tf.Tuple)
	if !isList {
		items = tf.Tuple{value}
	}
	for _, item := range items {
		for name := range strings.SplitSeq(values.Text(item), ",") {
			if !isUnknown(item) && !slices.Contains([]string{"", "stdout", "stderr"}, name) && !r.isWritable(name) {
				r.problems.Addf(field, "names the file %q on the read-only root file system, so the controller does "+
					"not start; write stdout or stderr, or mount a volume there with %s", name, mountsKey)
			}
		}
	}
}

// isWritable reports whether a file may be outside the container's root file system.
func (r *review) isWritable(file string) bool {
	file = path.Join("/", strings.TrimPrefix(strings.TrimPrefix(file, "file://localhost"), "file:"))
	isIn := func(folder string) bool { return strings.HasPrefix(file+"/", path.Join("/", folder)+"/") }
	return isIn("/dev") || isIn("/proc") || anyItem(r.effective(mountsKey), func(mount tf.Value) bool {
		folder := values.Get(mount, "mountPath")
		return isUnknown(folder) || isIn(rendered(folder))
	})
}
