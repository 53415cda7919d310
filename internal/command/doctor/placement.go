package doctor

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"
)

// This file does the part of the scheduler's work that decides whether the controller's pods find nodes.

// placement has the fields that are the same in a pod's spec and in the chart's values.
type placement struct {
	DNSPolicy, PriorityClassName string
	NodeSelector                 map[string]string
	Tolerations                  []toleration
	Affinity                     struct {
		NodeAffinity struct {
			Required struct {
				NodeSelectorTerms []selectorTerm
			} `json:"requiredDuringSchedulingIgnoredDuringExecution"`
		}
		PodAntiAffinity struct {
			Required []topology `json:"requiredDuringSchedulingIgnoredDuringExecution"`
		}
	}
	TopologySpreadConstraints []topology
}

type selectorTerm struct{ MatchExpressions requirements }

// topology is a rule that keeps the controller's pods apart. An anti-affinity has only TopologyKey.
type topology struct {
	TopologyKey, WhenUnsatisfiable string
	MaxSkew                        int
}

type taint struct{ Key, Value, Effect string }

type toleration struct{ Key, Operator, Value, Effect string }

func (t toleration) tolerates(taint taint) bool {
	return (t.Key == "" || t.Key == taint.Key) && (t.Effect == "" || t.Effect == taint.Effect) &&
		(t.Operator == "Exists" || t.Value == taint.Value)
}

// selects reports whether a node's labels meet the node selector and the node affinity.
func (p placement) selects(n node) bool {
	terms, labels := p.Affinity.NodeAffinity.Required.NodeSelectorTerms, n.Metadata.Labels
	isMet := func(t selectorTerm) bool { return t.MatchExpressions.areMetBy(labels) }
	return requireLabels(p.NodeSelector).areMetBy(labels) && (len(terms) == 0 || slices.ContainsFunc(terms, isMet))
}

// obstacle says why a node that the pods select cannot take one, whatever its free resources. It is "" if the node can.
func (p placement) obstacle(n node) string {
	for _, t := range n.Spec.Taints {
		tolerated := slices.ContainsFunc(p.Tolerations, func(o toleration) bool { return o.tolerates(t) })
		if !tolerated && t.Effect != "PreferNoSchedule" {
			return "with the taint " + t.Key
		}
	}
	switch {
	case n.Spec.Unschedulable:
		return "cordoned"
	case !n.Status.Conditions.get("Ready").isTrue():
		return "not ready"
	}
	return ""
}

// keepsApart says why a further pod cannot go on a node, given the nodes that have a pod already and all the nodes that
// the pods select. It is "" if the pod can.
func (p placement) keepsApart(n node, taken, selected []node) string {
	count := func(key string, beside node) (pods int) {
		for _, other := range taken {
			if other.Metadata.Labels[key] == beside.Metadata.Labels[key] {
				pods++
			}
		}
		return pods
	}
	for _, rule := range p.Affinity.PodAntiAffinity.Required {
		if _, labelled := n.Metadata.Labels[rule.TopologyKey]; labelled && count(rule.TopologyKey, n) > 0 {
			return "with the same " + rule.TopologyKey + " as another of the pods"
		}
	}
	for _, rule := range p.TopologySpreadConstraints {
		key := rule.TopologyKey
		if rule.WhenUnsatisfiable != "DoNotSchedule" {
			continue
		}
		if n.Metadata.Labels[key] == "" {
			return "without the label " + key
		}
		hasFewer := func(other node) bool {
			return other.Metadata.Labels[key] != "" && count(key, n)+1-count(key, other) > rule.MaxSkew
		}
		if slices.ContainsFunc(selected, hasFewer) {
			return "with the same " + key + " as another of the pods"
		}
	}
	return ""
}

// evicts reports whether the scheduler evicts another pod to make room for one of the controller's. Of the priority
// classes, it knows only the two that every cluster has.
func (p placement) evicts(other pod) bool {
	const criticalPriority = 2_000_000_000
	return strings.HasPrefix(p.PriorityClassName, "system-") && other.Spec.Priority < criticalPriority
}

// shortOf returns the name of a resource of which a node has too little for the requests, beside those of its other
// pods. It is "" if the node has room.
func shortOf(n node, requests quantities, others []pod) string {
	for _, name := range []string{"cpu", "memory"} {
		needed := requests[name].DeepCopy()
		for _, p := range others {
			for _, c := range p.Spec.Containers {
				needed.Add(c.Resources.Requests[name])
			}
		}
		if needed.Cmp(n.Status.Allocatable[name]) > 0 {
			return name
		}
	}
	slots, limited := n.Status.Allocatable["pods"]
	if limited && slots.Cmp(*resource.NewQuantity(int64(len(others)), resource.DecimalSI)) <= 0 {
		return "pods"
	}
	return ""
}
