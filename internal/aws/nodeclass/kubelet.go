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
	"github.com/genhcl/genhcl/internal/warning"
	"github.com/genhcl/genhcl/release"
	"github.com/genhcl/genhcl/tf"
)

const notReady = "Karpenter marks the class as not ready and launches no node"

// commonKubeletFields lists the fields of [nodepool.Kubelet], which Karpenter can pass to every AMI family.
var commonKubeletFields = strings.Fields(`clusterDNS cpuCFSQuota evictionHard evictionMaxPodGracePeriod evictionSoft
	evictionSoftGracePeriod imageGCHighThresholdPercent imageGCLowThresholdPercent kubeReserved maxPods podsPerCore
	systemReserved`)

// checkOpenKubelet validates kubelet and extra.kubelet together, by the controller's rules. It applies only to the
// releases in which the API server does not validate them: see [releases.OpenKubelet]. Call [classSpec.withAMI] first.
func (s classSpec) checkOpenKubelet(v release.Version) error {
	if !v.In(releases.OpenKubelet) {
		return nil
	}
	var problems check.Problems
	extra := values.Get(s.Extra, "kubelet")
	if values.Get(extra, "registerWithTaints") != nil {
		problems.Addf("extra.kubelet.registerWithTaints",
			"is reserved for Karpenter, so %s; set the pool's taints instead", notReady)
	}
	problems.Nest("extra.kubelet", checkKubeletFields(extra, !v.Known()))

	k := overridden(s.Kubelet, extra, true)
	found := check.Struct(k)
	found.Nest("", nodes.CheckKubelet(k))
	if period := k.EvictionMaxPodGracePeriod; period != nil && *period < 0 {
		found.Addf("evictionMaxPodGracePeriod", "is negative, so %s; set 0 or more", notReady)
	}
	reclaim := withEntries(tf.Map{}, "evictionMinimumReclaim", values.Get(extra, "evictionMinimumReclaim"), true)
	found.Nest("evictionMinimumReclaim", check.Thresholds(reclaim))
	found.Nest("", s.checkKubeletOfFamily(k))
	// Report each problem where the user wrote the value: under kubelet, or under extra.kubelet.
	for _, p := range found {
		at := append([]string{"kubelet"}, p.Path...)
		if _, isList := values.Get(extra, p.Path[0]).(tf.Tuple); isList || values.Get(extra, p.Path...) != nil {
			at = append([]string{"extra"}, at...)
		}
		problems.At(at, errors.New(p.Message))
	}
	return problems.Err()
}

// checkKubeletOfFamily reports the kubelet settings that the class's AMI family cannot apply.
func (s classSpec) checkKubeletOfFamily(k nodepool.Kubelet) error {
	name := s.family().name
	if s.hidesFamily() || name == "" || name == al2023.name || name == custom {
		return nil
	}
	var problems check.Problems
	if addresses, _ := k.ClusterDNS.Items(); len(addresses) > 1 {
		problems.Addf("clusterDNS", "has %d addresses, but %s takes only one, so %s; keep only the first",
			len(addresses), name, notReady)
	}
	if k.PodsPerCore != nil && name == bottlerocket.name {
		problems.Addf("podsPerCore", "does not work on %s, so %s; remove it", name, notReady)
	}
	extra, _ := values.Get(s.Extra, "kubelet").(tf.Object)
	for _, field := range extra {
		if key := field.Key.String(); !slices.Contains(commonKubeletFields, key) {
			problems.AtKey(key, fmt.Errorf("works on AL2023 but not on %s, so %s; set it in userData", name, notReady))
		}
	}
	return problems.Err()
}

// overridden returns k, overridden by the same fields in extra, a KubeletConfiguration. It skips a value of the wrong
// type. formulas says that Karpenter reads extra, and evaluates the formulas in it.
func overridden(k nodepool.Kubelet, extra tf.Value, formulas bool) nodepool.Kubelet {
	for name, field := range map[string]**int{
		"maxPods": &k.MaxPods, "podsPerCore": &k.PodsPerCore, "evictionMaxPodGracePeriod": &k.EvictionMaxPodGracePeriod,
		"imageGCHighThresholdPercent": &k.ImageGCHighThresholdPercent,
		"imageGCLowThresholdPercent":  &k.ImageGCLowThresholdPercent,
	} {
		if number, given := values.Get(extra, name).(tf.Number); given {
			*field = new(int(number))
		}
	}
	for name, field := range map[string]*tf.Map{
		"kubeReserved": &k.KubeReserved, "systemReserved": &k.SystemReserved, "evictionHard": &k.EvictionHard,
		"evictionSoft": &k.EvictionSoft, "evictionSoftGracePeriod": &k.EvictionSoftGracePeriod,
	} {
		*field = withEntries(*field, name, values.Get(extra, name), formulas)
	}
	for _, item := range values.Find(extra, "clusterDNS.*") {
		if address, isText := item.(tf.String); isText {
			k.ClusterDNS = tf.ConcatLists(k.ClusterDNS, tf.ListOf(address))
		}
	}
	return k
}

// withEntries returns base overridden by the entries of mapping, whose key in a KubeletConfiguration is name.
func withEntries(base tf.Map, name string, mapping tf.Value, formulas bool) tf.Map {
	if whole, _ := mapping.(tf.String); whole.IsExpression() {
		return whole.AsMap()
	}
	entries, _ := mapping.(tf.Object)
	for _, entry := range entries {
		switch text, _ := entry.Value.(tf.String); {
		case formulas && isFormula([]string{name, entry.Key.String()}, text):
			// Only Karpenter can evaluate the formula. A stand-in value lets the key be validated.
			base = base.With(entry.Key.String(), tf.Text("0"))
		case !text.IsZero():
			base = base.With(entry.Key.String(), text)
		}
	}
	return base
}

// isFormula reports whether Karpenter reads the value at a path in extra.kubelet as a formula in CEL, the Common
// Expression Language.
func isFormula(path []string, value tf.Value) bool {
	text := values.Text(value)
	switch {
	case len(path) == 1 && path[0] == "maxPods":
		return text != ""
	case len(path) == 2 && (path[0] == "kubeReserved" || path[0] == "systemReserved"):
		return text != "" && !strings.HasPrefix(text, "-") && !check.IsQuantity(text)
	}
	return false
}

// formulaWarnings returns a warning for each CEL formula in extra.kubelet. Call it if the config does not turn on the
// feature gate NodeClassCEL.
func (s classSpec) formulaWarnings(v release.Version) error {
	var warnings check.Problems
	for path, value := range values.Walk(values.Get(s.Extra, "kubelet")) {
		if isFormula(path, value) && v.In(releases.OpenKubelet) {
			warnings.At(path, warning.KubeletFormulaOff.Errorf("is read as a formula in CEL, but the gate "+
				"NodeClassCEL is off, so %s; set the chart's settings.awsFeatureGates.nodeClassCEL to true, "+
				"or use a number or a quantity", notReady))
		}
	}
	return check.Under("extra.kubelet", warnings.Err())
}
