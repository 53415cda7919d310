//go:build e2e

package judge

import (
	"maps"
	"slices"
	"testing"

	awsv1 "github.com/aws/karpenter-provider-aws/pkg/apis/v1"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"pgregory.net/rapid"
	karpv1 "sigs.k8s.io/karpenter/pkg/apis/v1"
	"sigs.k8s.io/karpenter/pkg/cloudprovider"
	provisioning "sigs.k8s.io/karpenter/pkg/controllers/provisioning/scheduling"
	"sigs.k8s.io/karpenter/pkg/scheduling"

	"github.com/genhcl/genhcl/infra/impact"
	"github.com/genhcl/genhcl/infra/nodepool"
	"github.com/genhcl/genhcl/internal/testkit"
)

var chosenAtLaunch = []string{karpv1.CapacityTypeLabelKey, corev1.LabelTopologyZone, awsv1.LabelInstanceTenancy}

// nodesOf returns the labels of nodes that a pool can launch, as requirements. They cover each instance type, and for a
// few types each combination of the labels that a type does not decide.
func nodesOf(pool *karpv1.NodePool, types cloudprovider.InstanceTypes) (nodes []scheduling.Requirements) {
	template := provisioning.NewNodeClaimTemplate(pool)
	types = admitted(pool, types)
	for i, it := range types {
		labels := scheduling.NewLabelRequirements(template.Labels)
		for key, requirement := range it.Requirements {
			if requirement.Len() == 1 {
				labels[key] = requirement
			}
		}
		variants := []scheduling.Requirements{labels}
		vary := func(key string, values []string) {
			allowed := template.Requirements.Get(key)
			values = slices.DeleteFunc(values, func(value string) bool { return !allowed.Has(value) })
			slices.Sort(values)
			if i >= 3 {
				values = values[i%len(values):][:1]
			}
			var next []scheduling.Requirements
			for _, variant := range variants {
				for _, value := range values {
					next = append(next, maps.Clone(variant))
					next[len(next)-1][key] = scheduling.NewRequirement(key, corev1.NodeSelectorOpIn, value)
				}
			}
			variants = next
		}
		for _, key := range chosenAtLaunch {
			vary(key, it.Requirements.Get(key).Values())
		}
		// Karpenter gives a custom label any value that the pool allows, or the one that a pod asks for.
		if template.Requirements.Has(teamLabel) && template.Requirements.Get(teamLabel).Len() > 0 {
			vary(teamLabel, []string{"0", "1", "2", "3", "4"})
		}
		nodes = append(nodes, variants...)
	}
	return nodes
}

func editRequirements(t *rapid.T, requirements []nodepool.Requirement) []nodepool.Requirement {
	requirements = append([]nodepool.Requirement{}, requirements...)
	for range rapid.IntRange(1, 2).Draw(t, "edits") {
		key := drawLabelKey(t)
		if at := rapid.IntRange(-1, len(requirements)-1).Draw(t, "replaces"); at >= 0 {
			key = requirements[at].Key
			requirements = slices.Delete(requirements, at, at+1)
		}
		if !sometimes(t, "only removes") {
			requirements = append(requirements, drawRequirementOn(t, key))
		}
	}
	return requirements
}

func TestNewRequirementsDriftTheNodesThatKarpenterFinds(t *testing.T) {
	testkit.Tool(t, "moto_server")
	class := poolClasses[0]
	types := typesOfClass(t, class)
	outcomes := map[string]int{}
	testkit.Property(t, func(t *rapid.T) {
		oldSpec := drawPool(t)
		newSpec := oldSpec
		newSpec.Template.Spec.Requirements = editRequirements(t, oldSpec.Template.Spec.Requirements)
		before, errOld := buildPool(oldSpec, class)
		after, errNew := buildPool(newSpec, class)
		if errOld != nil || errNew != nil {
			t.Skip("rapid draws another case")
		}
		nodes := nodesOf(asKarpenters[karpv1.NodePool](t, before.Objects()[1]), types)
		required := scheduling.NewNodeSelectorRequirementsWithMinValues(
			asKarpenters[karpv1.NodePool](t, after.Objects()[1]).Spec.Template.Spec.Requirements...)
		drifted := 0
		for _, node := range nodes {
			if node.Compatible(required) != nil { // Karpenter's test for drift
				drifted++
			}
		}

		effect := after.Impact(before).Pools[0].Effect()
		switch {
		case effect == impact.None:
			require.Zero(t, drifted, "genhcl says none")
		case effect == impact.Replace:
			require.Len(t, nodes, drifted, "genhcl says replace")
		case drifted == 0 || drifted == len(nodes):
			effect = "needless may-replace"
		}
		outcomes[string(effect)]++
	})
	t.Log(outcomes)
	for _, effect := range []impact.Effect{impact.None, impact.MayReplace, impact.Replace} {
		assert.Greater(t, outcomes[string(effect)], 50, effect)
	}
	assert.Less(t, outcomes["needless may-replace"], 30)
}
