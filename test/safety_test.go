//go:build e2e

package test

import (
	"flag"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hashicorp/terraform-exec/tfexec"
	tfjson "github.com/hashicorp/terraform-json"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/genhcl/genhcl/test/internal/rig"
)

var everyPair = flag.Bool("every-pair", false, "test the guards with all nine pairs of program and kind of output")

// The subtests run in order on one cluster. Each leaves Karpenter installed, except the last.
var riskyChanges = []struct {
	name string
	try  func(*testCluster)
}{
	{"lost connection", (*testCluster).lostConnection},
	{"another cluster", (*testCluster).anotherCluster},
	{"harmful edits", (*testCluster).harmfulEdits},
	{"hand-over", (*testCluster).handOver},
	{"destroy", (*testCluster).destroyWithNodes},
}

func TestGuardsProtectNodesPoolsAndRoles(t *testing.T) {
	t.Parallel()
	for i, program := range []string{"terraform", rig.Oldest, "tofu"} {
		for j, kind := range []string{"root", "module", "fragment"} {
			if i != j && !*everyPair {
				continue
			}
			t.Run(program+" "+kind, func(t *testing.T) {
				t.Parallel()
				c := newTestCluster(t, program, kind, []string{"json", "hcl"}[j%2], "1.14.1")
				rig.Merge(c.config, object{"cluster": object{"createOidcProvider": true}})
				c.write()
				c.withoutAPIServer(func() {
					_, err := c.Plan(t.Context())
					require.NoError(t, err, "a first plan needs no cluster")
				})
				c.MustApply()
				c.RequireNoChanges()
				for _, change := range riskyChanges {
					t.Run(change.name, func(t *testing.T) { change.try(c.forSubtest(t)) })
				}
			})
		}
	}
}

// withoutAPIServer points the cluster's endpoint at a closed port while do runs.
func (c *testCluster) withoutAPIServer(do func()) {
	nowhere := *c.server
	nowhere.URL = "https://127.0.0.1:" + rig.FreePorts(c.T, 1)[0]
	c.describe(nowhere.URL, "1.34")
	c.connect(&nowhere, rig.AdminToken)
	defer c.describe(c.server.URL, "1.34")
	defer c.connect(c.server, rig.AdminToken)
	do()
}

const connectionLost = "the login has lapsed, the API server is unreachable, or Helm is connected to another cluster"

func (c *testCluster) lostConnection() {
	t, before := c.T, c.snapshot()
	defer c.write()
	defer c.connect(c.server, rig.AdminToken)

	c.withoutAPIServer(func() {
		rig.RequireErrorHas(t, c.Destroy(t.Context()), "Helm cannot reach the cluster", "destroy -refresh=false")
	})
	c.connect(c.server, "lapsed")
	rig.RequireErrorHas(t, c.Apply(t.Context()), connectionLost)
	rig.RequireErrorHas(t, c.Apply(t.Context(), tfexec.RefreshOnly(true)), "cluster unreachable")
	c.write("install: {enabled: false}")
	rig.RequireErrorHas(t, c.Apply(t.Context()), connectionLost)

	// This user may read the server's version, but no Helm release.
	c.write()
	c.connect(c.server, rig.GuestToken)
	rig.RequireErrorHas(t, c.Destroy(t.Context()), "Helm cannot reach the cluster")
	assert.Equal(t, before, c.snapshot())
}

func (c *testCluster) anotherCluster() {
	t, before, other := c.T, c.snapshot(), rig.NewAPIServer(c.T)
	publishCACertificate(other)
	c.connect(other, rig.AdminToken)
	defer c.connect(c.server, rig.AdminToken)

	context := "{}"
	if c.kind == "root" { // a root takes only the credentials from the current context
		c.RequireNoChanges()
		context = "install: {context: a}"
	}
	defer c.write()
	c.write(context, "install: {enabled: false}")
	rig.RequireErrorHas(t, c.Apply(t.Context()), connectionLost)
	rig.RequireErrorHas(t, c.Destroy(t.Context()), "Helm cannot reach the cluster")
	c.write(context)
	rig.RequireErrorHas(t, c.Destroy(t.Context()), "Helm cannot reach the cluster")
	_, err := c.Plan(t.Context())
	rig.RequireErrorHas(t, err, connectionLost)
	assert.Equal(t, before, c.snapshot())

	// If the user confirms that the cluster was created again, the checks of a first apply still run.
	state := rig.ReadFile(t, c.Dir+"/terraform.tfstate")
	rig.RequireErrorHas(t, c.Apply(t.Context(), c.replaceFlagFrom(err)),
		"Helm is connected to another cluster than the config's")
	assert.Empty(t, helmRevisions(other))
	assert.Empty(t, other.Get(crdsPath)["items"])
	rig.WriteFile(t, c.Dir+"/terraform.tfstate", state)
}

