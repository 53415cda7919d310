//go:build e2e

package test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	"github.com/genhcl/genhcl/test/internal/rig"
)

// alicloudDocs reads the arguments that the provider's docs list. The provider cannot be installed, so the tests use
// this list as its schema.
func alicloudDocs(t *testing.T) (docs map[string]struct{ Required, Optional, Exported []string }) {
	require.NoError(t, yaml.UnmarshalStrict(rig.ReadFile(t, "testdata/alicloud.yaml"), &docs))
	return docs
}

func documentedAlicloud(t *testing.T) *tfjson.ProviderSchema {
	schemas := map[string]*tfjson.Schema{}
	for name, page := range alicloudDocs(t) {
		attributes := map[string]*tfjson.SchemaAttribute{}
		for _, name := range page.Required {
			attributes[name] = &tfjson.SchemaAttribute{Required: true}
		}
		for _, name := range page.Optional {
			attributes[name] = &tfjson.SchemaAttribute{Optional: true}
		}
		schemas[name] = &tfjson.Schema{Block: &tfjson.SchemaBlock{Attributes: attributes}}
	}
	schemas["provider"].Block.NestedBlocks = map[string]*tfjson.SchemaBlockType{
		"assume_role": {Block: schemas["provider.assume_role"].Block},
	}
	return &tfjson.ProviderSchema{ConfigSchema: schemas["provider"], ResourceSchemas: schemas}
}

func alicloudExports(t *testing.T) map[string][]string {
	exported := map[string][]string{}
	for name, page := range alicloudDocs(t) {
		exported[name] = page.Exported
	}
	return exported
}

func TestAlibabaModuleAndFragmentPlanTheSameAsARoot(t *testing.T) {
	t.Parallel()
	r, charts := rig.NewRoot(t, "terraform", nil).Offline(), t.TempDir()
	require.NoError(t, os.CopyFS(charts, stubCharts(t, "alibaba/0.2.4")))
	local := object{"install": object{"chart": object{"path": filepath.Join(charts, "karpenter")}}}
	config, inputs := rig.ParseObjects(t, rig.ReadFile(t, withRRSA))[0], object{"source": "./module"}
	for input, key := range map[string]string{
		"name": "name", "cluster_id": "cluster.id", "region": "cluster.region",
		"oidc_provider_arn": "cluster.oidcProviderArn", "oidc_issuer": "cluster.oidcIssuer",
		"cluster_endpoint": "cluster.endpoint", "subnet_ids": "nodes.subnetIds",
		"security_group_ids": "nodes.securityGroupIds",
	} {
		inputs[input] = at(config, key)
	}
	for folder, kind := range map[string]string{".": "root", "fragment": "fragment", "module": "module"} {
		var bare object
		if kind == "module" {
			bare = object{"name": nil, "cluster": nil, "nodes": nil}
		}
		runGenhcl(t, "-c", exampleWith(t, withRRSA, local, bare, object{"install": object{"context": "ours"}}), "-o",
			filepath.Join(r.Dir, folder), "--kind", kind, "--format", "hcl")
		stubCloudResources(r, folder, alicloudExports(t))
	}
	rig.WriteFile(t, filepath.Join(r.Env["HOME"], ".kube", "config"), fmt.Appendf(nil, `{apiVersion: v1, kind: Config,
		clusters: [{name: ours, cluster: {server: "https://127.0.0.1:%s"}}],
		contexts: [{name: ours, context: {cluster: ours}}]}`, rig.FreePorts(t, 1)[0]))
	rig.WriteFile(t, filepath.Join(r.Dir, "calls.tf.json"),
		rig.AsJSON(t, object{"module": object{"module": inputs, "fragment": object{"source": "./fragment"}}}))
	r.Initialize()
	plan := r.MustPlan()
	want := asHelmSeesThem(t, planned(plan, ""))
	require.Len(t, want.Addresses("terraform_data.alicloud_"), 3)
	for _, child := range []string{"module.module", "module.fragment"} {
		got := asHelmSeesThem(t, planned(plan, child))
		if child == "module.module" { // a module's tags come from a variable
			for _, address := range got.Addresses("terraform_data.alicloud_") {
				delete(got[address]["input"].(object), "tags")
			}
		}
		assert.Equal(t, want, got, child)
	}
}

func TestAlibabaInstallsWithARoleOrAnAccessKey(t *testing.T) {
	t.Parallel()
	server, settings := rig.NewAPIServer(t),
		rig.YAMLObject(t, "install: {context: ours, featureGates: {staticCapacity: true}}")
	r := installOn(t, server, "alibaba/0.2.4", withRRSA, alicloudExports(t), settings)
	config := rig.ParseObjects(t, rig.ReadFile(t, withRRSA))[0]
	_, values := installedController(server, "kube-system")
	assert.Equal(t, object{
		"clusterID": at(config, "cluster.id"), "clusterEndpoint": at(config, "cluster.endpoint"),
		"region": "cn-hangzhou",
	}, values["settings"])
	assert.Equal(t, object{
		"ALIBABA_CLOUD_ROLE_ARN": "acs:ram::1234567890123456:role/" +
			strings.Trim(r.Outputs()["controller_role_name"], `"`),
		"ALIBABA_CLOUD_OIDC_PROVIDER_ARN": at(config, "cluster.oidcProviderArn"),
		"ALIBABA_CLOUD_OIDC_TOKEN_FILE":   "/var/run/secrets/ack.alibabacloud.com/rrsa-tokens/token",
		"LOG_LEVEL":                       "info", "FEATURE_GATES": "StaticCapacity=true",
	}, envOf(values))
	assertGuarded(t, r, server, "The controller role was")
	require.NoError(t, r.Destroy(t.Context()))
	assert.Nil(t, server.Get(defaultPool))
	assert.Len(t, server.Get(crdsPath)["items"], 2, "as the manual says, the CRDs stay")

	// ACK keeps the cluster's ID in a ConfigMap.
	server.Create(configMaps,
		object{"metadata": object{"name": "ack-cluster-profile"}, "data": object{"clusterid": "another"}})
	rig.RequireErrorHas(t, r.Apply(t.Context()), "Helm is connected to another cluster")
	assert.Empty(t, helmRevisions(server))
	server.Delete(configMaps + "/ack-cluster-profile")

	installOn(t, server, "alibaba/0.2.4", withAccessKey, alicloudExports(t), settings)
	_, values = installedController(server, "kube-system")
	secret := func(key string) object {
		return object{"secretKeyRef": object{"name": "karpenter-access-key", "key": key}}
	}
	assert.Equal(t, object{
		"ALIBABA_CLOUD_ACCESS_KEY_ID": secret("id"), "ALIBABA_CLOUD_ACCESS_KEY_SECRET": secret("secret"),
		"LOG_LEVEL": "info", "FEATURE_GATES": "StaticCapacity=true",
	}, envOf(values))
}
