//go:build e2e

package karpenter

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-exec/tfexec"
	"github.com/pelletier/go-toml/v2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"

	"github.com/genhcl/genhcl/internal/testkit"
	"github.com/genhcl/genhcl/test/internal/rig"
)

// examples contains, for each file in examples/nodes, the test of what its first line promises.
var examples = map[string]func(*testing.T, *cluster){
	"bottlerocket": testBottlerocket, "general-purpose": testGeneralPurpose, "gpu": testGPU, "graviton": testGraviton,
	"private": testPrivate, "spot": testSpot, "windows": testWindows,
}

func TestExample(t *testing.T) {
	t.Parallel()
	dir := filepath.Join(testkit.Root(t), "examples", "nodes")
	paths, err := filepath.Glob(filepath.Join(dir, "*.yaml"))
	require.NoError(t, err)
	require.Len(t, paths, len(examples))
	for _, path := range paths {
		name := strings.TrimSuffix(filepath.Base(path), ".yaml")
		t.Run(name, func(t *testing.T) {
			require.Contains(t, examples, name)
			c, config := newNamedCluster(t, "demo", "eu-west-1"), string(rig.ReadFile(t, path))
			require.NoError(t, os.CopyFS(c.files, os.DirFS(dir)))
			if !strings.Contains(config, "\nfargate:") {
				c.addNodeGroup()
			}
			c.aws.AddImage("ami-0123456789abcdef0", "Windows_Server-2022")
			c.install(config)
			examples[name](t, c)
		})
	}
}

func testGeneralPurpose(t *testing.T, c *cluster) {
	n := c.launch("web", "")
	assert.False(t, n.instance.Spot)
	assert.Regexp(t, `^[cmr]`, n.instance.Type.Name)
	assert.Contains(t, n.instance.ImageName, "al2023-x86_64-standard-1.34-v20260714")
	assert.Contains(t, c.subnets, n.instance.Subnet)
}

func testBottlerocket(t *testing.T, c *cluster) {
	instance := c.launch("web", "").instance
	assert.Contains(t, instance.ImageName, "/bottlerocket/aws-k8s-1.34/x86_64/1.46.0/")
	assert.Equal(t, "/dev/xvdb", instance.Template.Get("BlockDeviceMapping.2.DeviceName"))
	assert.Equal(t, "100", instance.Template.Get("BlockDeviceMapping.2.Ebs.VolumeSize"))

	// Karpenter merges its own settings into the TOML, so compare the values and not the text.
	var ours, got struct{ Settings map[string]map[string]any }
	require.NoError(t, toml.Unmarshal(rig.ReadFile(t, filepath.Join(c.files, "files", "bottlerocket.toml")), &ours))
	require.NoError(t, toml.Unmarshal([]byte(instance.UserData), &got))
	require.NotEmpty(t, ours.Settings)
	for table, settings := range ours.Settings {
		assert.Subset(t, got.Settings[table], settings, table)
	}
	assert.Subset(t, got.Settings["kubernetes"], map[string]any{
		"max-pods": int64(58), "image-gc-high-threshold-percent": "80", "image-gc-low-threshold-percent": "60",
		"system-reserved": map[string]any{"cpu": "100m", "memory": "200Mi"},
		"eviction-hard":   map[string]any{"memory.available": "5%"},
	})
}

func testGPU(t *testing.T, c *cluster) {
	n := c.launch("training", `{tolerations: [{key: nvidia.com/gpu, operator: Exists}],
		containers: [{name: app, image: app, resources: {limits: {nvidia.com/gpu: 1}}}]}`)
	assert.Regexp(t, `^g[56]\.`, n.instance.Type.Name)
	assert.Contains(t, n.instance.ImageName, "al2023-x86_64-nvidia")
	assert.Contains(t, n.Spec.Taints, corev1.Taint{Key: "nvidia.com/gpu", Effect: corev1.TaintEffectNoSchedule})
	assert.Equal(t, "nvidia", n.Labels["example.com/accelerator"])
	assert.Equal(t, "training", n.instance.Tags["Workload"])
	assert.Equal(t, "200", n.instance.Template.Get("BlockDeviceMapping.1.Ebs.VolumeSize"))
	assert.Contains(t, n.instance.UserData, "strategy: RAID0")
}

