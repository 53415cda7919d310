//go:build e2e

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
	c := newTestCluster(t, "terraform", "fragment", "json", "1.14.1")
	cloud, server := c.cloud, c.server
	c.write()
	c.apply()
	assert.Equal(t, "al2023@v"+firstAMIs, server.alias("default"))

	cloud.publishAMIs("20260801")
	c.requireNoChanges()

	// The Kubernetes version is unknown during this plan. The old class keeps its AMI, and new classes get the newest.
	undo := c.deferClusterLookup()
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

	// The guards recommend this command for a cluster that has been deleted.
	cloud.send("DELETE", "eks", prodRegion, "/clusters/prod", "", nil)
	c.withoutAPIServer(func() { require.NoError(t, c.Destroy(t.Context(), tfexec.Refresh(false))) })
	assert.Empty(t, c.stateResources())
	assert.Empty(t, cloud.roles())
}

func TestTheInstallChecksTheNetworkAndWaitsForDependsOn(t *testing.T) {
	t.Parallel()
	c := newTestCluster(t, oldest, "fragment", "hcl", "1.14.1")
	cloud := c.cloud
	own := cloud.createGroup(prodRegion, "node-shared")
	cloud.launch(prodRegion, "prod", own, "eks:nodegroup-name", "system")
	subnet := xmlValues("subnetId", cloud.ec2(prodRegion, "DescribeSubnets"))[0]
	cloud.ec2(prodRegion, "DeleteTags", "ResourceId.1", subnet, "Tag.1.Key", "karpenter.sh/discovery")
	c.write()
	c.requirePlanFails("No subnet has the tag karpenter.sh/discovery=prod", "Set nodes.subnetIds", c.group,
		"Set nodes.securityGroupIds")

	// The user's own Terraform tags the subnet. Its node group fails on create, and later on destroy, which shows the
	// order of the steps.
	writeFile(t, filepath.Join(c.dir, "network.tf"), fmt.Appendf(nil, `
		resource "aws_ec2_tag" "discovery" {
			resource_id = %q
			key         = "karpenter.sh/discovery"
			value       = "prod"
		}
		resource "terraform_data" "node_group" {
			provisioner "local-exec" { command = "exit 1" }
		}`, subnet))
	c.write("install: {dependsOn: [aws_ec2_tag.discovery, terraform_data.node_group]}",
		fmt.Sprintf("nodes: {securityGroupIds: [%s]}", own))
	requireErrorHas(t, c.Apply(t.Context()), "exit 1")
	assert.Empty(t, c.server.releases())

	writeFile(t, filepath.Join(c.dir, "network_override.tf"), []byte(`resource "terraform_data" "node_group" {
		provisioner "local-exec" {
			when    = destroy
			command = "exit 2"
		}
	}`))
	c.apply()
	assert.Equal(t, []any{object{"id": own}}, at(c.server.get(defaultClass), "spec.securityGroupSelectorTerms"))
	requireErrorHas(t, c.Destroy(t.Context()), "exit 2")
	assert.Empty(t, c.server.releases())
}

// With depends_on, a pending change defers every lookup in a module until apply.
func TestAChangeThatAModuleDependsOnLeavesItsInstallAlone(t *testing.T) {
	t.Parallel()
	c := newTestCluster(t, oldest, "module", "json", "1.14.1")
	own := filepath.Join(c.dir, "own.tf")
	main := strings.Replace(string(readFile(t, own)), "  source =",
		"  depends_on = [terraform_data.upstream]\n  region = \"us-west-2\"\n  cluster_name = \"prod\"\n  source =", 1)
	upstream := func(value string) {
		writeFile(t, own, fmt.Appendf([]byte(main), `resource "terraform_data" "upstream" { input = %q }`, value))
	}
	upstream("a")
	delete(c.config, "cluster")
	c.write()
	c.apply()
	before := []any{c.cloud.roles(), c.server.identity(defaultPool), c.server.identity(defaultClass)}

	c.cloud.publishAMIs("20260801")
	c.cloud.launch(prodRegion, "prod", c.group, "karpenter.sh/nodepool", "default")
	upstream("b")
	c.apply()
	c.requireNoChanges()
	after := []any{c.cloud.roles(), c.server.identity(defaultPool), c.server.identity(defaultClass)}
	assert.Equal(t, before, after)
}
