package nodeclass

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/genhcl/genhcl/infra/nodepool"
	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/internal/karpenter/nodes"
	"github.com/genhcl/genhcl/internal/karpenter/releases"
	"github.com/genhcl/genhcl/internal/terraform/values"
	"github.com/genhcl/genhcl/release"
	"github.com/genhcl/genhcl/tf"
)

const notReady = "Karpenter marks the class as not ready and launches no node"

// commonKubeletFields are those of [nodepool.Kubelet], which Karpenter can pass to every AMI family.
var commonKubeletFields = strings.Fields(`clusterDNS cpuCFSQuota evictionHard evictionMaxPodGracePeriod evictionSoft
	evictionSoftGracePeriod imageGCHighThresholdPercent imageGCLowThresholdPercent kubeReserved maxPods podsPerCore
	systemReserved`)

// checkOpenKubelet validates kubelet and extra.kubelet together by the controller's rules, for the releases whose API
// server does not. The spec must have been through [classSpec.withAMI].
func (s classSpec) checkOpenKubelet(v release.Version) error {
	if !v.In(releases.OpenKubelet) {
		return nil
	}
	var problems check.Problems
	extra := values.Get(s.Extra, "kubelet")
	if values.Get(extra, "registerWithTaints") != nil {
		problems.Addf("extra.kubelet.registerWithTaints",
			"is Karpenter's own to set, so %s; give the pool's taints instead", notReady)
	}
	problems.Nest("extra.kubelet", checkKubeletField("", extra, !v.Known()))

	k := s.wholeKubelet()
	found := check.Struct(k)
	found.Nest("", nodes.CheckKubelet(k))
	if period := k.EvictionMaxPodGracePeriod; period != nil && *period < 0 {
		found.Addf("evictionMaxPodGracePeriod", "is negative, so %s; give 0 or more", notReady)
	}
	reclaim := withEntries(tf.Map{}, ".evictionMinimumReclaim", values.Get(extra, "evictionMinimumReclaim"))
	found.Nest("evictionMinimumReclaim", check.Thresholds(reclaim))
	found.Nest("", s.checkKubeletOfFamily(k))
	for _, p := range found {
		at := append([]string{"kubelet"}, p.Path...)
		if _, isList := values.Get(extra, p.Path[0]).(tf.Tuple); isList || values.Get(extra, p.Path...) != nil {
			at = append([]string{"extra"}, at...)
		}
		problems.At(at, errors.New(p.Message))
	}
	return problems.Err()
}

// checkKubeletOfFamily refuses the settings that the AMI family cannot apply.
func (s classSpec) checkKubeletOfFamily(k nodepool.Kubelet) error {
	name := s.family().name
	extraDecides := values.Get(s.Extra, "amiFamily") != nil || (s.AMIFamily == "" && s.extraSelectsAMI())
	if extraDecides || name == "" || name == al2023.name || name == custom {
		return nil
	}
	var problems check.Problems
	if addresses, _ := k.ClusterDNS.Items(); len(addresses) > 1 {
		problems.Addf("clusterDNS", "has %d addresses and %s takes one, so %s; keep only the first",
			len(addresses), name, notReady)
	}
	if k.PodsPerCore != nil && name == bottlerocket.name {
		problems.Addf("podsPerCore", "does not work on %s, so %s; remove it", name, notReady)
	}
	further, _ := values.Get(s.Extra, "kubelet").(tf.Object)
	for _, field := range further {
		if key := field.Key.String(); !slices.Contains(commonKubeletFields, key) {
			problems.At([]string{key}, fmt.Errorf("works on AL2023 but not on %s, so %s; set it in userData", name, notReady))
		}
	}
	return problems.Err()
}

// wholeKubelet returns kubelet with the same fields of extra.kubelet laid over it. It leaves out a value
// of the wrong type, which [checkKubeletField] reports.
func (s classSpec) wholeKubelet() nodepool.Kubelet {
	k, extra := s.Kubelet, values.Get(s.Extra, "kubelet")
	for name, field := range map[string]**int{
		"maxPods": &k.MaxPods, "podsPerCore": &k.PodsPerCore, "evictionMaxPodGracePeriod": &k.EvictionMaxPodGracePeriod,
		"imageGCHighThresholdPercent": &k.ImageGCHighThresholdPercent, "imageGCLowThresholdPercent": &k.ImageGCLowThresholdPercent,
	} {
		if number, given := values.Get(extra, name).(tf.Number); given {
			*field = new(int(number))
		}
	}
	for name, field := range map[string]*tf.Map{
		"kubeReserved": &k.KubeReserved, "systemReserved": &k.SystemReserved, "evictionHard": &k.EvictionHard,
		"evictionSoft": &k.EvictionSoft, "evictionSoftGracePeriod": &k.EvictionSoftGracePeriod,
	} {
		*field = withEntries(*field, "."+name, values.Get(extra, name))
	}
	for _, item := range values.Find(extra, "clusterDNS.*") {
		if address, isText := item.(tf.String); isText {
			k.ClusterDNS = tf.ConcatLists(k.ClusterDNS, tf.ListOf(address))
		}
	}
	return k
}

// withEntries lays a mapping of extra.kubelet, at a path of [kubeletFields], over a map.
func withEntries(base tf.Map, path string, mapping tf.Value) tf.Map {
	if whole, _ := mapping.(tf.String); whole.IsExpression() {
		return whole.AsMap()
	}
	entries, _ := mapping.(tf.Object)
	for _, entry := range entries {
		switch text, _ := entry.Value.(tf.String); {
		case isFormula(path+".*", text): // whose result only Karpenter knows, though its key is validated
			base = base.With(entry.Key.String(), tf.Text("0"))
		case !text.IsZero():
			base = base.With(entry.Key.String(), text)
		}
	}
	return base
}

// isFormula reports text, at a path of [kubeletFields], that Karpenter reads as a formula in CEL.
func isFormula(path string, value tf.Value) bool {
	text := values.Text(value)
	switch path {
	case ".maxPods":
		return text != ""
	case ".kubeReserved.*", ".systemReserved.*":
		return text != "" && !strings.HasPrefix(text, "-") && !check.IsQuantity(text)
	}
	return false
}

// ungatedFormulas warns of each formula, for a config that does not show their gate as on.
func (s classSpec) ungatedFormulas(v release.Version) error {
	var warnings check.Problems
	for path, value := range values.Walk(values.Get(s.Extra, "kubelet")) {
		if len(path) == 0 || !v.In(releases.OpenKubelet) {
			continue
		}
		if isFormula("."+path[0]+strings.Repeat(".*", len(path)-1), value) {
			warnings.At(path, fmt.Errorf("is read as a formula in CEL, so without the gate NodeClassCEL %s; "+
				"set the chart's settings.awsFeatureGates.nodeClassCEL to true, or give a plain value", notReady))
		}
	}
	return check.Under("extra.kubelet", warnings.Err())
}
