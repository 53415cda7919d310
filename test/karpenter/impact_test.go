//go:build e2e

package karpenter

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	karpv1 "sigs.k8s.io/karpenter/pkg/apis/v1"

	"github.com/genhcl/genhcl/test/internal/rig"
)

// impactBase has a budget of 0, so that its node stays while it drifts, and serves every edit.
const impactBase = `{install: {pools: skip},
	nodePools: {default: {disruption: {budgets: [{nodes: "0"}]}, template: {spec: {
		taints: [{key: a, effect: PreferNoSchedule}, {key: b, effect: PreferNoSchedule}]}}}},
	nodeClasses: {default: {amiSelectorTerms: [{alias: al2023@v` + rig.FirstAMIs + `}]}}}`

// applyManifests applies what genhcl manifests prints for the config, which is much quicker than Terraform. It waits
// until Karpenter has read the pool.
func (c *cluster) applyManifests() {
	c.t.Helper()
	for document := range strings.SplitSeq(string(c.genhcl(0, "manifests", "-c", c.configPath())), "---\n") {
		if strings.Contains(document, "kind:") {
			c.applyByHand("%s", document)
		}
	}
	c.await("Karpenter has hashed the pool", func() bool {
		var pool karpv1.NodePool
		return c.get("default", &pool) && pool.Annotations[karpv1.NodePoolHashAnnotationKey] == pool.Hash()
	})
}

// impactSince returns the effect that genhcl impact gives for the only pool.
func (c *cluster) impactSince(oldConfig string) string {
	c.t.Helper()
	var report struct{ Pools []struct{ Effect string } }
	printed := c.genhcl(0, "impact", "-c", c.configPath(), "--from", oldConfig, "--format", "json")
	require.NoError(c.t, json.Unmarshal(printed, &report))
	require.Len(c.t, report.Pools, 1)
	return report.Pools[0].Effect
}

func TestImpactAgreesWithTheController(t *testing.T) {
	c := newCluster(t)
	c.addNodeGroup()
	c.install(smallConfig, impactBase)
	c.applyManifests()
	n, old := c.launch("web", ""), filepath.Join(c.files, "old.json")
	rig.WriteFile(t, old, rig.ReadFile(t, c.configPath()))

	pool := func(spec string) string { return "nodePools: {default: {" + spec + "}}" }
	node := func(spec string) string { return pool("template: {spec: {" + spec + "}}") }
	class := func(spec string) string { return "nodeClasses: {default: {" + spec + "}}" }
	requires := func(key, value string) string {
		return node(fmt.Sprintf("requirements: [{key: %s, operator: In, values: [%s]}]", key, value))
	}
	const reordered = "taints: [{key: b, effect: PreferNoSchedule}, {key: a, effect: PreferNoSchedule}]"
	own := slices.Index(c.subnets, n.instance.Subnet)
	require.GreaterOrEqual(t, own, 0)
	group := c.cloud.CreateGroup(c.region, "other")

	// reason is why Karpenter must want to replace the node, or empty if it must keep the node.
	for _, edit := range []struct{ change, effect, reason string }{
		{pool("limits: {cpu: 64}, weight: 5, metadata: {labels: {a: b}}"), "none", ""},
		{node("expireAfter: 43200m, " + reordered), "none", ""},
		{class("amiFamily: AL2023, ipPrefixCount: 1, metadataOptions: {httpTokens: required}"), "none", ""},
		{requires("kubernetes.io/arch", "amd64, arm64"), "none", ""},
		{"nodes: {subnetIds: [" + c.subnets[own] + "]}", "may-replace", ""},
		{"nodes: {subnetIds: [" + c.subnets[1-own] + "]}", "may-replace", "SubnetDrift"},
		{"nodes: {securityGroupIds: [" + group + "]}", "may-replace", "SecurityGroupDrift"},
		{requires("team", "shop"), "replace", "RequirementsDrifted"},
		{pool("template: {metadata: {labels: {team: shop}}}"), "replace", "NodePoolDrifted"},
		{node("expireAfter: Never"), "replace", "NodePoolDrifted"},
		{node("startupTaints: []"), "replace", "NodePoolDrifted"},
		{class("tags: {team: shop}"), "replace", "NodeClassDrift"},
		{class("tags: {}"), "replace", "NodeClassDrift"},
		{class(`userData: "#!/bin/sh\ntrue"`), "replace", "NodeClassDrift"},
		{class("amiSelectorTerms: [{alias: al2023@v20260101}]"), "replace", "AMIDrift"},
	} {
		c.generate(smallConfig, impactBase, edit.change)
		assert.Equal(t, edit.effect, c.impactSince(old), edit.change)
		c.applyManifests()
		if edit.reason == "" {
			c.requireNoDrift("default", n)
			continue
		}
		c.await(edit.change+" gives "+edit.reason, func() bool { return c.driftReason(n) == edit.reason })
		c.generate(smallConfig, impactBase)
		c.applyManifests()
		c.await("the drift is undone", func() bool { return c.driftReason(n) == "" })
	}
}