func testGraviton(t *testing.T, c *cluster) {
	c.awaitPools("graviton", "amd64")
	arm, amd := c.launch("any", ""), c.launch("legacy", "nodeSelector: {kubernetes.io/arch: amd64}")
	assert.Regexp(t, `^[cmr][7-9]g`, arm.instance.Type.Name)
	assert.Contains(t, arm.instance.ImageName, "al2023-arm64-standard")
	assert.Contains(t, amd.instance.Type.Architectures, "x86_64")
	assert.Contains(t, amd.instance.ImageName, "al2023-x86_64-standard")
}

// An isolated cluster can reach only the services that have a VPC endpoint, and IAM and pricing are not among them.
func testPrivate(t *testing.T, c *cluster) {
	instance := c.launch("web", "").instance
	assert.Equal(t, "false", instance.Template.Get("NetworkInterface.1.AssociatePublicIpAddress"))
	assert.Equal(t, c.group, instance.Template.Get("NetworkInterface.1.SecurityGroupId.1"))

	// Deleting a class is where Karpenter would otherwise call IAM.
	require.NoError(t, c.terraform.Destroy(c.ctx, tfexec.Target("helm_release.karpenter_nodes")))
	assert.Equal(t, []string{c.output("instance_profile_name")}, c.leftInAWS())
	const page = "docs/how-to/configure-the-controller.md"
	_, endpoints, _ := strings.Cut(testkit.ReadPage(t, page).Prose, "The VPC needs the endpoints")
	endpoints, _, _ = strings.Cut(endpoints, "\n")
	require.Contains(t, c.aws.Actions(), "ec2:DeleteLaunchTemplate")
	for _, action := range c.aws.Actions() {
		service, _, _ := strings.Cut(action, ":")
		assert.NotContains(t, []string{"iam", "pricing"}, service)
		assert.Contains(t, endpoints, "`"+service+"`", "%s lists no endpoint for %s", page, action)
	}
}

func testSpot(t *testing.T, c *cluster) {
	n := c.launch("web", "")
	assert.True(t, n.instance.Spot)
	assert.Equal(t, "spot", n.Labels["karpenter.sh/capacity-type"])
	c.requireDrainedOnInterruption("web", n)
}

// requireDrainedOnInterruption sends a spot interruption for the node of a Deployment's pod. It requires that Karpenter
// evicts the pod and terminates the instance, and that the pod runs again on another node.
func (c *cluster) requireDrainedOnInterruption(app string, n node) {
	c.t.Helper()
	pod := c.pods("default", "app", app)[0]
	if err := c.aws.Interrupt(n.instance.ID); err != nil {
		c.report(err)
	}
	c.await("the interrupted node is gone", func() bool { return !c.get(n.Name, &corev1.Node{}) })
	assert.NotContains(c.t, c.liveInstances(), n.instance.ID)
	assert.Contains(c.t, c.events(), pod.Name+" Evicted")
	assert.Contains(c.t, c.events(), n.Name+" SpotInterrupted")
	assert.NotEqual(c.t, n.Name, c.awaitNode(app).Name)
}

func testWindows(t *testing.T, c *cluster) {
	c.deploy("linux", "")
	windows := c.launch("iis", `{nodeSelector: {kubernetes.io/os: windows},
		tolerations: [{key: example.com/os, value: windows}]}`)
	assert.Equal(t, "Windows_Server-2022", windows.instance.ImageName)
	assert.Equal(t, c.output("windows_node_role_arn"), windows.instance.RoleARN)
	assert.Contains(t, windows.instance.UserData, "<powershell>\nSet-TimeZone -Id UTC\n")
	assert.Contains(t, windows.Spec.Taints,
		corev1.Taint{Key: "example.com/os", Value: "windows", Effect: corev1.TaintEffectNoSchedule})

	linux := c.awaitNode("linux")
	assert.Contains(t, linux.instance.ImageName, "al2023")
	assert.Equal(t, c.output("node_role_arn"), linux.instance.RoleARN)
}
