package test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-exec/tfexec"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const classes = "/apis/karpenter.k8s.aws/v1/ec2nodeclasses/"

func (s *apiServer) alias(class string) any {
	return at(at(s.get(classes+class), "spec.amiSelectorTerms").([]any)[0], "alias")
}

func TestTheDefaultAMIStaysUntilKubernetesChangesOrTheUserAsks(t *testing.T) {
	t.Parallel()
	c := newRunning(t, "terraform", "fragment", "json", "1.14.1")
	cloud, server := c.cloud, c.server
	c.write()
	c.apply()
	assert.Equal(t, "al2023@v"+firstAMIs, server.alias("default"))

	cloud.publishAMIs("20260801")
	c.requireNoChanges()

	// Terraform cannot read the Kubernetes version during this plan, and a new class gets today's release.
	undo := c.putOffTheLookup()
	merge(c.config, yamlObject(t, "nodeClasses: {default: {}, second: {}, bottlerocket: {amiFamily: Bottlerocket}}"))
	c.write()
	c.apply()
	undo()
	assert.Equal(t, []any{"al2023@v" + firstAMIs, "al2023@v20260801", "bottlerocket@v1.55.20260801"},
		[]any{server.alias("default"), server.alias("second"), server.alias("bottlerocket")})

	cloud.publishAMIs("20260901")
	c.describe(server.url, "1.35")
	c.apply()
	assert.Equal(t, "al2023@v20260901", server.alias("default"))

	cloud.publishAMIs("20261001")
	require.NoError(t, c.Apply(t.Context(), tfexec.Replace("terraform_data.karpenter_ami")))
	assert.Equal(t, "al2023@v20261001", server.alias("default"))
	c.requireNoChanges()

	// The way out that the guards name, for a cluster that is gone for good.
	cloud.send("DELETE", "eks", runningRegion, "/clusters/prod", "", nil)
	c.withoutAPIServer(func() { require.NoError(t, c.Destroy(t.Context(), tfexec.Refresh(false))) })
	assert.Empty(t, c.tracked())
	assert.Empty(t, cloud.roles())
}

func TestPoolsWaitForANetworkThatWorksAndForWhatTheUserLists(t *testing.T) {
	t.Parallel()
	c := newRunning(t, oldest, "fragment", "hcl", "1.14.1")
	cloud := c.cloud
	own := cloud.createGroup(runningRegion, "node-shared")
	cloud.launch(runningRegion, "prod", own, "eks:nodegroup-name", "system")
	subnet := elements("subnetId", cloud.ec2(runningRegion, "DescribeSubnets"))[0]
	cloud.ec2(runningRegion, "DeleteTags", "ResourceId.1", subnet, "Tag.1.Key", "karpenter.sh/discovery")
	c.write()
	c.requirePlanFails("No subnet has the tag karpenter.sh/discovery=prod", "Set nodes.subnetIds", c.group, "Set nodes.securityGroupIds")

	// The user's own Terraform tags the subnet. A node group that fails, first to start and then to go, shows the order.
	writeFile(t, filepath.Join(c.dir, "network.tf"), fmt.Appendf(nil, `
		resource "aws_ec2_tag" "discovery" {
			resource_id = %q
			key         = "karpenter.sh/discovery"
			value       = "prod"
		}
		resource "terraform_data" "node_group" {
			provisioner "local-exec" { command = "exit 1" }
		}`, subnet))
	c.write(fmt.Sprintf("{install: {dependsOn: [aws_ec2_tag.discovery, terraform_data.node_group]}, nodes: {securityGroupIds: [%s]}}", own))
	requireSays(t, c.Apply(t.Context()), "exit 1")
	assert.Empty(t, c.server.releases())

	writeFile(t, filepath.Join(c.dir, "network_override.tf"), []byte(`resource "terraform_data" "node_group" {
		provisioner "local-exec" {
			when    = destroy
			command = "exit 2"
		}
	}`))
	c.apply()
	assert.Equal(t, []any{object{"id": own}}, at(c.server.get(firstClass), "spec.securityGroupSelectorTerms"))
	requireSays(t, c.Destroy(t.Context()), "exit 2")
	assert.Empty(t, c.server.releases())
}

// Under depends_on, a pending change puts every lookup of a module off until apply.
func TestAChangeThatAModuleDependsOnLeavesItsInstallAlone(t *testing.T) {
	t.Parallel()
	c := newRunning(t, oldest, "module", "json", "1.14.1")
	own := filepath.Join(c.dir, "own.tf")
	main := strings.Replace(string(readFile(t, own)), "  source =", "  depends_on = [terraform_data.upstream]\n  region = \"us-west-2\"\n  cluster_name = \"prod\"\n  source =", 1)
	upstream := func(value string) {
		writeFile(t, own, fmt.Appendf([]byte(main), `resource "terraform_data" "upstream" { input = %q }`, value))
	}
	upstream("a")
	delete(c.config, "cluster")
	c.write()
	c.apply()
	before := []any{c.cloud.roles(), c.server.identity(defaultPool), c.server.identity(firstClass)}

	c.cloud.publishAMIs("20260801")
	c.cloud.launch(runningRegion, "prod", c.group, "karpenter.sh/nodepool", "default")
	upstream("b")
	c.apply()
	c.requireNoChanges()
	after := []any{c.cloud.roles(), c.server.identity(defaultPool), c.server.identity(firstClass)}
	assert.Equal(t, before, after)
}
