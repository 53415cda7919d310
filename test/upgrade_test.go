//go:build e2e

package test

import (
	"encoding/json"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/genhcl/genhcl/internal/testkit"

	"github.com/genhcl/genhcl/test/internal/rig"
)

var prod = testkit.Cluster{Partition: "aws", Region: "eu-west-1", Account: rig.Account, Name: "prod"}

const cleanAudit = "0 missing, 0 undecided, 0 broader than needed, 0 unneeded"

// resourceIDs returns the IDs of all roles and instance profiles, and the creation time of each queue. They change only
// when a resource is created again.
func resourceIDs(f *rig.AWS) []string {
	inventory := f.Inventory(prod.Region, prod.Name)
	ids := slices.Concat(rig.XMLValues("RoleId", inventory["roles"]),
		rig.XMLValues("InstanceProfileId", inventory["instance profiles"]))
	var queues struct{ QueueUrls []string }
	require.NoError(f.T, json.Unmarshal([]byte(inventory["queues"]), &queues))
	for _, url := range queues.QueueUrls {
		ids = append(ids, f.Action("sqs", prod.Region, "AmazonSQS.GetQueueAttributes",
			`{"QueueUrl": "`+url+`", "AttributeNames": ["CreatedTimestamp"]}`))
	}
	return ids
}

func TestTheManualsUpgradeNeverRemovesANeededPermission(t *testing.T) {
	t.Parallel()
	cloud := rig.NewAWS(t)
	cloud.CreateCluster(prod.Region, prod.Name)
	r, term := rig.NewRoot(t, "terraform", cloud), rig.NewTerminal(t, cloud)
	term.AddRoot("terraform", r)
	term.SetConfig(`{cluster: {name: prod, region: eu-west-1}, karpenter: {version: 1.3.8}}`)
	assert.Contains(t, term.Run(1, "genhcl audit"), "does not have the config's controller role")
	term.Run(0, "genhcl && terraform -chdir=terraform init && terraform -chdir=terraform plan -out plan")
	// In a first plan, an attachment does not know its policy's ARN yet.
	assert.Contains(t, term.Run(0, "terraform -chdir=terraform show -json plan | genhcl audit -"), cleanAudit)
	term.Run(0, "terraform -chdir=terraform apply plan")

	outputs := r.Outputs()
	role := path.Base(strings.Trim(outputs["controller_role_arn"], `"`))
	nodeRole, queue := strings.Trim(outputs["node_role_name"], `"`), strings.Trim(outputs["queue_name"], `"`)
	before, after := prod.Facts(t, "1.3", "/"+nodeRole, queue), prod.Facts(t, "1.14", "/"+nodeRole, queue)
	nodePolicies := func() []string {
		return rig.XMLValues("PolicyName", cloud.IAM("ListAttachedRolePolicies", "RoleName", nodeRole))
	}
	identities, next := resourceIDs(cloud), term.FollowPage("how-to/upgrade-karpenter.md")

	assert.Contains(t, next(), "ec2:DescribePlacementGroups")
	assert.Contains(t, string(rig.ReadFile(t, filepath.Join(term.Dir, "upgrade.md"))), "`iam:ListInstanceProfiles`")
	assert.Contains(t, next(), "6 missing, 0 undecided, 0 broader than needed, 1 unneeded")

	writes := cloud.RequireGrantsDuring(role, before.Grants, func() { assert.Contains(t, next(), " 0 destroyed") })
	assert.Contains(t, writes, "CreatePolicyVersion")
	assert.Equal(t, testkit.Keys(before.Grants, after.Grants), testkit.Keys(cloud.RoleGrants(role)))
	assert.Subset(t, nodePolicies(), slices.Concat(before.NodePolicies, after.NodePolicies))
	assert.Contains(t, term.Run(0, "terraform -chdir=terraform show -json | genhcl audit -"),
		"1.3.8 and 1.14.1 against the role "+role+" in stdin: "+cleanAudit)

	writes = cloud.RequireGrantsDuring(role, after.Grants, func() { assert.Contains(t, next(), cleanAudit) })
	assert.Contains(t, writes, "DeletePolicy")
	assert.ElementsMatch(t, after.Grants, cloud.RoleGrants(role))
	assert.ElementsMatch(t, after.NodePolicies, nodePolicies())
	assert.Equal(t, identities, resourceIDs(cloud))
	// The role in the state still lists the policy that was just deleted.
	assert.Contains(t, term.Run(1, "genhcl audit terraform/terraform.tfstate"), "-refresh-only")
	assert.Contains(t, term.Run(0,
		"terraform -chdir=terraform apply -refresh-only && genhcl audit terraform/terraform.tfstate"), cleanAudit)
}
