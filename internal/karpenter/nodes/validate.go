package nodes

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/genhcl/genhcl/infra/nodepool"
	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/internal/terraform/values"
	"github.com/genhcl/genhcl/internal/warning"
)

// validate checks the rules that involve several fields, or the cloud. A struct tag cannot express such a rule.
func (s poolSpec) validate(cloud Cloud) error {
	var problems check.Problems
	node, labels := s.Template.Spec, s.Template.Metadata.Labels
	checkClassRef := func(field, got, want string) {
		if got != "" && got != want {
			problems.Addf("template.spec.nodeClassRef."+field,
				"is %q, but this Karpenter's node classes have %s; correct or remove it", got, want)
		}
	}
	checkClassRef("group", node.NodeClassRef.Group, cloud.Group)
	checkClassRef("kind", node.NodeClassRef.Kind, cloud.Kind)
	for key, value := range labels.Known() {
		err := cmp.Or(cloud.checkKey(key), cloud.checkValue(key, value))
		problems.At([]string{"template", "metadata", "labels", key}, err)
	}
	problems.Nest("template.metadata.labels",
		check.Entries(s.withNetworkDefaults(cloud).Template.Metadata.Labels, 100, "Karpenter"))
	problems.Nest("template.spec.requirements", check.Each(node.Requirements, func(r nodepool.Requirement) error {
		return checkRequirement(r, cloud)
	}))

	seen := map[nodepool.Taint]bool{}
	refuseDuplicate := func(taint nodepool.Taint) error {
		taint.Value, taint.TimeAdded = "", "" // only the key and the effect identify a taint
		if seen[taint] {
			return fmt.Errorf("the pool already has a taint %s with the effect %s", taint.Key, taint.Effect)
		}
		seen[taint] = true
		return nil
	}
	problems.Nest("template.spec.taints", check.Each(node.Taints, refuseDuplicate))
	problems.Nest("template.spec.startupTaints", check.Each(node.StartupTaints, refuseDuplicate))

	problems.Nest("disruption.budgets", check.Each(s.Disruption.Budgets, func(b nodepool.Budget) error {
		if (b.Schedule == "") != (b.Duration == "") {
			return errors.New("needs both schedule and duration, or neither")
		}
		return nil
	}))
	return problems.Err()
}

// checkStatic reports the keys that a pool with replicas cannot have.
func (s poolSpec) checkStatic() error {
	if s.Replicas == nil {
		return nil
	}
	var problems check.Problems
	if weight := s.Expressions["weight"]; s.Weight != 0 || (weight.IsExpression() && !weight.Optional()) {
		problems.Addf("weight", "has no meaning in a pool with replicas; remove weight or replicas")
	}
	for resource := range s.Limits.Known() {
		if resource != "nodes" {
			problems.At([]string{"limits", resource}, errors.New("a pool with replicas can limit only nodes"))
		}
	}
	return problems.Err()
}

func checkRequirement(r nodepool.Requirement, cloud Cloud) error {
	var problems check.Problems
	problems.Nest("key", cloud.checkKey(r.Key))
	values, known := r.Values.Items()
	if !known {
		return problems.Err()
	}
	switch r.Operator {
	case "In":
		if len(values) == 0 {
			problems.Addf("values", "In needs at least one value")
		}
		if r.MinValues > len(values) {
			problems.Addf("minValues", "is %d, but values has only %d", r.MinValues, len(values))
		}
		for i, value := range values {
			problems.Nest("values."+check.Index(i), cloud.checkValue(r.Key, value))
		}
	case "Gt", "Lt", "Gte", "Lte":
		if _, ok := boundOf(r); !ok && (len(values) != 1 || !values[0].IsExpression()) {
			problems.Addf("values", "%s needs one whole number that is not negative", r.Operator)
		}
	}
	return problems.Err()
}

// boundOf returns the number that a requirement such as Gt compares with. It returns false unless the requirement has
// exactly one value, a literal whole number.
func boundOf(r nodepool.Requirement) (uint64, bool) {
	values, _ := r.Values.Items()
	if len(values) != 1 {
		return 0, false
	}
	text, _ := values[0].Literal()
	number, err := strconv.ParseUint(text, 10, 62)
	return number, err == nil
}

// StandardResources lists the node resources whose names have no domain.
var StandardResources = []string{"cpu", "memory", "ephemeral-storage", "pods", "nodes"}

// limitWarnings warns about a limit on an unknown resource, which has no effect, and about a limit too low for any
// node.
func (s poolSpec) limitWarnings() (warnings check.Problems) {
	for resource, limit := range s.Limits.Known() {
		at := []string{"limits", resource}
		number, err := strconv.Atoi(values.Text(limit))
		extended := strings.Contains(resource, "/") || strings.HasPrefix(resource, "hugepages-")
		switch {
		case !extended && !slices.Contains(StandardResources, resource):
			suggestion := check.DidYouMean(resource, StandardResources)
			if strings.HasPrefix(check.Fold(resource), "gpu") {
				suggestion = "; did you mean nvidia.com/gpu?"
			}
			warnings.At(at, warning.IneffectiveLimit.Errorf(
				"is not a resource that nodes have, so it limits nothing%s", suggestion))
		case (resource == "memory" || resource == "ephemeral-storage") && err == nil && number > 0 && number < 1<<20:
			warnings.At(at, warning.IneffectiveLimit.Errorf(
				"is %d bytes, so no node fits; add a unit, such as %[1]dGi", number))
		case resource == "nodes" && err == nil && s.Replicas != nil && *s.Replicas > number && number > 0:
			warnings.At(at, warning.ReplicasAboveLimit.Errorf(
				"is %d, so the pool never gets its %d replicas; raise the limit, or lower replicas",
				number, *s.Replicas))
		}
	}
	return warnings
}
