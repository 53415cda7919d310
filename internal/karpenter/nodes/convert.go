package nodes

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/genhcl/genhcl/infra/nodepool"
	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/internal/karpenter/releases"
	"github.com/genhcl/genhcl/internal/terraform/fields"
	"github.com/genhcl/genhcl/internal/terraform/values"
	"github.com/genhcl/genhcl/release"
	"github.com/genhcl/genhcl/tf"
)

const (
	never     = "Never"
	whenEmpty = "WhenEmpty"
	// defaultExpiry is the default of expireAfter in v1. It is written into a Provisioner, whose nodes otherwise never
	// expire.
	defaultExpiry = "720h"
)

// toBeta converts spec from the API v1 to v1beta1. spec must be s as an object, with its defaults added.
func (s poolSpec) toBeta(spec tf.Object, class Class) tf.Object {
	node, d := s.Template.Spec, s.Disruption
	spec = values.Set(spec, "template.spec.nodeClassRef", tf.Object{}.
		With("apiVersion", tf.Text(node.NodeClassRef.Group+"/"+string(release.Beta))).
		With("kind", tf.Text(node.NodeClassRef.Kind)).
		With("name", tf.Text(class.Name)))
	if len(class.Kubelet) > 0 {
		spec = values.Set(spec, "template.spec.kubelet", class.Kubelet)
	}
	spec = values.Set(spec, "disruption.expireAfter", values.Get(spec, "template", "spec", "expireAfter"))
	spec = values.Without(spec, "template.spec.expireAfter")
	if d.ConsolidationPolicy == whenEmpty || d.ConsolidateAfter == never {
		return values.Set(spec, "disruption.consolidationPolicy", tf.Text(whenEmpty))
	}
	spec = values.Without(spec, "disruption.consolidateAfter")
	return values.Set(spec, "disruption.consolidationPolicy", tf.Text("WhenUnderutilized"))
}

// toProvisioner converts s to the spec of a v1alpha5 Provisioner. Call [poolSpec.withDefaults] first.
func (s poolSpec) toProvisioner(cloud Cloud, class Class) tf.Object {
	s.Template.Spec.Requirements = s.explicitRequirements(cloud, class)
	v1, _ := SpecObject(s) // cannot fail: see draft
	spec := values.Set(nil, "providerRef.name", tf.Text(class.Name))
	for _, move := range [][2]string{
		{"template.metadata.labels", "labels"},
		{"template.metadata.annotations", "annotations"},
		{"template.spec.requirements", "requirements"},
		{"template.spec.taints", "taints"},
		{"template.spec.startupTaints", "startupTaints"},
		{"limits", "limits.resources"},
		{"weight", "weight"},
	} {
		spec = values.Set(spec, move[1], values.Get(v1, values.SplitPath(move[0])...))
	}
	if len(class.Kubelet) > 0 {
		spec = spec.With("kubeletConfiguration", class.Kubelet)
	}
	if expiry := cmp.Or(s.Template.Spec.ExpireAfter, defaultExpiry); expiry != never {
		spec = spec.With("ttlSecondsUntilExpired", seconds(expiry))
	}
	switch d := s.Disruption; {
	case d.ConsolidateAfter == never:
	case d.ConsolidationPolicy == whenEmpty:
		spec = spec.With("ttlSecondsAfterEmpty", seconds(d.ConsolidateAfter))
	default:
		spec = values.Set(spec, "consolidation.enabled", tf.Bool(true))
	}
	return spec
}

// explicitRequirements returns the pool's requirements, and adds a requirement on the OS, the architecture, the
// capacity type or the instance type if the pool has none. Otherwise Karpenter's webhook would restrict the Provisioner
// to Linux, amd64, on-demand and three instance categories. A v1 NodePool gets no such restrictions.
func (s poolSpec) explicitRequirements(cloud Cloud, class Class) []nodepool.Requirement {
	requirements := slices.Clone(s.Template.Spec.Requirements)
	addIfMissing := func(fallback nodepool.Requirement, otherLabels ...string) {
		restricts := func(r nodepool.Requirement) bool {
			return r.Key == fallback.Key || slices.Contains(otherLabels, r.Key)
		}
		if !slices.ContainsFunc(requirements, restricts) {
			requirements = append(requirements, fallback)
		}
	}
	addIfMissing(nodepool.Require(osLabel, "In", cmp.Or(class.OS, "linux")))
	addIfMissing(nodepool.Require(archLabel, "In", "amd64", "arm64"))
	addIfMissing(nodepool.Require(capacityLabel, "In", "on-demand", "spot"))
	addIfMissing(nodepool.Require(cloud.InstanceLabels[0], "Exists"), cloud.InstanceLabels...)
	return requirements
}

