//go:build e2e

package karpenter

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	awsv1 "github.com/aws/karpenter-provider-aws/pkg/apis/v1"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/tools/txtar"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	karpv1 "sigs.k8s.io/karpenter/pkg/apis/v1"

	"github.com/genhcl/genhcl/internal/testkit"
	"github.com/genhcl/genhcl/test/internal/rig"
)

// nodeClaimOf returns the NodeClaim of a node, and requires that Karpenter has not deleted it.
func (c *cluster) nodeClaimOf(n node) *karpv1.NodeClaim {
	claims := c.nodeClaims()
	at := slices.IndexFunc(claims, func(claim karpv1.NodeClaim) bool { return claim.Status.NodeName == n.Name })
	require.True(c.t, at >= 0 && claims[at].DeletionTimestamp == nil, "the node %s is gone", n.Name)
	return &claims[at]
}

// driftReason returns why Karpenter wants to replace a node, or "" if it does not.
func (c *cluster) driftReason(n node) string {
	if drifted := c.nodeClaimOf(n).StatusConditions().Get(karpv1.ConditionTypeDrifted); drifted.IsTrue() {
		return drifted.Reason
	}
	return ""
}

// requireNoDrift waits until Karpenter has read the newest spec of a node's class, has it look at the node again, and
// requires that it keeps the node. On a busy machine Karpenter may be slow to say otherwise, so this also compares the
// hashes and the AMI, as Karpenter does.
func (c *cluster) requireNoDrift(className string, n node) {
	c.t.Helper()
	class, claim := c.awaitClass(className), c.nodeClaimOf(n)
	var pool karpv1.NodePool
	require.True(c.t, c.get(claim.Labels[karpv1.NodePoolLabelKey], &pool))
	assert.Equal(c.t, pool.Hash(), claim.Annotations[karpv1.NodePoolHashAnnotationKey])
	assert.Equal(c.t, class.Hash(&c.server.CACertificate), claim.Annotations[awsv1.AnnotationEC2NodeClassHash])
	assert.True(c.t, slices.ContainsFunc(class.Status.AMIs, func(ami awsv1.AMI) bool {
		return ami.ID == claim.Status.ImageID
	}), "the class no longer has the node's AMI")

	touch := fmt.Appendf(nil, `{"metadata": {"annotations": {"example.com/touched": %q}}}`, time.Now())
	require.NoError(c.t, c.client.Patch(c.ctx, claim, client.RawPatch(types.MergePatchType, touch)))
	c.hold("the node "+n.Name+" has not drifted", func() bool { return assert.Empty(c.t, c.driftReason(n)) })
}

// requireDriftIsSeen edits a class in a way that replaces its nodes. It shows that [cluster.requireNoDrift] could have
// failed on this cluster.
func (c *cluster) requireDriftIsSeen(class string, n node) {
	c.t.Helper()
	c.patchClass(class, `{"spec": {"detailedMonitoring": true}}`)
	c.await("the node "+n.Name+" drifts", func() bool { return c.driftReason(n) == c.quoted("NodeClassDrift") })
}

const (
	liveClass = `{apiVersion: karpenter.k8s.aws/v1, kind: EC2NodeClass, metadata: {name: default}, spec: {
		role: nodes, amiSelectorTerms: [{alias: bottlerocket@v1.50.0}], userData: "[settings]\nmotd = 'hello'\n",
		subnetSelectorTerms: [{id: %s}], securityGroupSelectorTerms: [{id: %s}], kubelet: {maxPods: 30},
		metadataOptions: {httpPutResponseHopLimit: 2},
		blockDeviceMappings: [{deviceName: /dev/xvdb, ebs: {volumeSize: 50Gi}}]}}`
	livePool = `{apiVersion: karpenter.sh/v1, kind: NodePool, metadata: {name: default}, spec: {template: {
		metadata: {labels: {team: a}}, spec: {expireAfter: 100h,
		nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: default},
		requirements: [{key: kubernetes.io/arch, operator: In, values: [arm64]}]}}}}`
)

// The live pool and class differ from genhcl's defaults in every field that makes a node drift.
func TestTakingOverLivePoolsDriftsNoNode(t *testing.T) {
	c := newCluster(t)
	c.addNodeGroup()
	const role = "nodes: {role: {name: nodes}}"
	c.install(smallConfig, role, "nodePools: null")
	c.applyByHand(liveClass, c.subnets[1], c.cloud.CreateGroup(c.region, "old-nodes"))
	c.applyByHand(livePool)
	n := c.launch("web", "")

	// A destroy does not remove the controller from under a pool that genhcl did not install.
	rig.RequireErrorHas(t, c.terraform.Destroy(c.ctx), c.quoted("Karpenter still has instances"))

	c.install(smallConfig, role, "install: {pools: take-over}")
	assert.Equal(t, "karpenter-nodes", c.awaitClass("default").Annotations["meta.helm.sh/release-name"])
	c.requireNoDrift("default", n)

	// The manual's other way: the whole spec in the config.
	exported, err := c.kubectl("get", "nodepools,ec2nodeclasses", "-o", "yaml").Output()
	require.NoError(t, err)
	rig.WriteFile(t, filepath.Join(c.files, "live.yaml"), exported)
	c.install(smallConfig, role, "{install: {pools: take-over}, nodePools: null, manifests: [live.yaml]}")
	c.requireNoDrift("default", n)

	c.requireDriftIsSeen("default", n)
}

func TestAStateOfTheFirstReleaseDriftsNoNode(t *testing.T) {
	c := newNamedCluster(t, "prod", "us-west-2")
	c.addNodeGroup()
	stored, err := txtar.ParseFile(filepath.Join(testkit.Root(t), "test/promises/testdata/output/installed.txtar"))
	require.NoError(t, err)
	dir := c.terraform.Dir
	for _, file := range stored.Files {
		rig.WriteFile(t, filepath.Join(dir, file.Name), file.Data)
	}
	for _, name := range []string{"charts", "kubeconfig"} {
		require.NoError(t, os.Symlink(filepath.Join(c.files, name), filepath.Join(dir, name)))
	}
	c.terraform.Initialize()
	require.NoError(t, c.terraform.Apply(c.ctx))
	require.Equal(t, "al2023@latest", c.awaitClass("default").Spec.AMISelectorTerms[0].Alias)
	c.deploy("small", inPool("small"))
	nodes := map[string]node{"default": c.launch("web", inPool("default")), "small": c.awaitNode("small")}

	c.genhcl(0, "-c", filepath.Join(dir, "genhcl.yaml"), "-o", dir, "--format", "hcl")
	require.NoError(t, c.terraform.Apply(c.ctx))
	assert.Equal(t, "al2023@v"+rig.FirstAMIs, c.awaitClass("default").Spec.AMISelectorTerms[0].Alias)
	for class, n := range nodes {
		c.requireNoDrift(class, n)
	}
	c.requireDriftIsSeen("default", nodes["default"])
}
