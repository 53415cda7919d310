package test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	hcljson "github.com/hashicorp/hcl/v2/json"
	tfjson "github.com/hashicorp/terraform-json"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	"github.com/genhcl/genhcl/internal/testkit"
)

// The provider cannot be installed, so its docs stand in for its schema.
func alicloudDocs(t *testing.T) (docs map[string]struct{ Required, Optional, Exported []string }) {
	require.NoError(t, yaml.UnmarshalStrict(readFile(t, "testdata/alicloud.yaml"), &docs))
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
	schemas["provider"].Block.NestedBlocks = map[string]*tfjson.SchemaBlockType{"assume_role": {Block: schemas["provider.assume_role"].Block}}
	return &tfjson.ProviderSchema{ConfigSchema: schemas["provider"], ResourceSchemas: schemas}
}

func alicloudExports(t *testing.T) map[string][]string {
	exported := map[string][]string{}
	for name, page := range alicloudDocs(t) {
		exported[name] = page.Exported
	}
	return exported
}

const withRRSA, withAccessKey = "../examples/alibaba/basic.yaml", "../examples/alibaba/access-key.yaml"

// ramCalls are those in pkg/clients of the provider's v0.2.4.
const ramCalls = `cs:DescribeClusterAttachScripts cs:DescribeClusterDetail cs:DescribeKubernetesVersionMetadata cs:GetClusterAddonInstance
	ecs:CreateLaunchTemplate ecs:DeleteInstances ecs:DeleteLaunchTemplate ecs:DescribeAvailableResource ecs:DescribeCapacityReservations
	ecs:DescribeImages ecs:DescribeInstanceTypes ecs:DescribeInstances ecs:DescribeLaunchTemplates ecs:DescribePrice ecs:DescribeSecurityGroups
	ecs:DescribeZones ecs:RunInstances ecs:TagResources ram:GetRole vpc:DescribeVSwitches`

func TestAlibabasJSONParsesAndHoldsThePolicyAndTheTrust(t *testing.T) {
	for kind, file := range map[string]string{"root": "karpenter.tf.json", "fragment": "karpenter.tf.json", "module": "main.tf.json"} {
		dir := t.TempDir()
		runGenhcl(t, "-c", withRRSA, "-o", dir, "--kind", kind)
		content := readFile(t, filepath.Join(dir, file))
		parsed, problems := hcljson.Parse(content, file)
		require.Empty(t, problems)
		blocks, _, problems := parsed.Body.PartialContent(&hcl.BodySchema{Blocks: []hcl.BlockHeaderSchema{{Type: "resource", LabelNames: []string{"type", "name"}}}})
		require.Empty(t, problems)
		assert.Len(t, blocks.Blocks, 11)

		resources, given := testkit.ParseResources(t, content), parseObjects(t, readFile(t, withRRSA))[0]
		var policy testkit.Policy
		require.NoError(t, json.Unmarshal([]byte(resources["alicloud_ram_policy.karpenter_controller"].Text("policy_document")), &policy))
		var actions []string
		for _, grant := range policy.Grants(t) {
			assert.Equal(t, "*", grant.Resource)
			actions = append(actions, grant.Action)
		}
		assert.ElementsMatch(t, strings.Fields(ramCalls), actions)
		assert.Equal(t, "1", policy.Version)
		assert.JSONEq(t, string(asJSON(t, yamlObject(t, `{Version: "1", Statement: [{Effect: Allow, Action: "sts:AssumeRole", Principal: {Federated: [%q]},
			Condition: {StringEquals: {"oidc:aud": sts.aliyuncs.com, "oidc:iss": %q, "oidc:sub": "system:serviceaccount:kube-system:karpenter"}}}]}`,
			at(given, "cluster.oidcProviderArn"), at(given, "cluster.oidcIssuer")))),
			resources["alicloud_ram_role.karpenter_controller"].Text("assume_role_policy_document"))
	}
}

