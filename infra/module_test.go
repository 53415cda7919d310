package infra_test

import (
	"bytes"
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/genhcl/genhcl/infra"
	"github.com/genhcl/genhcl/infra/awsauth"
	"github.com/genhcl/genhcl/infra/eks"
	"github.com/genhcl/genhcl/infra/fargate"
	"github.com/genhcl/genhcl/infra/iam"
	"github.com/genhcl/genhcl/infra/instanceprofile"
	"github.com/genhcl/genhcl/internal/testkit"
	"github.com/genhcl/genhcl/release"
	"github.com/genhcl/genhcl/tf"
)

// variablesOf returns the names of a module's variables, with ! after each required one. It also checks that the module
// uses every variable.
func variablesOf(t *testing.T, config infra.Config, own ...tf.Variable) string {
	config.Karpenter.Version = "1.14"
	module, err := infra.NewModule(config, own...)
	require.NoError(t, err)
	files, err := module.Module().ModuleJSON()
	require.NoError(t, err)
	var file struct {
		Variable map[string]map[string]json.RawMessage
	}
	require.NoError(t, json.Unmarshal(files[1].Content, &file))
	names := slices.Sorted(maps.Keys(file.Variable))
	for i, name := range names {
		assert.Regexp(t, `\bvar\.`+name+`\b`, string(files[0].Content))
		if _, optional := file.Variable[name]["default"]; !optional {
			names[i] += "!"
		}
	}
	return strings.Join(names, " ")
}

func TestWhatTheConfigLeavesOutIsAVariable(t *testing.T) {
	boundary := tf.Text("arn:aws:iam::111122223333:policy/a")
	existing := iam.RoleConfig{ARN: tf.Text("arn:aws:iam::111122223333:role/a")}
	for want, config := range map[string]infra.Config{
		"cluster_arn cluster_name! name oidc_provider_arn permissions_boundary region! tags": {},
		"cluster_arn cluster_name! fargate_subnet_ids! name oidc_provider_arn permissions_boundary region! tags": {
			Fargate: &fargate.Config{},
		},
		"cluster_arn cluster_name! name permissions_boundary tags": {
			Cluster:    infra.Cluster{Region: tf.Text("eu-west-1")},
			Controller: iam.ControllerConfig{Identity: iam.PodIdentity},
		},
		"name permissions_boundary tags": everyPart(prod, "1.14"),
		"cluster_arn region! tags": {
			Name: tf.Text("a"), Cluster: infra.Cluster{Name: tf.Text("b")},
			Controller: iam.ControllerConfig{Role: existing},
			Nodes:      infra.Nodes{Role: iam.RoleConfig{PermissionsBoundary: boundary}},
		},
	} {
		assert.Equal(t, want, variablesOf(t, config))
	}

	fargateConfig := &fargate.Config{}
	variablesOf(t, infra.Config{Fargate: fargateConfig})
	assert.Zero(t, *fargateConfig, "the caller's config is not changed")
}

func TestAnInputThatAnExpressionNeedsIsRequired(t *testing.T) {
	provider := tf.Variable{Name: "oidc_provider_arn"}
	name, cluster := tf.Variable{Name: "name"}, tf.Variable{Name: "cluster_name"}
	tags, subnets := tf.Variable{Name: "tags"}, tf.Variable{Name: "fargate_subnet_ids"}
	config := infra.Config{
		Cluster: infra.Cluster{OIDCProviderARN: provider.Ref()}, Tags: tags.Ref().AsMap(),
		Fargate: &fargate.Config{SubnetIDs: subnets.Ref().AsList()},
	}
	config.Queue.Name, config.Nodes.Role.Name = name.Ref(), cluster.Ref()
	assert.Equal(t,
		"cluster_arn cluster_name! fargate_subnet_ids! name! oidc_provider_arn! permissions_boundary region! tags",
		variablesOf(t, config, provider, name, cluster, tags, subnets))
}

func TestAnInputThatIsAlsoUsedElsewhereStaysWired(t *testing.T) {
	boundary := tf.Variable{Name: "permissions_boundary"}
	name, tags := tf.Variable{Name: "name"}, tf.Variable{Name: "tags"}
	config := infra.Config{Karpenter: infra.Karpenter{Version: "1.14"}}
	config.Queue.Name = name.Ref()
	config.Controller.Role.PermissionsBoundary, config.Controller.Role.Tags = boundary.Ref(), tags.Ref().AsMap()
	module, err := infra.NewModule(config, name, boundary, tags)
	require.NoError(t, err)
	node := module.Nodes.Role
	assert.Contains(t, node.Name.References(), "var.name")
	assert.Equal(t, []string{"var.permissions_boundary"}, node.PermissionsBoundary.References())
	assert.Equal(t, []string{"var.tags"}, node.Tags.Expression().References())
}

