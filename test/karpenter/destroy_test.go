//go:build e2e

package karpenter

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	policyv1 "k8s.io/api/policy/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/genhcl/genhcl/test/internal/rig"
)

// leftInAWS returns the live instances, and the names of all launch templates and instance profiles.
func (c *cluster) leftInAWS() []string {
	return slices.Concat(c.liveInstances(),
		rig.XMLValues("launchTemplateName", c.cloud.EC2(c.region, "DescribeLaunchTemplates")), c.instanceProfiles())
}

func (c *cluster) instanceProfiles() []string {
	return rig.XMLValues("InstanceProfileName", c.cloud.IAM("ListInstanceProfiles"))
}

func TestAPodThatBlocksTheDrainStopsEveryDestroy(t *testing.T) {
	c := newCluster(t)
	c.addNodeGroup()
	// With a role in the class, Karpenter has an instance profile of its own to delete.
	c.install(smallConfig, `{install: {uninstallTimeout: 5s}, nodes: {role: {name: nodes}},
		nodeClasses: {default: {role: nodes}}}`)
	n := c.launch("database", "")
	c.applyByHand(`{apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {namespace: default, name: database},
		spec: {maxUnavailable: 0, selector: {matchLabels: {app: database}}}}`)
	controller, before := c.controllerPods(), c.instanceProfiles()
	require.Len(t, before, 2)

	for _, message := range []string{"Error uninstalling release", "Karpenter still has instances"} {
		rig.RequireErrorHas(t, c.terraform.Destroy(c.ctx), message)
		assert.Equal(t, controller, c.controllerPods())
		assert.Equal(t, n.Name, c.awaitNode("database").Name)
		assert.Equal(t, []string{n.instance.ID}, c.liveInstances())
		assert.Equal(t, before, c.instanceProfiles())
	}

	// The controller can finish the drain only if it is alive and still has its permissions.
	require.NoError(t, c.client.DeleteAllOf(c.ctx, &policyv1.PodDisruptionBudget{}, client.InNamespace("default")))
	c.await("no NodeClaim is left", func() bool { return len(c.nodeClaims()) == 0 })
	require.NoError(t, c.terraform.Destroy(c.ctx))
	assert.Empty(t, c.leftInAWS())
	assert.Empty(t, c.controllerPods())
}
