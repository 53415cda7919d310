//go:build e2e

package karpenter

import (
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"

	"github.com/genhcl/genhcl/internal/testkit"
	"github.com/genhcl/genhcl/test/internal/rig"
	"github.com/genhcl/genhcl/test/karpenter/internal/awsproxy"
	"github.com/genhcl/genhcl/test/karpenter/internal/kubelet"
)

// runFromRoute runs the manual's kubectl command that starts with some words.
func (c *cluster) runFromRoute(start string) {
	c.t.Helper()
	page := testkit.ReadPage(c.t, "docs/how-to/leave-cluster-autoscaler.md")
	lines := strings.Split(strings.Join(page.Code("sh"), ""), "\n")
	at := slices.IndexFunc(lines, func(line string) bool { return strings.HasPrefix(line, start) })
	require.NotEqual(c.t, -1, at, start)
	printed, err := c.kubectl(strings.Fields(strings.ReplaceAll(lines[at], "'", ""))[1:]...).CombinedOutput()
	require.NoError(c.t, err, string(printed))
}

// addWebGroup creates the managed node group web as EKS would: with an access entry for its role, and a node.
func (c *cluster) addWebGroup(script string) (role string) {
	role = c.createNodeRole("web-nodes")
	for _, policy := range []string{"EKSWorkerNodePolicy", "EKS_CNI_Policy", "EC2ContainerRegistryReadOnly"} {
		c.cloud.IAM("AttachRolePolicy", "RoleName", "web-nodes", "PolicyArn", "arn:aws:iam::aws:policy/Amazon"+policy)
	}
	c.cloud.Call("eks", c.region, "/clusters/prod/access-entries", `{"principalArn": "`+role+`", "type": "EC2_LINUX"}`,
		nil)
	c.cloud.AddLaunchTemplate(c.region, "CreateLaunchTemplate", "web", "UserData", script,
		"BlockDeviceMapping.1.DeviceName", "/dev/xvda", "BlockDeviceMapping.1.Ebs.VolumeSize", "80",
		"MetadataOptions.HttpPutResponseHopLimit", "2")
	c.cloud.CreateNodeGroup(c.region, c.name, `{nodegroupName: web, nodeRole: %q, subnets: [%s], version: "1.34",
		amiType: AL2023_x86_64_STANDARD, releaseVersion: 1.34.2-20260601, instanceTypes: [m5.xlarge],
		labels: {team: web}, taints: [{key: web, effect: NO_SCHEDULE}], tags: {owner: shop},
		scalingConfig: {minSize: 1, maxSize: 2, desiredSize: 1}, launchTemplate: {name: web, version: "1"}}`,
		role, c.subnets[1])
	node := kubelet.ReadyNode("web-1", c.region+"b", awsproxy.InstanceType{CPUs: 4, MemoryMiB: 16384})
	maps.Copy(node.Labels, map[string]string{"eks.amazonaws.com/nodegroup": "web", "team": "web"})
	node.Spec.Taints = []corev1.Taint{{Key: "web", Effect: corev1.TaintEffectNoSchedule}}
	require.NoError(c.t, c.client.Create(c.ctx, node))
	return role
}

func TestTheRouteFromANodeGroupAndTheWayBack(t *testing.T) {
	const script, small = "#!/bin/bash\necho ${HOME}\n", `{queue: {enabled: false}, install: {replicas: 1}}`
	c := newCluster(t)
	c.addNodeGroup()
	role := c.addWebGroup(script)
	c.cloud.CreateNodeGroup(c.region, c.name, `{nodegroupName: system, nodeRole: %q, subnets: [%s], version: "1.34",
		amiType: AL2023_x86_64_STANDARD, releaseVersion: 1.34.2-20260601, instanceTypes: [m5.xlarge],
		taints: [{key: CriticalAddonsOnly, effect: NO_SCHEDULE}]}`, role, strings.Join(c.subnets, ", "))
	onGroup := func() bool {
		pods := c.pods("default", "app", "shop")
		return len(pods) == 1 && pods[0].Spec.NodeName == "web-1" && pods[0].Status.Phase == corev1.PodRunning
	}
	c.deploy("shop", "{nodeSelector: {team: web}, tolerations: [{key: web, operator: Exists}]}")
	c.await("the pod runs on the node group", onGroup)

	term := rig.NewTerminal(t, c.cloud)
	assert.Contains(t, term.Run(0, "genhcl init --cluster prod --region eu-west-1"), "system will run the controller")
	c.install(term.Config(), small)
	c.runFromRoute("kubectl wait")
	p := newPatient(c)
	p.image("amazon-eks-node-al2023-x86_64-standard-1.34-v20260601", "x86_64", time.Hour)
	p.finds()
	c.runFromRoute("kubectl drain")
	// Karpenter knows a cordoned node by this taint. The controller that sets and removes it does not run here.
	const cordoned = corev1.TaintNodeUnschedulable + ":NoSchedule"
	require.NoError(t, c.kubectl("taint", "node", "web-1", cordoned).Run())
	first := c.awaitNode("shop")
	assert.Equal(t, role, first.instance.RoleARN)
	assert.Equal(t, "m5.xlarge", first.instance.Type.Name)
	assert.Equal(t, c.subnets[1], first.instance.Subnet)
	assert.Contains(t, first.instance.ImageName, "al2023-x86_64-standard-1.34-v20260601")
	assert.Contains(t, first.instance.UserData, script)
	assert.Equal(t, "shop", first.instance.Tags["owner"])
	assert.Equal(t, "80", first.instance.Template.Get("BlockDeviceMapping.1.Ebs.VolumeSize"))
	assert.Equal(t, "2", first.instance.Template.Get("MetadataOptions.HttpPutResponseHopLimit"))
	assert.Equal(t, []corev1.Taint{{Key: "web", Effect: corev1.TaintEffectNoSchedule}}, first.Spec.Taints)

	// Before the group is deleted, its class moves to a role of genhcl's. The new node does not need the group's entry.
	const ownRole = `{nodes: {roles: {shop: {}}}, nodeClasses: {web: {nodeRole: shop}}}`
	c.install(term.Config(), small, ownRole)
	c.cloud.Send(http.MethodDelete, "eks", c.region, "/clusters/prod/access-entries/"+url.PathEscape(role), "", nil)
	c.await("Karpenter replaces the node", func() bool {
		return !slices.Contains(c.liveInstances(), first.instance.ID)
	})
	assert.NotEqual(t, role, c.awaitNode("shop").instance.RoleARN)

	c.runFromRoute("kubectl uncordon")
	require.NoError(t, c.kubectl("taint", "node", "web-1", cordoned+"-").Run())
	c.install(term.Config(), small, ownRole, "{nodePools: null}")
	c.await("the pod is back on the node group", onGroup)
	c.await("Karpenter has no node", func() bool { return len(c.nodeClaims()) == 0 })
	require.NoError(t, c.terraform.Destroy(c.ctx))
	assert.Contains(t, c.cloud.IAM("ListRoles"), role)
}
