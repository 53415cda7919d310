//go:build e2e

package karpenter

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/genhcl/genhcl/release"
	"github.com/genhcl/genhcl/test/karpenter/internal/awsproxy"
)

// The old release is the one that runs. The next minor has its own permissions here, but not its own program: its pods
// run the same controller. That minor also takes no grant away, so this shows only that the apply leaves no gap. The
// tests in test/upgrade_test.go cover an upgrade that takes grants away.
func TestTheOldControllerLaunchesNodesAllThroughAnUpgrade(t *testing.T) {
	c := newCluster(t)
	c.addNodeGroup()
	minors := release.Minors()
	after := minors[slices.Index(minors, karpenter.Version[:strings.LastIndex(karpenter.Version, ".")])+1:]
	require.NotEmpty(t, after, "genhcl knows no minor after Karpenter %s", karpenter.Version)
	next := after[0] + ".0"
	const rolling = "install: {replicas: 2}"
	c.install(smallConfig, rolling)
	nodes, oldPods := []node{c.launch("before", "")}, c.controllerPods()

	// The first apply pauses after each write to IAM, until the old controller has launched another node.
	c.copyCharts(next)
	c.generate(smallConfig, rolling, fmt.Sprintf("karpenter: {version: %s, upgradeFrom: %s}", next, karpenter.Version))
	paused, applied := make(chan func()), make(chan error, 1)
	go c.cloud.WatchIAM(func(string) {
		waiting, resume := context.WithCancel(c.ctx)
		select {
		case paused <- resume:
			<-waiting.Done()
		case <-waiting.Done():
		}
	}, func() {
		applied <- c.terraform.Apply(c.ctx)
		close(paused)
	})
	for resume := range paused {
		nodes = append(nodes, c.launch(fmt.Sprint("during-", len(nodes)), ""))
		assert.Equal(t, oldPods, c.controllerPods())
		resume()
	}
	require.NoError(t, <-applied)
	require.Greater(t, len(nodes), 1, "the upgrade changed nothing in IAM")
	c.await("no old pod is left", func() bool {
		return !slices.ContainsFunc(c.controllerPods(), func(pod string) bool { return slices.Contains(oldPods, pod) })
	})

	c.install(smallConfig, rolling, "karpenter: {version: "+next+"}")
	nodes = append(nodes, c.launch("after", ""))
	c.requireNoDrift("default", nodes[0])
	for _, n := range nodes {
		assert.Empty(t, c.driftReason(n))
	}
}

// This is the mistake that genhcl exists to prevent: a newer chart under the policy that was right for an older one.
func TestUnderAnOlderPolicyTheControllerIsDeniedWhatAuditSaysItLacks(t *testing.T) {
	c := newCluster(t)
	c.addNodeGroup()
	c.expect("is not authorized to perform|the controller exited")
	c.install(smallConfig, "karpenter: {version: 1.6.0}")
	var audit struct {
		Missing []struct{ Action, Resource string }
	}
	state := filepath.Join(c.terraform.Dir, "terraform.tfstate")
	report := c.genhcl(1, "audit", "-c", c.configPath(), state, "--karpenter", karpenter.Version, "--json")
	require.NoError(t, json.Unmarshal(report, &audit))
	missing := map[string]bool{}
	for _, grant := range audit.Missing {
		// Karpenter never tries to launch into a placement group, because it is denied the search for one.
		if !strings.Contains(grant.Resource, ":placement-group/") {
			missing[grant.Action] = true
		}
	}
	require.NotEmpty(t, missing)

	// Nodes still launch, so the mistake can go unnoticed. Two of the grants are needed only by optional features.
	c.launch("web", "")
	c.awaitSign(c.log, "no identity-based policy allows")
	c.applyByHand(`{apiVersion: karpenter.k8s.aws/v1, kind: EC2NodeClass, metadata: {name: placed}, spec: {
		instanceProfile: %s, amiSelectorTerms: [{alias: al2023@latest}], placementGroupSelector: {name: racks},
		subnetSelectorTerms: [{id: %s}], securityGroupSelectorTerms: [{id: %s}]}}`,
		c.output("instance_profile_name"), c.subnets[0], c.group)
	c.await("the class has been tried", func() bool { return strings.Contains(c.log(), "DescribePlacementGroups") })
	c.setControllerVariable("ENABLE_ZONAL_SHIFT", "true")
	denied := map[string]bool{}
	c.await("the controller has been denied every action that it lacks", func() bool {
		for _, problem := range c.problemsSoFar() {
			if denial, ok := errors.AsType[*awsproxy.Denial](problem); ok {
				denied[denial.Action] = true
			}
		}
		return len(denied) >= len(missing)
	})
	assert.Equal(t, slices.Sorted(maps.Keys(missing)), slices.Sorted(maps.Keys(denied)))
}
