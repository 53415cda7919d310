package doctor

import (
	"bytes"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	"github.com/genhcl/genhcl/infra"
	"github.com/genhcl/genhcl/internal/testkit"
	"github.com/genhcl/genhcl/tf"
)

func examFor(t *testing.T, version string) *exam {
	config := infra.Config{
		Cluster:   infra.Cluster{Name: tf.Text("prod"), Region: tf.Text("eu-west-1")},
		Karpenter: infra.Karpenter{Version: version},
	}
	parts, err := infra.New(config)
	require.NoError(t, err)
	return &exam{config: config, parts: parts}
}

func TestTheChartsDefaultsPlacePodsAsUpstreamsDo(t *testing.T) {
	for _, minor := range testkit.MinorsWithCharts(t) {
		var ours, theirs placement
		require.NoError(t, yaml.Unmarshal(encode(examFor(t, minor).chartDefaults()), &ours))
		require.NoError(t, yaml.Unmarshal(testkit.ReferenceFile(t, minor, "values.yaml"), &theirs))
		strict := slices.DeleteFunc(theirs.TopologySpreadConstraints, func(rule topology) bool {
			return rule.WhenUnsatisfiable != "DoNotSchedule"
		})
		assert.ElementsMatch(t, strict, ours.TopologySpreadConstraints, minor)
		assert.Equal(t, theirs.Affinity.PodAntiAffinity, ours.Affinity.PodAntiAffinity, minor)
		assert.Equal(t, theirs.NodeSelector, ours.NodeSelector, minor)
		assert.Equal(t, theirs.PriorityClassName, ours.PriorityClassName, minor)
		assert.Equal(t, theirs.Tolerations, ours.Tolerations, minor)
		assert.Equal(t, theirs.DNSPolicy == "Default", ours.DNSPolicy == "Default", minor)
		assert.Subset(t, ours.Affinity.NodeAffinity.Required.NodeSelectorTerms[0].MatchExpressions,
			theirs.Affinity.NodeAffinity.Required.NodeSelectorTerms[0].MatchExpressions, minor)
	}
}

// crdDifferences compares upstream's CRDs of one minor with what another minor needs.
func crdDifferences(t *testing.T, installed, wanted string) (differences []string) {
	byName := map[string]crd{}
	for document := range bytes.SplitSeq(testkit.ReferenceFile(t, installed, "crds.yaml"), []byte("\n---\n")) {
		var c crd
		require.NoError(t, yaml.Unmarshal(document, &c))
		byName[c.Metadata.Name] = c
	}
	e := examFor(t, testkit.LastRelease(t, wanted))
	for _, needed := range e.neededCRDs(e.parts.Scope.Release) {
		difference := byName[needed.resource.String()].differenceFrom(e.parts.Scope.Release, needed)
		if difference != "" {
			differences = append(differences, difference)
		}
	}
	return differences
}

func TestUpstreamsCRDsSuitTheirOwnRelease(t *testing.T) {
	for _, minor := range testkit.MinorsWithCharts(t) {
		assert.Empty(t, crdDifferences(t, minor, minor), minor)
	}
	assert.Contains(t, crdDifferences(t, "1.12", "1.14")[0], "lacks the field connectionTracking")
	assert.Contains(t, crdDifferences(t, "1.7", "1.8")[0], "lacks the field replicas")
	assert.Contains(t, crdDifferences(t, "0.32", "1.0")[0], "does not serve the API v1")
	assert.Contains(t, crdDifferences(t, "1.1", "0.37")[0], "does not serve the API v1beta1")
}
