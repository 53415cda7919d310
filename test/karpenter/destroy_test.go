//go:build e2e

package karpenter

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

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
	unblock := c.blockDrain("database")
	controller, before := c.controllerPods(), c.instanceProfiles()
	require.Len(t, before, 2)

	for _, message := range []string{"Error uninstalling release", "Karpenter still has instances"} {
		rig.RequireErrorHas(t, c.terraform.Destroy(c.ctx), c.quoted(message))
		assert.Equal(t, controller, c.controllerPods())
		assert.Equal(t, n.Name, c.awaitNode("database").Name)
		assert.Equal(t, []string{n.instance.ID}, c.liveInstances())
		assert.Equal(t, before, c.instanceProfiles())
	}

	// The controller can finish the drain only if it is alive and still has its permissions.
	unblock()
	c.await("no NodeClaim is left", func() bool { return len(c.nodeClaims()) == 0 })
	require.NoError(t, c.terraform.Destroy(c.ctx))
	assert.Empty(t, c.leftInAWS())
	assert.Empty(t, c.controllerPods())
}