func TestAModuleCannotReferToALocalOutsideIt(t *testing.T) {
	config := infra.Config{Karpenter: infra.Karpenter{Version: "1.14"}, Name: tf.Expr("local.name")}
	module, err := infra.NewModule(config)
	require.NoError(t, err)
	_, err = module.Module().ModuleHCL()
	assert.ErrorContains(t, err, "refers to local.name, which is not in the stack")
}

func TestEveryReleaseFitsInAModule(t *testing.T) {
	for _, minor := range release.Minors() {
		for _, form := range []iam.PolicyForm{iam.Managed, iam.Inline} {
			_, err := infra.NewModule(infra.Config{
				Karpenter:  infra.Karpenter{Version: minor},
				Controller: iam.ControllerConfig{Policy: form},
			})
			assert.NoError(t, err, minor)
		}
	}
}

// everyResource returns a config that makes every kind of resource and local value.
func everyResource(prefix, alias string) infra.Config {
	config := everyPart(prod, "1.14")
	config.Prefix, config.Name, config.Provider = prefix, tf.Text("prod-"+prefix), eks.ProviderConfig{Alias: alias}
	config.Cluster = infra.Cluster{Name: tf.Expr("var.name"), Region: tf.Expr("var.region"), CreateOIDCProvider: true}
	config.Nodes = infra.Nodes{
		Access: awsauth.AccessEntry, ApplyAWSAuth: new(true),
		Windows: &instanceprofile.WindowsConfig{}, CreateSpotRole: true,
	}
	if prefix == "second" {
		config.Nodes.CreateSpotRole = false // an account can have only one spot role
		config.Fargate, config.Controller = nil, iam.ControllerConfig{Identity: iam.PodIdentity, Policy: iam.Inline}
	}
	return config
}

func TestThePrefixAndTheAliasReachEveryResource(t *testing.T) {
	for _, prefix := range []string{"first", "second"} {
		parts, err := infra.New(everyResource(prefix, "west"))
		require.NoError(t, err)
		var out bytes.Buffer
		require.NoError(t, parts.Fragment().WriteJSON(&out))
		assert.NotContains(t, out.String(), "karpenter_")
		for address, attributes := range testkit.ParseResources(t, out.Bytes()) {
			if !strings.HasPrefix(address, "terraform_data.genhcl_prefix_") { // the prefix guard has a fixed label
				assert.Contains(t, address, "."+prefix+"_")
			}
			isAWS := !strings.HasPrefix(address, "terraform_data.")
			assert.Equal(t, isAWS, attributes.Text("provider") == "aws.west", address)
		}
		var file map[string]map[string]json.RawMessage
		require.NoError(t, json.Unmarshal(out.Bytes(), &file))
		assert.Equal(t, []string{"data", "locals", "output", "resource"}, slices.Sorted(maps.Keys(file)))
		for name := range file["output"] {
			assert.Regexp(t, "^"+prefix+"_", name)
		}
	}
}

func TestTwoClustersInOneStackNeedTwoPrefixes(t *testing.T) {
	write := func(configs ...infra.Config) error {
		stack := tf.NewStack()
		for i, config := range configs {
			parts, err := infra.New(config)
			require.NoError(t, err)
			stack.Include(parts, parts)
			if i == 0 {
				stack.Provider(parts.Scope.Provider())
			}
		}
		return stack.WriteJSON(&bytes.Buffer{})
	}
	require.NoError(t, write(everyResource("first", "a"), everyResource("second", "a")))
	require.ErrorContains(t, write(everyResource("", ""), everyResource("", "")),
		"aws_iam_role.karpenter_node is declared twice")
	assert.ErrorContains(t, write(everyResource("first", "a"), everyResource("second", "b")),
		"refers to provider.aws.b, which is not in the stack")
}

func TestConcurrentUseOfOneConfig(t *testing.T) {
	config := everyResource("first", "")
	config.Tags = tf.TextMap(map[string]string{"Team": "a"})
	config.Nodes.Role.PolicyARNs = []tf.String{
		tf.Text("arn:aws:iam::aws:policy/AmazonEKS_CNI_Policy"),
		tf.Text("arn:aws:iam::aws:policy/B"),
	}
	shared, err := infra.New(config)
	require.NoError(t, err)
	outputs := make([]bytes.Buffer, 16)
	var all sync.WaitGroup
	for i := range outputs {
		all.Go(func() {
			own, err := infra.New(config)
			_, moduleErr := infra.NewModule(config)
			if assert.NoError(t, err) && assert.NoError(t, moduleErr) {
				assert.NoError(t, own.Root().WriteJSON(&outputs[i]))
				assert.NoError(t, shared.Root().WriteHCL(&outputs[i]))
			}
		})
	}
	all.Wait()
	for i := range outputs {
		assert.Equal(t, outputs[0].String(), outputs[i].String())
	}
}
