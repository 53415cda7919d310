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

// wellKnown holds the labels of Kubernetes and Karpenter that a pool may use in every release.
var wellKnown = []string{archLabel, osLabel, zoneLabel, regionLabel, capacityLabel}

// successors gives the label that Karpenter reads each deprecated one as.
var successors = map[string]string{
	"beta.kubernetes.io/arch":                  archLabel,
	"beta.kubernetes.io/os":                    osLabel,
	"beta.kubernetes.io/instance-type":         "node.kubernetes.io/instance-type",
	"failure-domain.beta.kubernetes.io/zone":   zoneLabel,
	"failure-domain.beta.kubernetes.io/region": regionLabel,
}

func current(key string) string { return cmp.Or(successors[key], key) }

// openDomains are the Kubernetes domains in which every release lets a pool use labels of its own.
var openDomains = []string{"node.kubernetes.io", "node-restriction.kubernetes.io", "kops.k8s.io"}

func (c Cloud) checkKey(key string) error {
	key = current(key)
	domain, _, _ := strings.Cut(key, "/")
	under := func(suffix string) bool { return strings.HasSuffix(domain, suffix) }
	for _, refused := range slices.Sorted(maps.Keys(c.Refused)) {
		if key == refused || (strings.Contains(refused, ".") && under(refused)) {
			return fmt.Errorf("%s %s", key, c.Refused[refused])
		}
	}
	switch span, own := c.Labels[key]; {
	case own:
		return check.Needs(c.Release, span, key)
	case slices.Contains(wellKnown, key) || slices.ContainsFunc(openDomains, under):
		return nil
	case key == "kubernetes.io/hostname" || key == group+"/nodepool":
		return fmt.Errorf("%s is Karpenter's to set, and a pool cannot use it", key)
	case under(group) || under(c.Group) || slices.ContainsFunc(c.Domains, under):
		return fmt.Errorf("%s is in a domain that Karpenter keeps for its own labels, and is none of them%s",
			key, check.DidYouMean(key, append(slices.Sorted(maps.Keys(c.Labels)), capacityLabel)))
	case under("kubernetes.io") || under("k8s.io"):
		return check.Needs(c.Release, releases.KubernetesLabels, "a label of your own under "+domain)
	}
	return nil
}

// checkValue finds a value that no node can have.
func (c Cloud) checkValue(key string, value tf.String) error {
	key = current(key)
	text, literal := value.Literal()
	allowed, closed := releases.LabelValues[key]
	switch span, found := allowed[text]; {
	case !literal:
	case found && !slices.Contains(c.Lacks, text):
		return check.Needs(c.Release, span, text)
	case closed:
		open := slices.DeleteFunc(slices.Sorted(maps.Keys(allowed)), func(value string) bool { return slices.Contains(c.Lacks, value) })
		return fmt.Errorf("%q is not one of %s", text, strings.Join(open, ", "))
	case c.Values[key] != nil && !slices.Contains(c.Values[key], text):
		return fmt.Errorf("%q is not one of %s", text, strings.Join(c.Values[key], ", "))
	case c.Region == "":
	case key == regionLabel && text != c.Region:
		return fmt.Errorf("%s is not the cluster's region, %s", text, c.Region)
	case key == zoneLabel && c.NumberedZones:
		if number, found := strings.CutPrefix(text, c.Region+"-"); text != "0" && (!found || len(number) != 1 || number < "1" || number > "9") {
			return fmt.Errorf("%s is not a zone of the cluster's region, such as %s-1, or 0 for none", text, c.Region)
		}
	case key == zoneLabel:
		if rest, found := strings.CutPrefix(text, c.Region); !found || rest == "" || strings.ContainsAny(rest[:1], "0123456789") {
			return fmt.Errorf("%s is not a zone of the cluster's region, %s", text, c.Region)
		}
	}
	return nil
}

func (c Cloud) checkLabel(key string, value tf.String, class Class) error {
	return cmp.Or(c.checkKey(key), c.checkValue(key, value), class.checkOS(key, []tf.String{value}))
}

func (c Class) checkOS(key string, values []tf.String) error {
	fits := func(value tf.String) bool { return value.IsExpression() || value.String() == c.OS }
	if current(key) == osLabel && c.OS != "" && len(values) > 0 && !slices.ContainsFunc(values, fits) {
		return fmt.Errorf("the node class %s launches only %s, so the pool would get no node", c.Name, c.OS)
	}
	return nil
}
