package doctor

import (
	"slices"
	"strconv"
)

const (
	archLabel         = "kubernetes.io/arch"
	capacityTypeLabel = "karpenter.sh/capacity-type"
	zoneLabel         = "topology.kubernetes.io/zone"
)

// requirement is a condition on one label, of a pool or of a pod's node affinity.
type requirement struct {
	Key, Operator string
	Values        []string
}

// isMetBy reports whether a node's labels meet the requirement.
func (r requirement) isMetBy(labels map[string]string) bool {
	value, exists := labels[r.Key]
	switch r.Operator {
	case "In":
		return exists && slices.Contains(r.Values, value)
	case "NotIn":
		return !exists || !slices.Contains(r.Values, value)
	case "Exists":
		return exists
	case "DoesNotExist":
		return !exists
	}
	number, err := strconv.Atoi(value)
	return err == nil && slices.ContainsFunc(r.Values, func(text string) bool {
		bound, _ := strconv.Atoi(text)
		return (r.Operator == "Gt" && number > bound) || (r.Operator == "Lt" && number < bound)
	})
}

type requirements []requirement

func requireLabels(labels map[string]string) (all requirements) {
	for key, value := range labels {
		all = append(all, requirement{key, "In", []string{value}})
	}
	return all
}

func (all requirements) areMetBy(labels map[string]string) bool {
	return !slices.ContainsFunc(all, func(r requirement) bool { return !r.isMetBy(labels) })
}

// allow reports whether the requirements on one label admit a value.
func (all requirements) allow(label, value string) bool {
	return !slices.ContainsFunc(all, func(r requirement) bool {
		return r.Key == label && !r.isMetBy(map[string]string{label: value})
	})
}

// named returns the values of a label that the requirements list and admit.
func (all requirements) named(label string) (values []string) {
	for _, r := range all {
		if r.Key == label && r.Operator == "In" {
			values = append(values, r.Values...)
		}
	}
	return slices.DeleteFunc(values, func(value string) bool { return !all.allow(label, value) })
}
