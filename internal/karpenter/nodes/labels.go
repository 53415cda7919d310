package nodes

import (
	"maps"
	"slices"
	"strings"

	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/internal/karpenter/launch"
	"github.com/genhcl/genhcl/internal/warning"
)

const (
	archLabel     = launch.ArchLabel
	osLabel       = launch.OSLabel
	zoneLabel     = launch.ZoneLabel
	regionLabel   = launch.RegionLabel
	capacityLabel = launch.CapacityLabel
)

// commonForms describes the labels that Karpenter sets in every cloud.
var commonForms = map[string]launch.Label{
	archLabel:        launch.OneOf("amd64", "arm64"),
	osLabel:          launch.OneOf("linux", "windows"),
	capacityLabel:    launch.OneOf("on-demand", "spot", "reserved"),
	launch.TypeLabel: {PicksTypes: true},
	zoneLabel:        {},
	regionLabel:      {},
}

// label describes a label that Karpenter sets in the cloud's release. It returns false for a custom label.
func (c Cloud) label(key string) (launch.Label, bool) {
	span, defined := c.Labels[key]
	if form, found := c.Forms[key]; found || defined {
		return form, c.Release.In(span)
	}
	form, found := commonForms[key]
	return form, found
}

// lookalikeWarnings warns of each custom label that was probably meant to be one of Karpenter's.
func (c Cloud) lookalikeWarnings(pool launch.Pool) (warnings check.Problems) {
	for _, t := range pool.Terms {
		if _, isClouds := pool.Label(t.Key); isClouds || t.Origin == launch.Fact {
			continue
		}
		meant := c.lookalikeOf(t)
		isMeant := func(other launch.Term) bool { return other.Key == meant && other.Origin != launch.Fact }
		// A label may well repeat a requirement under a key that other tools read.
		if meant != "" && (t.Origin == launch.Requirement || !slices.ContainsFunc(pool.Terms, isMeant)) {
			warnings.At(t.Path, warning.LookalikeLabel.Errorf("%s is only a custom label here, so it does not "+
				"restrict which instances are launched; did you mean %s?", t.Key, meant))
		}
	}
	return warnings
}

// lookalikeOf returns the label of Karpenter's that a term's custom key looks like, or "". A key looks like a label if
// it is a typo of it, or has its name under another domain. A short name such as zone, and a label that only describes
// the nodes, may well be meant under a domain of the user's.
func (c Cloud) lookalikeOf(t launch.Term) string {
	domain, name, hasDomain := strings.Cut(t.Key, "/")
	if !hasDomain {
		domain, name = "", t.Key
	}
	inDomain := func(word string) bool { return strings.Contains(domain, word) }
	official := slices.ContainsFunc([]string{"kubernetes", "k8s", "karpenter"}, inDomain)
	if !official && t.Origin == launch.NodeLabel {
		return ""
	}
	labels := slices.Concat(wellKnown, slices.Sorted(maps.Keys(c.Labels)))
	for _, label := range labels {
		labelName := label[strings.Index(label, "/")+1:]
		if (official || !hasDomain || strings.Contains(labelName, "-")) && check.Fold(name) == check.Fold(labelName) {
			return label
		}
	}
	switch {
	case !official:
	case name == "architecture":
		return archLabel
	case strings.HasPrefix(name, "sku-"): // Azure's
		return c.InstanceLabels[0]
	default:
		if nearest, distance := check.Nearest(t.Key, labels); distance <= 2 {
			return nearest
		}
	}
	return ""
}
