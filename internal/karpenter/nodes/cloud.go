package nodes

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/genhcl/genhcl/infra/chart"
	"github.com/genhcl/genhcl/infra/nodepool"
	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/internal/karpenter/launch"
	"github.com/genhcl/genhcl/internal/karpenter/releases"
	"github.com/genhcl/genhcl/internal/terraform/values"
	"github.com/genhcl/genhcl/release"
	"github.com/genhcl/genhcl/tf"
)

// Cloud describes one release of one cloud's Karpenter: everything that is needed to validate a pool and add its
// defaults.
type Cloud struct {
	Release release.Version
	// Region is the cluster's region, or empty if it is an expression.
	Region string
	// Group and Kind are the API group and the kind of the cloud's node classes.
	Group, Kind string
	// Labels maps each node label that the cloud defines to the releases that have it. Any other label in the domain of
	// Group is an error.
	Labels map[string]releases.Span
	// Domains lists further label domains in which a pool may use only the keys of Labels.
	Domains []string
	// Refused maps a label, or a whole label domain, to the reason why a pool cannot use it.
	Refused map[string]string
	// UnsupportedValues lists the label values that Karpenter's core knows but this cloud does not support, such as
	// windows.
	UnsupportedValues []string
	// Values maps some of the Labels to all of their allowed values.
	Values map[string][]string
	// NumberedZones says that a zone is written as REGION-DIGIT, or as 0 for no zone.
	NumberedZones bool
	// NodeLabels and StartupTaints are added to the pools, because the cluster's network needs them on every node.
	NodeLabels    tf.Map
	StartupTaints []nodepool.Taint
	// DefaultInstances is the default requirements on instance types, for a pool that sets no requirements.
	DefaultInstances []nodepool.Requirement
	// ARMInstances takes the place of those of DefaultInstances that allow no arm64 type, in a pool that needs one.
	ARMInstances []nodepool.Requirement
	// InstanceLabels lists the labels that select instance types, the broadest first. It must not be empty.
	InstanceLabels []string
	// Forms describes the values of the labels that the cloud sets. A label that it lacks has words of any form.
	Forms map[string]launch.Label
	// Implies returns what a node with a label is likely to meet too, by the cloud's way of naming its types. It
	// decides only which default requirements give way.
	Implies func(key, value string) []nodepool.Requirement
	// Catalog returns the cloud's instance types. It is nil if genhcl has no list of them.
	Catalog func() *launch.Catalog
	// BestEffort says that the chart's values let Karpenter launch a node that does not meet minValues.
	BestEffort bool
	// ReviewPool returns the errors and the warnings about a pool that only this cloud has. It may be nil.
	ReviewPool func(nodepool.Spec) (errors, warnings check.Problems)
}

// BestEffort returns the value of [Cloud.BestEffort] for the section install, which may be nil.
func BestEffort(install *chart.Config) bool {
	if install == nil {
		return false
	}
	policies := []tf.Value{values.Get(install.Values, "settings", "minValuesPolicy")}
	variables, _ := values.Get(install.Values, "controller", "env").(tf.Tuple)
	for _, variable := range variables {
		if values.Text(values.Get(variable, "name")) == "MIN_VALUES_POLICY" {
			policies = append(policies, values.Get(variable, "value"))
		}
	}
	policy, _ := policies[len(policies)-1].(tf.String)
	return policy.IsExpression() || policy.String() == "BestEffort"
}

// The clouds other than AWS put this label domain and reason in [Cloud.Refused], because users often copy a pool from a
// guide that was written for AWS.
const (
	AWSLabelDomain = "karpenter.k8s.aws"
	AWSLabelReason = "is a label of Karpenter on AWS, and would select nothing here"
)

// wellKnown lists the labels of Kubernetes and Karpenter that a pool may use in every release.
var wellKnown = []string{archLabel, osLabel, zoneLabel, regionLabel, capacityLabel, launch.TypeLabel}

