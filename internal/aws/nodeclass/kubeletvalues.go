package nodeclass

import (
	"slices"
	"strconv"
	"strings"

	"github.com/genhcl/genhcl/infra/nodepool"
	"github.com/genhcl/genhcl/infra/problem"
	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/internal/karpenter/nodes"
	"github.com/genhcl/genhcl/internal/terraform/values"
	"github.com/genhcl/genhcl/tf"
)

// checkKubeletValues applies the rules of a class's kubelet to the KubeletConfiguration in the user data. spelled
// returns the path that a field has there.
func (r *review) checkKubeletValues(settings tf.Object, spelled func(field string) string) {
	if len(settings) == 0 {
		return
	}
	certain := !r.hasSeveralNodeConfigs() && values.Get(r.spec.Extra, "kubelet") == nil
	policy := values.Text(values.Get(settings, "cpuManagerPolicy"))
	if isLiteral(policy) && policy != "static" && policy != "none" {
		// A newer Bottlerocket takes Static and None, which the kubelet does not know.
		mayPass := r.family.name == bottlerocket.name && (policy == "Static" || policy == "None")
		r.refusedf(certain && !mayPass, "sets %s to %s, which the kubelet does not know, %s; write static or none",
			spelled("cpuManagerPolicy"), policy, neverJoins)
	}

	k := overridden(nodepool.Kubelet{}, values.Without(settings, "clusterDNS"), false)
	if r.family.name != custom {
		k = overridden(k, r.kubelet(), false)
	}
	report := func(certain bool, p problem.Problem) {
		value := values.Get(settings, p.Path...)
		if text := values.Text(value); value != nil && (text == "" || isLiteral(text)) && !kubeletTakes(p, text) {
			r.refusedf(certain, "has a kubelet setting that is not valid, %s: %s: %s", neverJoins,
				strings.Join(append([]string{spelled(p.Path[0])}, p.Path[1:]...), "."), p.Message)
		}
	}
	for _, p := range check.Struct(k) {
		report(certain, p)
	}
	var together check.Problems
	together.Nest("", nodes.CheckKubelet(k))
	for _, p := range together {
		// The kubelet ignores a grace period with no threshold, and the image may supply one that is missing.
		if p.Path[0] != "evictionSoftGracePeriod" {
			report(certain && p.Path[0] != "evictionSoft", p)
		}
	}
}

// kubeletTakes reports whether only Karpenter's CRD refuses a value: it has fewer signals, and allows two decimals.
func kubeletTakes(p problem.Problem, value string) bool {
	number, isPercentage := strings.CutSuffix(value, "%")
	percent, err := strconv.ParseFloat(number, 64)
	signals := []string{"containerfs.available", "containerfs.inodesFree", "allocatableMemory.available"}
	return slices.Contains(signals, p.Path[len(p.Path)-1]) ||
		(strings.Contains(p.Message, "percentage") && isPercentage && err == nil && percent >= 0 && percent <= 100)
}
