package test

import (
	"encoding/json"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	hcljson "github.com/hashicorp/hcl/v2/json"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/genhcl/genhcl/internal/testkit"

	"github.com/genhcl/genhcl/test/internal/rig"
)

const withRRSA, withAccessKey = "../examples/alibaba/basic.yaml", "../examples/alibaba/access-key.yaml"

// subscription is the subscription ID in the Azure examples.
const subscription = "01234567-89ab-cdef-0123-456789abcdef"

// ramCalls lists the API calls in pkg/clients of the Karpenter provider for Alibaba Cloud, at v0.2.4.
const ramCalls = `cs:DescribeClusterAttachScripts cs:DescribeClusterDetail cs:DescribeKubernetesVersionMetadata
	cs:GetClusterAddonInstance ecs:CreateLaunchTemplate ecs:DeleteInstances ecs:DeleteLaunchTemplate
	ecs:DescribeAvailableResource ecs:DescribeCapacityReservations ecs:DescribeImages ecs:DescribeInstanceTypes
	ecs:DescribeInstances ecs:DescribeLaunchTemplates ecs:DescribePrice ecs:DescribeSecurityGroups ecs:DescribeZones
	ecs:RunInstances ecs:TagResources ram:GetRole vpc:DescribeVSwitches`

func TestAlibabaJSONParsesAndContainsBothPolicies(t *testing.T) {
	for kind, file := range map[string]string{
		"root": "karpenter.tf.json", "fragment": "karpenter.tf.json",
		"module": "main.tf.json",
	} {
		dir := t.TempDir()
		runGenhcl(t, "-c", withRRSA, "-o", dir, "--kind", kind)
		content := rig.ReadFile(t, filepath.Join(dir, file))
		parsed, problems := hcljson.Parse(content, file)
		require.Empty(t, problems)
		blocks, _, problems := parsed.Body.PartialContent(&hcl.BodySchema{
			Blocks: []hcl.BlockHeaderSchema{{Type: "resource", LabelNames: []string{"type", "name"}}},
		})
		require.Empty(t, problems)
		assert.Len(t, blocks.Blocks, 11)

		resources, config := testkit.ParseResources(t, content), rig.ParseObjects(t, rig.ReadFile(t, withRRSA))[0]
		var policy testkit.Policy
		require.NoError(t,
			json.Unmarshal([]byte(resources["alicloud_ram_policy.karpenter_controller"].Text("policy_document")),
				&policy))
		var actions []string
		for _, grant := range policy.Grants(t) {
			assert.Equal(t, "*", grant.Resource)
			actions = append(actions, grant.Action)
		}
		assert.ElementsMatch(t, strings.Fields(ramCalls), actions)
		assert.Equal(t, "1", policy.Version)
		assert.JSONEq(t, string(rig.AsJSON(t, rig.YAMLObject(t, `{Version: "1",
			Statement: [{Effect: Allow, Action: "sts:AssumeRole", Principal: {Federated: [%q]},
			Condition: {StringEquals: {"oidc:aud": sts.aliyuncs.com, "oidc:iss": %q,
			"oidc:sub": "system:serviceaccount:kube-system:karpenter"}}}]}`,
			at(config, "cluster.oidcProviderArn"), at(config, "cluster.oidcIssuer")))),
			resources["alicloud_ram_role.karpenter_controller"].Text("assume_role_policy_document"))
	}
}

// unknownKeys returns the paths in values that upstream's values.yaml does not have. An empty map in that file accepts
// any key.
func unknownKeys(values, upstream object, path string) (paths []string) {
	for key, value := range values {
		inner, _ := value.(object)
		upstreamValue, listed := upstream[key]
		section, _ := upstreamValue.(object)
		if !listed {
			paths = append(paths, path+key)
		} else if len(section) > 0 {
			paths = append(paths, unknownKeys(inner, section, path+key+".")...)
		}
	}
	return paths
}

func TestAzureAndAlibabaChartsKnowEveryValueThatWeSet(t *testing.T) {
	everything := rig.YAMLObject(t, `install: {replicas: 3, logLevel: debug, resources: {requests: {cpu: 2}},
		image: {repository: example.com/a, tag: b},
		featureGates: {spotToSpotConsolidation: true, nodeRepair: true, reservedCapacity: false,
		staticCapacity: true}}`)
	own := map[string]object{
		"azure": rig.YAMLObject(t,
			"{controller: {managedIdentity: {clientId: %s}}, install: {featureGates: {nodeOverlay: true}}}",
			subscription),
	}
	for cloud, reference := range otherClouds {
		upstream := rig.ParseObjects(t, testkit.ReferenceFile(t, reference, "values.yaml"))[0]
		for _, example := range cloudExamples(t, cloud) {
			printed, _ := runGenhcl(t, "manifests", "--values", "-c", exampleWith(t, example, everything, own[cloud]))
			values := rig.ParseObjects(t, []byte(printed))[0]
			assert.Empty(t, unknownKeys(values, upstream, ""), example)
			assert.Equal(t, "example.com/a", at(values, "controller.image.repository"))
		}

		// genhcl warns about a key that the chart does not read, and about none of the keys in values.yaml.
		upstream["unheardOf"] = true
		_, warnings := runGenhcl(t, "validate", "-c",
			exampleWith(t, cloudExamples(t, cloud)[0], object{"install": object{"values": upstream}}))
		assert.Equal(t, 1, strings.Count(warnings, "ignores this key"), warnings)
		assert.Contains(t, warnings, "install.values.unheardOf: the chart of")
	}
}
