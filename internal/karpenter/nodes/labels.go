package nodes

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/internal/karpenter/releases"
	"github.com/genhcl/genhcl/tf"
)

const (
	archLabel     = "kubernetes.io/arch"
	osLabel       = "kubernetes.io/os"
	zoneLabel     = "topology.kubernetes.io/zone"
	regionLabel   = "topology.kubernetes.io/region"
	capacityLabel = group + "/capacity-type"
)

// wellKnown lists the labels of Kubernetes and Karpenter that a pool may use in every release.
var wellKnown = []string{archLabel, osLabel, zoneLabel, regionLabel, capacityLabel}

// replacementLabels maps each deprecated label to the label that Karpenter uses in its place.
var replacementLabels = map[string]string{
	"beta.kubernetes.io/arch":                  archLabel,
	"beta.kubernetes.io/os":                    osLabel,
	"beta.kubernetes.io/instance-type":         "node.kubernetes.io/instance-type",
	"failure-domain.beta.kubernetes.io/zone":   zoneLabel,
	"failure-domain.beta.kubernetes.io/region": regionLabel,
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
		return fmt.Errorf("%s is in a domain that Karpenter reserves for its own labels, and is not one of them%s",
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
			return fmt.Errorf("%s is not a zone of the cluster's region, such as %s-1, or 0 for none", text, c.Region)
		}
	case key == zoneLabel:
		rest, found := strings.CutPrefix(text, c.Region)
		if !found || rest == "" || strings.ContainsAny(rest[:1], "0123456789") {
			return fmt.Errorf("%s is not a zone of the cluster's region, %s", text, c.Region)
		}
	}
	return nil
}

func (c Cloud) checkLabel(key string, value tf.String, class Class) error {
	return cmp.Or(c.checkKey(key), c.checkValue(key, value), class.checkOS(key, []tf.String{value}))
}

// checkOS reports values of the label kubernetes.io/os that do not include the class's operating system.
func (c Class) checkOS(key string, values []tf.String) error {
	mayMatch := func(value tf.String) bool { return value.IsExpression() || value.String() == c.OS }
	if canonicalLabel(key) == osLabel && c.OS != "" && len(values) > 0 && !slices.ContainsFunc(values, mayMatch) {
		return fmt.Errorf("the node class %s launches only %s, so the pool would get no node", c.Name, c.OS)
	}
	return nil
}