// checkReleaseSupport reports the fields and values of the pool that release v does not support. user is the spec as an
// object.
func (s poolSpec) checkReleaseSupport(user tf.Object, v release.Version) error {
	var problems check.Problems
	problems.Nest("", check.SupportedFields(user, v, releases.PoolFields))
	if d := s.Disruption; d.ConsolidationPolicy != whenEmpty && seconds(d.ConsolidateAfter) > 0 {
		problems.Nest("disruption.consolidateAfter",
			check.Needs(v, releases.V1, "a delay with any policy but WhenEmpty"))
	}
	requirements := s.Template.Spec.Requirements
	for _, row := range releases.Only30Requirements {
		if v.In(row.Releases) && len(requirements) > 30 {
			problems.Nest("template.spec.requirements",
				check.Needs(v, release.Span{Since: row.FixedIn}, "a list of more than 30 requirements"))
		}
	}
	problems.Nest("template.spec.requirements", check.Each(requirements, func(r nodepool.Requirement) error {
		if _, literal := boundOf(r); hasInclusiveBound(r) && !literal {
			return check.Under("values", check.Needs(v, releases.InclusiveBounds, r.Operator+" with an expression"))
		}
		return nil
	}))
	return problems.Err()
}

// checkConvertible reports each expression whose value genhcl would need to convert the pool to the API of release v.
func (s poolSpec) checkConvertible(v release.Version) error {
	var problems check.Problems
	for _, key := range slices.Sorted(maps.Keys(s.Expressions)) {
		var span releases.Span
		switch onlyEmpty := s.Disruption.ConsolidationPolicy == whenEmpty; {
		case key == "disruption.consolidationPolicy", key == "disruption.consolidateAfter" && !onlyEmpty:
			span = releases.V1
		case key == "disruption.consolidateAfter", key == "template.spec.expireAfter",
			key == "template.spec.requirements",
			strings.HasPrefix(key, "template.spec.requirements") && strings.HasSuffix(key, ".key"):
			span = releases.BetaOrLater
		}
		problems.At(fields.Path(key), NeedsValue(v, span))
	}
	return problems.Err()
}

// NeedsValue returns the error for an expression in a field that genhcl must convert, unless v is in span.
func NeedsValue(v release.Version, span releases.Span) error {
	if err := check.Needs(v, span, "an expression here"); err != nil {
		return fmt.Errorf("%w; genhcl needs the value to convert it to that release's API, so write the value", err)
	}
	return nil
}

func hasInclusiveBound(r nodepool.Requirement) bool {
	return r.Operator == "Gte" || r.Operator == "Lte"
}

// withExclusiveBound rewrites a requirement that uses Gte or Lte as the equivalent with Gt, Lt or Exists. Any other
// requirement is returned unchanged.
func withExclusiveBound(r nodepool.Requirement) nodepool.Requirement {
	switch bound, ok := boundOf(r); {
	case !ok || !hasInclusiveBound(r):
	case r.Operator == "Lte":
		r.Operator, r.Values = "Lt", tf.TextList(strconv.FormatUint(bound+1, 10))
	case bound == 0: // Gt takes no negative number
		r.Operator, r.Values = "Exists", tf.List{}
	default:
		r.Operator, r.Values = "Gt", tf.TextList(strconv.FormatUint(bound-1, 10))
	}
	return r
}

// seconds returns a duration in seconds, or 0 for "Never" and for invalid text.
func seconds(duration string) tf.Number {
	parsed, _ := time.ParseDuration(duration)
	return tf.Number(parsed.Seconds())
}
