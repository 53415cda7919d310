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

	"github.com/genhcl/genhcl/test/internal/rig"
)

const classes = "/apis/karpenter.k8s.aws/v1/ec2nodeclasses/"

func amiAlias(s *rig.APIServer, class string) any {
	return at(at(s.Get(classes+class), "spec.amiSelectorTerms").([]any)[0], "alias")
}

func TestTheDefaultAMIStaysUntilKubernetesChangesOrTheUserAsks(t *testing.T) {
	t.Parallel()
	c := newTestCluster(t, "terraform", "fragment", "json", "1.14.1")
	cloud, server := c.cloud, c.server
	c.write()
	c.MustApply()
	assert.Equal(t, "al2023@v"+rig.FirstAMIs, amiAlias(server, "default"))

	cloud.PublishAMIs("20260801")
	c.RequireNoChanges()

	// The Kubernetes version is unknown during this plan. The old class keeps its AMI, and new classes get the newest.
	undo := deferClusterLookup(c.Root)
	rig.Merge(c.config,
		rig.YAMLObject(t, "nodeClasses: {default: {}, second: {}, bottlerocket: {amiFamily: Bottlerocket}}"))
	c.write()
	c.MustApply()
	undo()
	assert.Equal(t, []any{"al2023@v" + rig.FirstAMIs, "al2023@v20260801", "bottlerocket@v1.55.20260801"},
		[]any{amiAlias(server, "default"), amiAlias(server, "second"), amiAlias(server, "bottlerocket")})

	cloud.PublishAMIs("20260901")
	c.describe(server.URL, "1.35")
	c.MustApply()
	assert.Equal(t, "al2023@v20260901", amiAlias(server, "default"))

	cloud.PublishAMIs("20261001")
	require.NoError(t, c.Apply(t.Context(), tfexec.Replace("terraform_data.karpenter_ami")))
	assert.Equal(t, "al2023@v20261001", amiAlias(server, "default"))
	c.RequireNoChanges()

	// The guards recommend this command for a cluster that has been deleted.
	cloud.Send("DELETE", "eks", prodRegion, "/clusters/prod", "", nil)
	c.withoutAPIServer(func() { require.NoError(t, c.Destroy(t.Context(), tfexec.Refresh(false))) })
	assert.Empty(t, c.StateResources())
	assert.Empty(t, roleIDs(cloud))
}

func TestTheInstallChecksTheNetworkAndWaitsForDependsOn(t *testing.T) {
	t.Parallel()
	c := newTestCluster(t, rig.Oldest, "fragment", "hcl", "1.14.1")
	cloud := c.cloud
	own := cloud.CreateGroup(prodRegion, "node-shared")
	cloud.Launch(prodRegion, "prod", own, "eks:nodegroup-name", "system")
	subnet := rig.XMLValues("subnetId", cloud.EC2(prodRegion, "DescribeSubnets"))[0]
	cloud.EC2(prodRegion, "DeleteTags", "ResourceId.1", subnet, "Tag.1.Key", "karpenter.sh/discovery")
	c.write()
	c.RequirePlanFails("No subnet has the tag karpenter.sh/discovery=prod", "Set nodes.subnetIds", c.group,
		"Set nodes.securityGroupIds")

	// The user's own Terraform tags the subnet. Its node group fails on create, and later on destroy, which shows the
	// order of the steps.
	rig.WriteFile(t, filepath.Join(c.Dir, "network.tf"), fmt.Appendf(nil, `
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
	rig.RequireErrorHas(t, c.Apply(t.Context()), "exit 1")
	assert.Empty(t, helmRevisions(c.server))

	rig.WriteFile(t, filepath.Join(c.Dir, "network_override.tf"), []byte(`resource "terraform_data" "node_group" {
		provisioner "local-exec" {
			when    = destroy
			command = "exit 2"
		}
	}`))
	c.MustApply()
	assert.Equal(t, []any{object{"id": own}}, at(c.server.Get(defaultClass), "spec.securityGroupSelectorTerms"))
	rig.RequireErrorHas(t, c.Destroy(t.Context()), "exit 2")
	assert.Empty(t, helmRevisions(c.server))
}

// With depends_on, a pending change defers every lookup in a module until apply.
func TestAChangeThatAModuleDependsOnLeavesItsInstallAlone(t *testing.T) {
	t.Parallel()
	c := newTestCluster(t, rig.Oldest, "module", "json", "1.14.1")
	own := filepath.Join(c.Dir, "own.tf")
	main := strings.Replace(string(rig.ReadFile(t, own)), "  source =",
		"  depends_on = [terraform_data.upstream]\n  region = \"us-west-2\"\n  cluster_name = \"prod\"\n  source =", 1)
	upstream := func(value string) {
		rig.WriteFile(t, own, fmt.Appendf([]byte(main), `resource "terraform_data" "upstream" { input = %q }`, value))
	}
	upstream("a")
	delete(c.config, "cluster")
	c.write()
	c.MustApply()
	before := []any{roleIDs(c.cloud), objectIdentity(c.server, defaultPool), objectIdentity(c.server, defaultClass)}

	c.cloud.PublishAMIs("20260801")
	c.cloud.Launch(prodRegion, "prod", c.group, "karpenter.sh/nodepool", "default")
	upstream("b")
	c.MustApply()
	c.RequireNoChanges()
	after := []any{roleIDs(c.cloud), objectIdentity(c.server, defaultPool), objectIdentity(c.server, defaultClass)}
	assert.Equal(t, before, after)
}