func TestAlibabasModuleAndFragmentPlanWhatARootDoes(t *testing.T) {
	t.Parallel()
	r, charts := newRoot(t, "terraform", nil).offline(), t.TempDir()
	require.NoError(t, os.CopyFS(charts, standIns(t, "alibaba/0.2.4")))
	local := object{"install": object{"chart": object{"path": filepath.Join(charts, "karpenter")}}}
	given, inputs := parseObjects(t, readFile(t, withRRSA))[0], object{"source": "./module"}
	for input, key := range map[string]string{
		"name": "name", "cluster_id": "cluster.id", "region": "cluster.region", "oidc_provider_arn": "cluster.oidcProviderArn", "oidc_issuer": "cluster.oidcIssuer",
		"cluster_endpoint": "cluster.endpoint", "subnet_ids": "nodes.subnetIds", "security_group_ids": "nodes.securityGroupIds",
	} {
		inputs[input] = at(given, key)
	}
	for folder, kind := range map[string]string{".": "root", "fragment": "fragment", "module": "module"} {
		var bare object
		if kind == "module" {
			bare = object{"name": nil, "cluster": nil, "nodes": nil}
		}
		runGenhcl(t, "-c", variant(t, withRRSA, local, bare, object{"install": object{"context": "ours"}}), "-o", filepath.Join(r.dir, folder), "--kind", kind, "--format", "hcl")
		r.standInForCloud(folder, alicloudExports(t))
	}
	writeFile(t, filepath.Join(r.env["HOME"], ".kube", "config"), fmt.Appendf(nil, `{apiVersion: v1, kind: Config,
		clusters: [{name: ours, cluster: {server: "https://127.0.0.1:%s"}}], contexts: [{name: ours, context: {cluster: ours}}]}`, freePorts(t, 1)[0]))
	writeFile(t, filepath.Join(r.dir, "calls.tf.json"), asJSON(t, object{"module": object{"module": inputs, "fragment": object{"source": "./fragment"}}}))
	r.init()
	plan := r.plan()
	want := asInARoot(planned(plan, ""))
	require.Len(t, want.Addresses("terraform_data.alicloud_"), 3)
	for _, child := range []string{"module.module", "module.fragment"} {
		got := asInARoot(planned(plan, child))
		if child == "module.module" { // whose tags are a variable
			for _, address := range got.Addresses("terraform_data.alicloud_") {
				delete(got[address]["input"].(object), "tags")
			}
		}
		assert.Equal(t, want, got, child)
	}
}

func TestAlibabaInstallsWithARoleOrAnAccessKey(t *testing.T) {
	t.Parallel()
	server, through := newAPIServer(t), yamlObject(t, "install: {context: ours, featureGates: {staticCapacity: true}}")
	r := installOn(t, server, "alibaba/0.2.4", withRRSA, alicloudExports(t), through)
	given := parseObjects(t, readFile(t, withRRSA))[0]
	_, values := server.controller("kube-system")
	assert.Equal(t, object{"clusterID": at(given, "cluster.id"), "clusterEndpoint": at(given, "cluster.endpoint"), "region": "cn-hangzhou"}, values["settings"])
	assert.Equal(t, object{
		"ALIBABA_CLOUD_ROLE_ARN":          "acs:ram::1234567890123456:role/" + strings.Trim(r.outputs()["controller_role_name"], `"`),
		"ALIBABA_CLOUD_OIDC_PROVIDER_ARN": at(given, "cluster.oidcProviderArn"),
		"ALIBABA_CLOUD_OIDC_TOKEN_FILE":   "/var/run/secrets/ack.alibabacloud.com/rrsa-tokens/token",
		"LOG_LEVEL":                       "info", "FEATURE_GATES": "StaticCapacity=true",
	}, envOf(values))
	assertGuarded(t, r, server, "The controller role was")
	require.NoError(t, r.Destroy(t.Context()))
	assert.Nil(t, server.get(defaultPool))
	assert.Len(t, server.get(crdsPath)["items"], 2, "as the manual says, the CRDs stay")

	// ACK keeps the cluster's ID in a ConfigMap.
	server.create(configMaps, object{"metadata": object{"name": "ack-cluster-profile"}, "data": object{"clusterid": "another"}})
	requireSays(t, r.Apply(t.Context()), "Helm is connected to another cluster")
	assert.Empty(t, server.releases())
	server.delete(configMaps + "/ack-cluster-profile")

	installOn(t, server, "alibaba/0.2.4", withAccessKey, alicloudExports(t), through)
	_, values = server.controller("kube-system")
	secret := func(key string) object {
		return object{"secretKeyRef": object{"name": "karpenter-access-key", "key": key}}
	}
	assert.Equal(t, object{
		"ALIBABA_CLOUD_ACCESS_KEY_ID": secret("id"), "ALIBABA_CLOUD_ACCESS_KEY_SECRET": secret("secret"), "LOG_LEVEL": "info", "FEATURE_GATES": "StaticCapacity=true",
	}, envOf(values))
}
