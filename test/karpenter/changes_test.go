//go:build e2e

package karpenter

import (
	"testing"

	awsv1 "github.com/aws/karpenter-provider-aws/pkg/apis/v1"
	"github.com/hashicorp/terraform-exec/tfexec"
	"github.com/stretchr/testify/require"
)

// These tests change the config of a running install.

// A pod gets its way to sign in when it is created, and its credentials last an hour or more. So a pod that is not
// replaced goes on working for a while, and fails long after the apply.
func TestTheControllerFollowsAChangeOfIdentity(t *testing.T) {
	c := newCluster(t)
	c.addNodeGroup()
	c.cloud.Addons.Store(c.name, "eks-pod-identity-agent")
	const elsewhere = "karpenter: {namespace: autoscaling, serviceAccount: scaler}"
	c.install(smallConfig, elsewhere)
	requireNewPod := func(change string, options ...tfexec.ApplyOption) {
		old := c.controllerPods()
		c.generate(smallConfig, elsewhere, change)
		require.NoError(t, c.terraform.Apply(c.ctx, options...))
		require.NotContains(t, c.controllerPods(), old[0], change)
	}
	requireNewPod("controller: {identity: pod-identity}")
	requireNewPod("controller: {identity: irsa}")
	c.expect("assumed-role/karpenter-controller-prod-") // the old pod outlives its role by some seconds
	requireNewPod("controller: {role: {name: renamed}}", tfexec.Replace("terraform_data.karpenter_applied"))
	c.launch("web", "")
}

// New subnets replace the profile. EKS then deletes its pods, and never runs one that is older than the new profile.
func TestTheControllerFollowsAChangeOfFargateProfile(t *testing.T) {
	c := newCluster(t)
	c.install(smallConfig, "fargate: {subnetIds: [subnet-0a]}")
	old := c.controllerPods()
	c.install(smallConfig, "fargate: {subnetIds: [subnet-0a, subnet-0b]}")
	require.NotContains(t, c.controllerPods(), old[0])
	c.terraform.RequireNoChanges()
}

// One replica has another update strategy than two, and the API server refuses a mix of both.
func TestTheNumberOfReplicasCanChange(t *testing.T) {
	c := newCluster(t)
	c.addNodeGroup()
	for i, written := range []string{"2", "1", "{expr: 1 + 1}", "{expr: 2 - 1}", "2"} {
		c.install(smallConfig, "install: {replicas: "+written+"}")
		c.await("the Deployment has scaled", func() bool { return len(c.controllerPods()) == 2-i%2 })
	}
}

// A class that is being deleted stays until its last node has gone, but launches no more.
func TestAClassThatIsStillBeingDeletedIsNotInstalledAgain(t *testing.T) {
	c := newCluster(t)
	c.addNodeGroup()
	const batch = "{nodePools: {batch: {}}, nodeClasses: {default: {}, batch: {}}}"
	c.install(smallConfig, batch)
	c.launch("job", inPool("batch"))
	unblock := c.blockDrain("job")
	c.install(smallConfig)

	c.generate(smallConfig, batch)
	c.requireApplyFails("is still being deleted")
	unblock()
	c.await("the class is gone", func() bool { return !c.get("batch", &awsv1.EC2NodeClass{}) })
	c.install(smallConfig, batch)
	require.True(t, c.get("batch", &awsv1.EC2NodeClass{}))
	c.awaitNode("job")
}