func (c *testCluster) harmfulEdits() {
	t, before := c.T, c.snapshot()
	defer c.write()
	// The instance profile has the same name as the role.
	ownRole := rolePrefix + at(c.server.Get(defaultClass), "spec.instanceProfile").(string)
	for _, edit := range []struct {
		change string
		want   []string
	}{
		{
			`{karpenter: {namespace: karpenter}, nodes: {role: {path: /other/}}, controller: {role: {name: renamed}}}`,
			[]string{
				"The namespace was kube-system, and is now karpenter", "and is now /other/karpenter-node-prod-",
				"and is now /renamed",
			},
		},
		{
			fmt.Sprintf(`nodes: {access: access-entry, role: {arn: %q}}`, ownRole),
			[]string{"The node role was /karpenter-node-prod-"},
		},
		{`{install: null, nodes: {access: aws-auth, instanceProfile: {enabled: false}},
			cluster: {createOidcProvider: null}}`, []string{
			"first apply with install.enabled: false", "nodes.access no longer is access-entry",
			"no longer has the instance profile",
			"cluster.createOidcProvider is no longer set",
		}},
		{
			`install: {enabled: false, pools: skip}`,
			[]string{"install.pools is now skip", "first apply with skip alone"},
		},
		{`{terraform: {prefix: other}}`, []string{"terraform.prefix was karpenter, and is now other"}},
		{
			`{karpenter: {version: 1.11.3}}`,
			[]string{"Karpenter 1.14.1 was applied last", "Set karpenter.upgradeFrom to 1.14.1"},
		},
	} {
		c.write(edit.change)
		rig.RequireErrorHas(t, c.Apply(t.Context()), edit.want...)
	}
	c.write("name: renamed")
	err := c.Apply(t.Context())
	rig.RequireErrorHas(t, err, "The controller role was", "The instance profile was")
	assert.Equal(t, before, c.snapshot())
	assert.Contains(t, rig.Addresses(c.MustPlan(c.replaceFlagFrom(err)), tfjson.Actions.Replace),
		c.address("aws_iam_role.karpenter_node"))
}

func (c *testCluster) handOver() {
	t, server := c.T, c.server
	const foreignPool, crd = "/apis/karpenter.sh/v1/nodepools/foreign", crdsPath + "/nodepools.karpenter.sh"
	foreign := server.Get(defaultPool)
	applyObject(server, object{
		"apiVersion": foreign["apiVersion"], "kind": "NodePool", "metadata": object{"name": "foreign"},
		"spec": foreign["spec"],
	})
	identities := func() []any {
		return []any{
			objectIdentity(server, defaultPool), objectIdentity(server, defaultClass),
			objectIdentity(server, foreignPool),
			objectIdentity(server, crd),
		}
	}
	before, untouched := identities(), server.Get(foreignPool)

	// The pools leave the config in the same edit, as when they move to another repository.
	c.write("{install: {crds: skip, pools: skip, chart: {crdPath: null}}, nodePools: null}")
	c.MustApply()
	c.RequireNoChanges()
	assert.Equal(t, before, identities())
	assert.Equal(t, untouched, server.Get(foreignPool))
	assert.Equal(t, "keep", at(server.Get(defaultPool), "metadata.annotations").(object)["helm.sh/resource-policy"])

	c.write()
	c.MustApply()
	assert.Equal(t, before, identities())
	assert.Empty(t, at(server.Get(defaultPool), "metadata.annotations").(object)["helm.sh/resource-policy"])
	server.Delete(foreignPool)
}

const nodeClaims = "/apis/karpenter.sh/v1/nodeclaims"

// createNodeClaim creates a NodeClaim, and waits until the API server enforces the admission policy that checks for
// NodeClaims.
func createNodeClaim(s *rig.APIServer) {
	s.Create(nodeClaims, rig.YAMLObject(s.T, `{apiVersion: karpenter.sh/v1, kind: NodeClaim, metadata: {name: a},
		spec: {nodeClassRef: {group: example.com, kind: Class, name: a}, requirements: []}}`))
	require.Eventually(s.T, func() bool {
		status, _ := s.Request(http.MethodDelete, configMaps+"/karpenter-drain?dryRun=All", nil)
		return status != http.StatusOK
	}, time.Minute, 200*time.Millisecond)
}

func (c *testCluster) destroyWithNodes() {
	t, cloud, server := c.T, c.cloud, c.server
	instance := cloud.Launch(prodRegion, "prod", c.group, "karpenter.sh/nodepool", "default")
	cloud.Launch(prodRegion, "prod", c.group, "eks:nodegroup-name", "system")
	cloud.Launch(prodRegion, "staging", c.group, "karpenter.sh/nodepool", "default")
	provider := rig.XMLValues("Arn", cloud.IAM("ListOpenIDConnectProviders"))
	require.Len(t, provider, 1)
	cloud.IAM("CreateRole", "RoleName", "external-dns", "AssumeRolePolicyDocument",
		`{"Version": "2012-10-17", "Statement": [
		{"Effect": "Allow", "Action": "sts:AssumeRoleWithWebIdentity",
		"Principal": {"Federated": "`+provider[0]+`"}}]}`)

	setFinalizer(server, true)
	createNodeClaim(server)
	rig.RequireErrorHas(t, c.Destroy(t.Context()), "Error uninstalling release")
	rig.RequireErrorHas(t, c.Destroy(t.Context()), "Karpenter still has instances", "The instances: "+instance+",",
		"Karpenter still has nodes")
	assert.True(t, c.controllerExists())

	// The guards still work after a destroy has failed.
	c.connect(server, "lapsed")
	rig.RequireErrorHas(t, c.Destroy(t.Context()), "Helm cannot reach the cluster")
	c.connect(server, rig.AdminToken)

	setFinalizer(server, false)
	server.Delete(nodeClaims + "/a")
	cloud.Terminate(prodRegion, instance)
	err := c.Destroy(t.Context())
	rig.RequireErrorHas(t, err, "Other roles trust the OIDC provider", "The roles: external-dns,")
	assert.Empty(t, helmRevisions(server))
	assert.Equal(t, []string{"external-dns"}, rig.XMLValues("RoleName", cloud.IAM("ListRoles")))

	forget := []string{"terraform_data.karpenter_oidc_users", "aws_iam_openid_connect_provider.karpenter_cluster"}
	rig.RequireErrorHas(t, err, "terraform state rm "+strings.Join(forget, " "))
	assert.ElementsMatch(t, forget, slices.Compact(c.StateResources()))
	assert.Equal(t, provider, rig.XMLValues("Arn", cloud.IAM("ListOpenIDConnectProviders")))
}
