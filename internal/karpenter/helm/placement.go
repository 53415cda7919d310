package helm

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/internal/karpenter/releases"
	"github.com/genhcl/genhcl/internal/warning"
	"github.com/genhcl/genhcl/tf"
)

const (
	termsKey         = "affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms"
	poolLabel        = "karpenter.sh/nodepool"
	provisionerLabel = "karpenter.sh/provisioner-name"
	zoneLabel        = "topology.kubernetes.io/zone"
	neverScheduled   = "so the controller's pods can never be scheduled"
)

// checkPlacement checks that some node can run the controller, and that it is not one of Karpenter's own. A node must
// pass the nodeSelector, and any one term of the node affinity.
func (r *review) checkPlacement() {
	prefix := ""
	if r.Minimal {
		prefix = "controller."
	}
	if r.OnFargate && !isEmpty(r.given("hostNetwork")) {
		r.problems.Addf("hostNetwork", "is on, but Fargate runs no pod in the host's network, "+neverScheduled+
			"; remove this value")
	}
	selector, affinity := slices.Concat(r.selectorRules(prefix+"nodeSelector"), r.spreadRules()), prefix+"affinity"
	if len(selector) == 0 && ValueAt(r.user, affinity) == nil {
		return
	}
	terms, complete := r.affinityTerms(prefix + termsKey)
	var conflicts check.Problems
	var possible [][]rule
	for _, term := range terms {
		rules := slices.Concat(selector, term)
		if field, err := r.conflict(rules); err != nil {
			conflicts.At(field, err)
		} else {
			possible = append(possible, rules)
		}
	}
	if len(possible) == 0 {
		r.problems.Nest("", conflicts.Err())
	}
	if len(possible) == 1 {
		r.checkNodesExist(possible[0])
	}
	for _, rules := range possible {
		at := slices.IndexFunc(rules, r.needsOwnNodes)
		switch {
		case at >= 0 && len(possible) == 1:
			r.warnings.At(rules[at].field, warning.ControllerOnOwnNodes.Errorf("needs the label %s, which Karpenter "+
				"gives to its own nodes, and it can launch none until it runs; "+
				"use a label that your node group has", rules[at].label))
		case complete && !r.OnFargate && !slices.ContainsFunc(rules, r.avoidsOwnNodes):
			r.warnings.Warnf(warning.ControllerOnOwnNodes, affinity, "replaces the rule that keeps the controller off "+
				"Karpenter's own nodes, so Karpenter may delete the node that it runs on; "+
				"add {key: %s, operator: DoesNotExist} to each term's matchExpressions", r.ownLabel())
		}
	}
}

// checkNodesExist warns about rules that need nodes of which the config knows nothing. They are no errors, because the
// cluster may have a Fargate profile of the user's own, or nodes outside the cloud.
func (r *review) checkNodesExist(rules []rule) {
	inRegion := func(zone string) bool { return strings.HasPrefix(zone, r.Region) || zone == "0" } // Azure's "no zone"
	for _, own := range rules {
		switch {
		case own.operator != "In" || own.values == nil:
		case own.label == zoneLabel && !slices.ContainsFunc(own.values, inRegion):
			r.warnings.At(own.field, warning.ControllerWithoutNodes.Errorf("needs %s, but the cluster is in %s, "+
				"so the controller's pods would stay pending; name a zone of that region", own, r.Region))
		case own.label == computeLabel && slices.Equal(own.values, []string{"fargate"}) && !r.OnFargate:
			r.warnings.At(own.field, warning.ControllerWithoutNodes.Errorf("needs Fargate, so the controller's pods "+
				"stay pending unless a Fargate profile of your own selects them; set the top-level key fargate"))
		}
	}
}

// ownLabel returns the label that every node of the config's pools has.
func (r *review) ownLabel() string {
	if r.Release.In(releases.BetaOrLater) {
		return poolLabel
	}
	return provisionerLabel
}

// affinityTerms returns the rules of each term of the node affinity: the user's terms, or else the default. complete is
// false if there may be more rules.
func (r *review) affinityTerms(key string) (terms [][]rule, complete bool) {
	written := r.effective(key)
	if written == nil || (ValueAt(r.user, key) == nil && !isEmpty(written) && !isUnknown(written)) {
		const from = "the default affinity, which keeps the controller off Karpenter's own nodes,"
		term := []rule{{label: r.ownLabel(), operator: "DoesNotExist", from: from}}
		if r.Release.In(releases.ChartAvoidsProvisioners) {
			term = append(term, rule{label: provisionerLabel, operator: "DoesNotExist", from: from})
		}
		return [][]rule{term}, true
	}
	list, _ := written.(tf.Tuple)
	if len(list) == 0 {
		if r.given(key) != nil {
			r.problems.Addf(key, "must be a list with at least one term, "+refused)
		}
		return [][]rule{nil}, !isUnknown(written)
	}
	complete = true
	for i, term := range list {
		rules, known := r.termRules(key+"."+check.Index(i), term)
		if len(rules) > 0 || !known { // an empty term matches no node
			terms, complete = append(terms, rules), complete && known
		}
	}
	if len(terms) == 0 {
		r.problems.Addf(key, "has no term with matchExpressions, "+neverScheduled+"; add one")
	}
	return terms, complete
}

// conflict returns an error, and the field of one of the user's rules, if no node passes all the rules.
func (r *review) conflict(rules []rule) (field []string, err error) {
	in := func(from, label string, values ...string) rule {
		return rule{label: label, operator: "In", values: values, from: from}
	}
	facts := []rule{
		in("the controller's image", "kubernetes.io/os", "linux"),
		in("the controller's image", "kubernetes.io/arch", "amd64", "arm64"),
	}
	if r.OnFargate {
		facts = append(facts, in("Fargate", "kubernetes.io/arch", "amd64"), in("Fargate", computeLabel, "fargate"))
	}
	for _, own := range rules {
		if own.field == nil {
			continue
		}
		for _, other := range slices.Concat(rules, facts) {
			if own.excludes(other) {
				return own.field, fmt.Errorf("needs %s, but %s needs %s, %s; select other nodes", own,
					cmp.Or(other.from, "another rule of yours"), other, neverScheduled)
			}
		}
		if r.OnFargate && own.needsLabel() && !isFargatesLabel(own.label) {
			return own.field, fmt.Errorf("needs the label %s, which no Fargate node has, %s; "+
				"remove this rule, or the top-level key fargate", own.label, neverScheduled)
		}
	}
	return nil, nil
}