// replacementLabels maps each deprecated label, and each storage driver's label, to the label that Karpenter uses in
// its place.
var replacementLabels = map[string]string{
	"beta.kubernetes.io/arch":                  archLabel,
	"beta.kubernetes.io/os":                    osLabel,
	"beta.kubernetes.io/instance-type":         launch.TypeLabel,
	"failure-domain.beta.kubernetes.io/zone":   zoneLabel,
	"failure-domain.beta.kubernetes.io/region": regionLabel,
	"topology.ebs.csi.aws.com/zone":            zoneLabel,
	"topology.disk.csi.azure.com/zone":         zoneLabel,
}

// canonicalLabel returns the replacement of a deprecated label, or the label itself.
func canonicalLabel(key string) string { return cmp.Or(replacementLabels[key], key) }

// openDomains are the Kubernetes label domains in which every release allows custom labels in a pool.
var openDomains = []string{"node.kubernetes.io", "node-restriction.kubernetes.io", "kops.k8s.io"}

// checkKey reports a label key that a pool cannot use in its labels or requirements.
func (c Cloud) checkKey(key string) error {
	key = canonicalLabel(key)
	domain, _, _ := strings.Cut(key, "/")
	inDomain := func(suffix string) bool { return strings.HasSuffix(domain, suffix) }
	for _, refused := range slices.Sorted(maps.Keys(c.Refused)) {
		if key == refused || (strings.Contains(refused, ".") && inDomain(refused)) {
			return fmt.Errorf("%s %s", key, c.Refused[refused])
		}
	}
	switch span, defined := c.Labels[key]; {
	case defined:
		return check.Needs(c.Release, span, key)
	case slices.Contains(wellKnown, key) || slices.ContainsFunc(openDomains, inDomain):
		return nil
	case key == "kubernetes.io/hostname" || key == group+"/nodepool":
		return fmt.Errorf("%s is set by Karpenter itself, and a pool cannot use it", key)
	case inDomain(group) || inDomain(c.Group) || slices.ContainsFunc(c.Domains, inDomain):
		return fmt.Errorf("%s is in a domain that Karpenter reserves for its own labels, "+
			"but Karpenter has no such label%s",
			key, check.DidYouMean(key, append(slices.Sorted(maps.Keys(c.Labels)), capacityLabel)))
	case inDomain("kubernetes.io") || inDomain("k8s.io"):
		return check.Needs(c.Release, releases.KubernetesLabels, "a label of your own under "+domain)
	}
	return nil
}

// checkValue reports a value that no node can have for the label. An expression is not checked.
func (c Cloud) checkValue(key string, value tf.String) error {
	key = canonicalLabel(key)
	text, literal := value.Literal()
	allowed, hasFixedValues := releases.LabelValues[key]
	switch span, found := allowed[text]; {
	case !literal:
	case found && !slices.Contains(c.UnsupportedValues, text):
		return check.Needs(c.Release, span, text)
	case hasFixedValues:
		unsupported := func(value string) bool { return slices.Contains(c.UnsupportedValues, value) }
		supported := slices.DeleteFunc(slices.Sorted(maps.Keys(allowed)), unsupported)
		return fmt.Errorf("%q is not one of %s", text, strings.Join(supported, ", "))
	case c.Values[key] != nil && !slices.Contains(c.Values[key], text):
		return fmt.Errorf("%q is not one of %s", text, strings.Join(c.Values[key], ", "))
	case c.Region == "":
	case key == regionLabel && text != c.Region:
		return fmt.Errorf("%s is not the cluster's region, %s", text, c.Region)
	case key == zoneLabel && c.NumberedZones:
		number, found := strings.CutPrefix(text, c.Region+"-")
		if text != "0" && (!found || len(number) != 1 || number < "1" || number > "9") {
			return fmt.Errorf("%s is not a zone of the cluster's region, such as %s-1, "+
				"or 0 for no zone", text, c.Region)
		}
	case key == zoneLabel:
		rest, found := strings.CutPrefix(text, c.Region)
		if !found || rest == "" || strings.ContainsAny(rest[:1], "0123456789") {
			return fmt.Errorf("%s is not a zone of the cluster's region, %s", text, c.Region)
		}
	}
	return nil
}
