//go:build e2e

package test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/genhcl/genhcl/test/internal/rig"
)

// deferClusterLookup makes the lookup of the cluster prod depend on a pending change, so that it waits until apply.
func deferClusterLookup(r *rig.Root) (undo func()) {
	files := map[string]string{
		"pending.tf":          `resource "terraform_data" "pending" { input = "prod" }`,
		"pending_override.tf": `data "aws_eks_cluster" "karpenter_cluster" { name = terraform_data.pending.output }`,
	}
	for name, content := range files {
		rig.WriteFile(r.T, filepath.Join(r.Dir, name), []byte(content))
	}
	return func() {
		for name := range files {
			assert.NoError(r.T, os.Remove(filepath.Join(r.Dir, name)))
		}
	}
}

func TestThePlanFailsIfNodesCouldNotJoinTheCluster(t *testing.T) {
	t.Parallel()
	const eksHost, edits = ".gr7.ap-northeast-1.eks.amazonaws.com", "nodes: {access: aws-auth, applyAwsAuth: true}"
	cloud := rig.NewAWS(t)
	for _, mode := range []string{"CONFIG_MAP", "API_AND_CONFIG_MAP", "API"} {
		cloud.CreateCluster("ap-northeast-1", mode)
		cloud.OverrideCluster(mode, `{"accessConfig": {"authenticationMode": "`+mode+`"}}`)
	}
	cloud.CreateCluster("ap-northeast-1", "six")
	cloud.OverrideCluster("six",
		`{"kubernetesNetworkConfig": {"ipFamily": "ipv6"}, "endpoint": "https://SIX`+eksHost+`"}`)
	r := rig.NewRoot(t, "terraform", cloud)
	add := func(module, cluster, rest string) {
		putModule(r, module, "json", loadParts(t, fmt.Sprintf(`{cluster: {region: ap-northeast-1, name: %s},
			karpenter: {version: 1.14}, %s}`, cluster, rest)))
	}

	for _, fits := range [][2]string{
		{"CONFIG_MAP", "aws-auth"},
		{"CONFIG_MAP", "none"},
		{"API_AND_CONFIG_MAP", "aws-auth"},
		{"API_AND_CONFIG_MAP", "access-entry"},
		{"API", "access-entry"},
		{"API", "none"},
	} {
		add(fits[0]+"_"+fits[1], fits[0], "nodes: {access: "+fits[1]+"}")
	}
	add("ipv6", "six, ipFamily: ipv6, endpoint: 'https://six"+eksHost+":443/'", edits)
	r.Initialize()
	r.MustPlan()

	add("entry", "CONFIG_MAP", "controller: {identity: pod-identity}") // this needs no issuer
	add("rows", "API", "nodes: {access: aws-auth}")
	add("ipv4", "six, endpoint: 'https://STAGING"+eksHost+"'", edits)
	rig.WriteFile(t, filepath.Join(r.Dir, "elsewhere", "arn.tf"),
		[]byte(`locals { arn = "arn:aws:eks:ap-northeast-1:111122223333:cluster/API" }`))
	add("elsewhere", "API, arn: {expr: local.arn}", "")
	require.NoError(t, r.Get(t.Context()))
	r.RequirePlanFails(
		"The cluster's authentication mode is CONFIG_MAP, which takes no access entries. Set nodes.access to aws-auth",
		"The cluster's authentication mode is API, which ignores aws-auth. Set nodes.access to access-entry.",
		"Set cluster.ipFamily to ipv6.",
		"cluster.endpoint is another cluster's",
		"Terraform is running in the account "+rig.Account+", but the cluster is in 111122223333.",
	)
}
