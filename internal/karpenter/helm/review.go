package helm

import (
	"slices"
	"strings"

	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/internal/karpenter/nodes"
	"github.com/genhcl/genhcl/internal/karpenter/releases"
	"github.com/genhcl/genhcl/internal/terraform/values"
	"github.com/genhcl/genhcl/release"
	"github.com/genhcl/genhcl/tf"
)

// Chart describes the controller's chart of one cloud and release, for checking the user's values.
type Chart struct {
	Release release.Version
	// Keys lists the dotted keys that the chart reads.
	Keys []string
	// Defaults has the defaults in values.yaml of at least the keys that genhcl sets, as KEY=VALUE, separated by white
	// space.
	Defaults string
	// Required and Optional list the keys that genhcl sets and whose default is empty. The controller cannot work
	// without a Required key, such as the cluster's name, but can without an Optional key, such as the queue.
	Required, Optional []string
	// Image is the default repository of the controller's image.
	Image string
	// Options is the options that the cloud adds to those of Karpenter's core.
	Options []releases.Option
	Gates   GatedFields
	// Minimal says that the chart is not derived from the one for AWS. It sets no environment variable, has no default
	// affinity and no image digest, and has nodeSelector and affinity in the section controller.
	Minimal bool
}

// Overlap reports whether two dotted keys are the same, or one is inside the other.
func Overlap(a, b string) bool {
	if len(a) > len(b) {
		a, b = b, a
	}
	return strings.HasPrefix(b, a) && (len(a) == len(b) || b[len(a)] == '.')
}

// Target is what the controller is installed with, apart from the user's values.
type Target struct {
	// Generated is the values that genhcl sets.
	Generated tf.Object
	Namespace string
	// Region is the cluster's region, or empty if it is an expression.
	Region    string
	Objects   []nodes.Object
	OnFargate bool
}

// review is one run of [Chart.Review].
type review struct {
	Chart
	Target
	user, merged       tf.Object
	problems, warnings check.Problems
}

// Review checks the user's values as the chart renders them, and as Kubernetes and the controller then read them. The
// problems are values with which the controller cannot be installed, cannot start, or can launch nothing.
func (c Chart) Review(user tf.Object, target Target) (problems, warnings check.Problems) {
	if len(user) == 0 {
		return nil, nil
	}
	r := &review{Chart: c, Target: target, user: user, merged: values.Merge(target.Generated, user)}
	r.checkShapes()
	r.checkDeployment()
	r.checkAvailability()
	r.checkPod()
	r.checkMetadata()
	r.checkOptions()
	r.checkVariables()
	r.checkPlacement()
	return r.problems, r.warnings
}

// given returns the user's value for a key. It returns nil if there is none, if the chart ignores the key, or if the
// value is not known yet.
func (r *review) given(key string) tf.Value {
	value := ValueAt(r.user, key)
	if value == nil || isUnknown(value) || !r.uses(key) {
		return nil
	}
	return value
}

// uses reports whether the chart reads a dotted key, a section that contains the key, or a key inside it. The chart
// skips the keys of an object that is turned off.
func (r *review) uses(key string) bool {
	isOff := func(key string) bool { return r.effective(key) != nil && isEmpty(r.effective(key)) }
	switch section, name, _ := strings.Cut(key, "."); {
	case name == "" || name == "enabled" || name == "create" || r.Minimal:
	case section == "webhook" && r.Release.In(releases.BetaOrLater) && isOff("webhook.enabled"),
		section == "serviceMonitor" && isEmpty(r.effective("serviceMonitor.enabled")),
		section == "serviceAccount" && isOff("serviceAccount.create"):
		return false
	}
	return slices.ContainsFunc(r.Keys, func(known string) bool { return Overlap(key, known) })
}

// effective returns the value that the templates get for a key: the user's, genhcl's, or the one in Defaults. If the
// user has replaced a section around the key, it returns the section's expression, or null. Otherwise it returns nil.
func (r *review) effective(key string) tf.Value {
	var value tf.Value = r.merged
	for name := range strings.SplitSeq(key, ".") {
		if _, isMapping := value.(tf.Object); !isMapping && isUnknown(value) {
			return value
		} else if !isMapping {
			return tf.Null()
		}
		if value = values.Get(value, name); value == nil {
			return r.defaultOf(key)
		}
	}
	return value
}
