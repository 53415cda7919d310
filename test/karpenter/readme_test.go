//go:build e2e

package karpenter

import (
	"encoding/json"
	"testing"

	"github.com/aws/karpenter-provider-aws/pkg/apis"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/genhcl/genhcl/internal/testkit"
	"github.com/genhcl/genhcl/test/internal/rig"
)

func TestTheREADMEsConfigFromApplyToDestroy(t *testing.T) {
	c := newCluster(t)
	c.install(testkit.ReadPage(t, "README.md").Code("yaml")[0])

	// The cluster has no node group, so apply has succeeded only if the Fargate profile selects the chart's pods.
	assert.Len(t, c.controllerPods(), 2)
	for _, want := range apis.CRDs {
		var installed apiextensionsv1.CustomResourceDefinition
		require.NoError(t, json.Unmarshal(rig.AsJSON(t,
			c.server.Get("/apis/apiextensions.k8s.io/v1/customresourcedefinitions/"+want.Name)), &installed))
		assert.JSONEq(t, string(rig.AsJSON(t, want.Spec.Versions)), string(rig.AsJSON(t, installed.Spec.Versions)))
	}

	class := c.awaitClass("default")
	assert.Equal(t, c.output("instance_profile_name"), class.Status.InstanceProfile)
	n := c.launch("web", "")
	assert.Equal(t, c.output("node_role_arn"), n.instance.RoleARN)
	assert.Contains(t, c.subnets, n.instance.Subnet)
	assert.Contains(t, n.instance.ImageName, "al2023-x86_64-standard-1.34-v"+rig.FirstAMIs)
	assert.False(t, n.instance.Spot)
	assert.Contains(t, c.aws.Actions(), "sqs:ReceiveMessage")
	c.requireNoDrift("default", n)
	c.terraform.RequireNoChanges()

	require.NotEmpty(t, c.leftInAWS())
	require.NoError(t, c.terraform.Destroy(c.ctx))
	assert.Empty(t, c.leftInAWS())
}
