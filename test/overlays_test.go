//go:build e2e

package test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/genhcl/genhcl/internal/karpenter/releases"
	"github.com/genhcl/genhcl/internal/testkit"

	"github.com/genhcl/genhcl/test/internal/rig"
)

// overlaySpecs returns specs on both sides of each rule of the CRD.
func overlaySpecs() []string {
	specs := []string{
		`{price: "1"}`, `{requirements: []}`, `{requirements: [], price: "1", priceAdjustment: "+1"}`,
	}
	add := func(format string, all ...string) {
		for _, value := range all {
			specs = append(specs, fmt.Sprintf(format, value))
		}
	}
	prices := []string{
		"0", "1.50", ".5", "1.", "1e3", "+1", "-0.5", "+.5", "-.5%", "10%", "+10%", "+250.5%", "-99.99%", "-100%",
		"-100.0%", "-101%", "--1", "+", "$1", "1,5",
	}
	add(`{requirements: [], price: %q}`, prices...)
	add(`{requirements: [], priceAdjustment: %q}`, prices...)
	add(`{requirements: [], weight: %s}`, "-1", "0", "1", "10000", "10001")
	add(`{requirements: [], capacity: {%s}}`, `cpu: "1"`, `memory: 1Gi`, `pods: "1"`, `ephemeral-storage: 1Gi`,
		`hugepages-2Mi: 4Gi`, `a.io/b: 1`, `a.io/b: 1GB`, `nvidia.com/gpu: "4"`)
	add(`{requirements: [{key: team, %s}]}`, "operator: In", "operator: NotIn", "operator: NotIn, values: []",
		"operator: NotIn, values: [a]", "operator: Exists, values: [a]", "operator: DoesNotExist", "operator: Is",
		`operator: Gt, values: ["1"]`, `operator: Gt, values: ["-1"]`, `operator: Lt, values: ["1", "2"]`,
		"operator: Lt, values: [a]", "operator: Gt")
	add(`{requirements: [{key: %q, operator: Exists}]}`, "karpenter.sh/nodepool", "karpenter.sh/capacity-type",
		"karpenter.sh/mine", "kubernetes.io/hostname", "kubernetes.io/arch", "kubernetes.io/mine", "k8s.io/mine",
		"node.kubernetes.io/instance-type", "karpenter.k8s.aws/mine", "a b")
	for label := range releases.AWSLabels {
		add(`{requirements: [{key: %q, operator: Exists}]}`, label)
	}
	return specs
}

func TestGenhclAndTheCRDsAgreeOnOverlays(t *testing.T) {
	t.Parallel()
	server, minors := rig.NewAPIServer(t), testkit.MinorsWithCharts(t)
	first := slices.Index(minors, releases.Overlays.Since)
	require.Positive(t, first)
	for i, minor := range minors {
		hasCRD := slices.ContainsFunc(referenceCRDs(t, minor), func(crd object) bool {
			return at(crd, "spec.names.kind") == "NodeOverlay"
		})
		require.Equal(t, i >= first, hasCRD, minor)
		generate := func(spec string) ([]object, string) {
			return manifests(t, configForRelease(testkit.LastRelease(t, minor), []byte("nodeOverlays: {a: "+spec+"}")))
		}
		converted, message := generate(`{requirements: [{key: team, operator: Gte, values: [2]}], price: 0.10}`)
		if !hasCRD {
			assert.Contains(t, message, "needs Karpenter 1.7 or later", minor)
			continue
		}
		installCRDs(server, minor)
		require.Len(t, converted, 1, message)
		assert.Empty(t, rejection(server, converted[0]), minor)

		for _, spec := range overlaySpecs() {
			written := rig.YAMLObject(t,
				"{apiVersion: karpenter.sh/v1alpha1, kind: NodeOverlay, metadata: {name: a}, spec: %s}", spec)
			objects, message := generate(spec)
			refusal := rejection(server, written)
			assert.Equal(t, refusal == "", len(objects) == 1,
				"%s on %s\ngenhcl: %s\nCRD: %s", spec, minor, message, refusal)
			for _, o := range objects {
				assert.Empty(t, rejection(server, o), "%s on %s", spec, minor)
				assert.Empty(t, missingPaths(written["spec"], o["spec"], ""), "%s on %s", spec, minor)
			}
		}
	}
}
