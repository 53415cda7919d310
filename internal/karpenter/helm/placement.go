package helm

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/internal/karpenter/nodes"
	"github.com/genhcl/genhcl/internal/karpenter/releases"
	"github.com/genhcl/genhcl/internal/terraform/values"
	"github.com/genhcl/genhcl/internal/warning"
	"github.com/genhcl/genhcl/tf"
)

const (
	termsKey         = "affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms"
	poolLabel        = "karpenter.sh/nodepool"
	provisionerLabel = "karpenter.sh/provisioner-name"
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
	selector, affinity := r.selectorRules(prefix+"nodeSelector"), prefix+"affinity"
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
	for _, rules := range possible {
		at := slices.IndexFunc(rules, func(r rule) bool { return r.needsLabel() && isKarpentersLabel(r.label) })
		switch {
		case at >= 0 && len(possible) == 1:
			r.warnings.At(rules[at].field, warning.ControllerOnOwnNodes.Errorf("needs the label %s, which Karpenter "+
				"gives to its own nodes, and it can launch none until it runs; select a node group", rules[at].label))
		case complete && !r.OnFargate && !slices.ContainsFunc(rules, r.avoidsOwnNodes):
			r.warnings.Warnf(warning.ControllerOnOwnNodes, affinity, "replaces the rule that keeps the controller off "+
				"Karpenter's own nodes, so Karpenter may delete the node that it runs on; "+
				"add {key: %s, operator: DoesNotExist} to each term's matchExpressions", r.ownLabel())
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

const computeLabel = "eks.amazonaws.com/compute-type"

// isStandardLabel reports whether Kubernetes or the cloud puts a label on every node.
func isStandardLabel(label string) bool {
	domain, _, _ := strings.Cut(label, "/")
	return slices.Contains([]string{
		"kubernetes.io", "beta.kubernetes.io", "node.kubernetes.io", "topology.kubernetes.io",
		"failure-domain.beta.kubernetes.io", "topology.k8s.aws",
	}, domain)
}

func isFargatesLabel(label string) bool {
	return label == computeLabel || (isStandardLabel(label) && !strings.HasSuffix(label, "/instance-type"))
}

// isKarpentersLabel reports whether Karpenter puts a label on its nodes. Not every label under karpenter.sh is one: a
// well-known Terraform module marks the controller's node group with karpenter.sh/controller.
func isKarpentersLabel(label string) bool {
	name, isCore := strings.CutPrefix(label, "karpenter.sh/")
	if isCore {
		return slices.Contains(strings.Fields("nodepool provisioner-name capacity-type registered initialized"), name)
	}
	return strings.HasPrefix(label, "karpenter.k8s.") || strings.HasPrefix(label, "karpenter.azure.com/")
}

// avoidsOwnNodes reports whether a rule keeps the controller off the nodes of the config's pools. It does if it forbids
// a label of Karpenter's, or needs a label that no pool gives its nodes, such as that of a node group.
func (r *review) avoidsOwnNodes(own rule) bool {
	switch {
	case own.label == poolLabel || own.label == provisionerLabel:
		return own.operator == "DoesNotExist" && own.label == r.ownLabel()
	case isKarpentersLabel(own.label):
		return own.operator == "DoesNotExist"
	case !own.needsLabel() || isStandardLabel(own.label):
		return false
	}
	return !slices.ContainsFunc(r.Objects, func(object nodes.Object) bool {
		spec := values.Get(object.Manifest, "spec")
		value := cmp.Or(values.Text(values.Get(spec, "template", "metadata", "labels", own.label)),
			values.Text(values.Get(spec, "labels", own.label)))
		return value != "" && own.admits(value)
	})
}
