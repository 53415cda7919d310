//go:build e2e

package karpenter

import (
	"testing"

	"github.com/stretchr/testify/assert"
	corev1 "k8s.io/api/core/v1"
)

func TestANodeJoinsWithTheRoleThatItsClassChooses(t *testing.T) {
	c := newCluster(t)
	c.addNodeGroup()
	c.install(smallConfig)
	web := c.launch("web", "")

	// Adding a role to a running cluster needs no consent, and replaces no node.
	const roles = `{nodes: {roles: {gpu: {path: /ml/}}}, nodePools: {training: {disruption: {budgets: [{nodes: "0"}]}}}}`
	c.install(smallConfig, roles, `{nodeClasses: {default: {}, training: {nodeRole: gpu}}}`)
	trainer := c.launch("trainer", inPool("training"))
	assert.Equal(t, c.output("node_role_gpu_arn"), trainer.instance.RoleARN)
	assert.Equal(t, c.output("node_role_arn"), web.instance.RoleARN)
	c.requireNoDrift("default", web)

	// The node drifts when its class moves to another role. The old role cannot go in the same apply.
	const moved = `{nodeClasses: {default: {}, training: {}}}`
	c.generate(smallConfig, `{nodePools: {training: {}}}`, moved)
	c.terraform.RequirePlanFails("The config no longer has nodes.roles")
	c.install(smallConfig, roles, moved)
	c.await("the node drifts", func() bool { return c.driftReason(trainer) == "NodeClassDrift" })
}

func TestAnOverlaySteersWhichInstanceIsLaunched(t *testing.T) {
	c := newCluster(t)
	c.addNodeGroup()
	c.install(smallConfig, `{nodeOverlays: {cheap: {price: "0.001",
		requirements: [{key: karpenter.k8s.aws/instance-category, operator: In, values: [r]}]}}}`)
	c.await("Karpenter has accepted the overlay", func() bool {
		return c.kubectl("wait", "--for=condition=Ready", "--timeout=0", "nodeoverlay/cheap").Run() == nil
	})
	assert.Regexp(t, `^r\d`, c.launch("web", "").Labels[corev1.LabelInstanceTypeStable])

	c.install(smallConfig)
	assert.Error(t, c.kubectl("get", "nodeoverlay/cheap").Run())
}
