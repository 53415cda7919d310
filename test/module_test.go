//go:build e2e

package test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/genhcl/genhcl/infra/awsauth"
	"github.com/genhcl/genhcl/infra/eks"
	"github.com/genhcl/genhcl/infra/fargate"
	"github.com/genhcl/genhcl/infra/iam"
	"github.com/genhcl/genhcl/infra/instanceprofile"
	"github.com/genhcl/genhcl/infra/sqs"
	"github.com/genhcl/genhcl/internal/testkit"
	"github.com/genhcl/genhcl/tf"

	"github.com/genhcl/genhcl/test/internal/rig"
)

// callModule adds a module block for the module in a folder, and returns its address. "; " separates the inputs.
func callModule(r *rig.Root, name, folder, inputs string) string {
	rig.WriteFile(r.T, filepath.Join(r.Dir, name+".tf"),
		fmt.Appendf(nil, "module %q {\nsource = \"./%s\"\n%s\n}\noutput %[1]q { value = module.%[1]s }\n", name, folder,
			strings.ReplaceAll(inputs, "; ", "\n")))
	return "module." + name
}

// withoutDataSources removes the data sources, which a plan lists only when they are deferred until apply.
func withoutDataSources(resources testkit.Resources) testkit.Resources {
	for _, address := range resources.Addresses("data.") {
		delete(resources, address)
	}
	return resources
}

func TestAModulePlansTheSameAsARoot(t *testing.T) {
	t.Parallel()
	const region = "ap-northeast-1" // the same as the provider's region
	cloud := rig.NewAWS(t)
	names := []string{"a", "Prod_1", strings.Repeat("n", 35), strings.Repeat("Long-name_", 10)}
	for _, name := range names {
		cloud.CreateCluster(region, name)
	}
	const rest = `karpenter: {version: 1.14}, nodes: {windows: true}, `
	for _, program := range []string{"terraform", "tofu", rig.Oldest} {
		t.Run(program, func(t *testing.T) {
			t.Parallel()
			r := rig.NewRoot(t, program, cloud)
			pairs := map[string]string{} // module's address → address of the same config as a root
			add := func(folder, inputs, asRoot string) {
				n := len(pairs)
				pairs[callModule(r, fmt.Sprint("called", n), folder, inputs)] = putModule(r, fmt.Sprint("root", n),
					"json",
					loadParts(t, asRoot))
			}
			for format := range rig.FileNames {
				r.Genhcl(`{`+rest+`fargate: {}, tags: {A: a, B: a}}`, "--kind", "module", "--format", format, "-o",
					filepath.Join(r.Dir, format))
			}
			for i, name := range names {
				add([]string{"json", "hcl"}[i%2],
					fmt.Sprintf(`cluster_name = %q; region = %q; fargate_subnet_ids = ["subnet-0a"]`, name, region),
					fmt.Sprintf(`{%s cluster: {name: %s, region: %s}, fargate: {subnetIds: [subnet-0a]},
						tags: {A: a, B: a}}`, rest, name, region))
			}
			arn := "arn:aws:eks:" + region + ":" + rig.Account + ":cluster/a"
			provider := iamARN + "oidc-provider/oidc.example.com/id/GIVEN"
			add("hcl", fmt.Sprintf(`cluster_name = "a"; region = %q; fargate_subnet_ids = ["subnet-0a"]; `+
				`cluster_arn = %q; oidc_provider_arn = %q; `+
				`name = "base"; permissions_boundary = "%spolicy/B"; tags = { B = "$${HOME}", "é ü" = "" }`, region,
				arn, provider, iamARN),
				fmt.Sprintf(`{%s name: base, cluster: {arn: %q, oidcProviderArn: %q}, fargate: {subnetIds: [subnet-0a]},
					iam: {permissionsBoundary: "%spolicy/B"}, tags: {A: a, B: "${HOME}", "é ü": ""}}`, rest, arn,
					provider, iamARN))

			// When the OIDC provider's ARN is a required input, the module looks nothing up, so any region can be
			// planned.
			r.Genhcl(`{`+rest+`cluster: {oidcProviderArn: {expr: var.oidc_provider_arn}}}`, "--kind", "module", "-o",
				filepath.Join(r.Dir, "anywhere"))
			for _, c := range testkit.Partitions {
				provider := fmt.Sprintf("arn:%s:iam::%s:oidc-provider/oidc.example.com/id/A", c.Partition, rig.Account)
				if program == "terraform" {
					add("anywhere",
						fmt.Sprintf(`cluster_name = "a"; region = %q; oidc_provider_arn = %q`, c.Region, provider),
						fmt.Sprintf(`{%s cluster: {name: a, region: %s, oidcProviderArn: %q}}`, rest, c.Region,
							provider))
				}
			}

			// This cluster does not exist yet. Its name is known, but other inputs are unknown until apply.
			rig.WriteFile(t, filepath.Join(r.Dir, "new.tf"),
				fmt.Appendf(nil,
					`resource "terraform_data" "new" {
					input = { provider = %q, subnets = ["subnet-0a"], tags = { A = "b" } }
				}`, provider))
			later := callModule(r, "later", "json",
				`cluster_name = "absent"; region = "`+region+`"; `+
					`oidc_provider_arn = terraform_data.new.output.provider; `+
					`fargate_subnet_ids = terraform_data.new.output.subnets; tags = terraform_data.new.output.tags`)

			r.Initialize()
			plan := r.MustPlan()
			for called, asRoot := range pairs {
				requirePoliciesAreKnown(t, planned(plan, called))
				assert.Equal(t, withoutDataSources(planned(plan, asRoot)), withoutDataSources(planned(plan, called)),
					called)
			}
			assert.Equal(t, []string{later + ".data.aws_eks_cluster.karpenter_cluster"},
				rig.Addresses(plan, tfjson.Actions.Read))
			assert.NotEmpty(t, planned(plan, later)["aws_iam_policy.karpenter_controller_base"].Text("policy"))
			assert.Subset(t, plan.OutputChanges["called0"].After, map[string]any{
				"controller_role_name": planned(plan, "module.root0")["aws_iam_role.karpenter_controller"].Text("name"),
				"namespace":            "kube-system", "service_account": "karpenter",
			})
		})
	}
}

func TestAModuleRefusesWrongInputs(t *testing.T) {
	t.Parallel()
	cloud := rig.NewAWS(t)
	cloud.CreateCluster("ap-northeast-1", "prod")
	r := rig.NewRoot(t, "terraform", cloud)
	rig.WriteFile(t, filepath.Join(r.Dir, "provider.tf"), []byte(`provider "aws" { region = "ap-northeast-1" }`))
	r.Genhcl(`{karpenter: {version: 1.14}, fargate: {}}`, "--kind", "module", "-o", filepath.Join(r.Dir, "m"))
	callModule(r, "wrong", "m", `cluster_name = "`+strings.Repeat("n", 101)+`"; region = "Tokyo"; `+
		`cluster_arn = "prod"; oidc_provider_arn = "https://a.b/c"; `+
		`fargate_subnet_ids = ["sg-0a"]; name = "-a"; permissions_boundary = "Boundary"; tags = { A = "a&b" }`)
	r.Initialize()
	var messages []string
	for _, input := range []string{
		"cluster_name", "region", "cluster_arn", "oidc_provider_arn", "fargate_subnet_ids",
		"name", "permissions_boundary", "tags",
	} {
		messages = append(messages, "The input "+input+" must be")
	}
	r.RequirePlanFails(messages...)

	const prod = `cluster_name = "prod"; fargate_subnet_ids = ["subnet-0a"]; `
	callModule(r, "wrong", "m", prod+`region = "eu-west-1"`)
	callModule(r, "other", "m",
		prod+`region = "ap-northeast-1"; cluster_arn = "arn:aws:eks:ap-northeast-1:`+rig.Account+`:cluster/other"`)
	callModule(r, "foreign", "m",
		prod+`region = "ap-northeast-1"; cluster_arn = "arn:aws:eks:ap-northeast-1:111122223333:cluster/prod"`)
	require.NoError(t, r.Get(t.Context()))
	r.RequirePlanFails("provider must be for the cluster's region, eu-west-1.",
		"does not agree with its name and region", "but the cluster is in 111122223333")
}

func TestEachPartAppliesByItself(t *testing.T) {
	t.Parallel()
	cloud := rig.NewAWS(t)
	cloud.CreateCluster("ap-northeast-1", "prod")
	r := rig.NewRoot(t, "terraform", cloud)
	rig.WriteFile(t, filepath.Join(r.Dir, "provider.tf"), []byte(`provider "aws" { region = "ap-northeast-1" }`))
	scopeIn := func(region string) *eks.Scope {
		scope, err := eks.NewScope(eks.Config{
			Cluster:   eks.Cluster{Name: tf.Text("prod"), Region: tf.Text(region)},
			Karpenter: eks.Karpenter{Version: "1.14"},
		})
		require.NoError(t, err)
		return scope
	}
	alone := func(name string) func(tf.Component, error) {
		return func(part tf.Component, err error) {
			require.NoError(t, err)
			stack := &tf.Stack{Complete: true}
			stack.Include(part)
			putStack(r, name, "hcl", stack)
			callModule(r, name, name, "")
		}
	}
	scope := scopeIn("ap-northeast-1")
	alone("queue")(sqs.New(scope, sqs.Config{}))
	alone("role")(iam.NewController(scope, iam.ControllerConfig{},
		iam.Targets{NodeRoleARNs: tf.TextList(iamARN + "role/theirs")}))
	alone("nodes")(instanceprofile.New(scope, instanceprofile.Config{}))
	alone("fargate")(fargate.New(scope, fargate.Config{SubnetIDs: tf.TextList("subnet-0a")}))
	existingRole, err := iam.NewRole(scope, iam.RoleSpec{Purpose: "node"},
		iam.RoleConfig{ARN: tf.Text(iamARN + "role/theirs")})
	require.NoError(t, err)
	alone("access")(awsauth.New(scope, awsauth.Config{Access: awsauth.AccessEntry}, awsauth.Roles{Linux: existingRole}))
	// This part looks nothing up, so only the created queue can show that the provider is for another region.
	alone("astray")(sqs.New(scopeIn("eu-west-1"), sqs.Config{}))
	r.Initialize()

	err = r.Apply(t.Context())
	require.Error(t, err)
	assert.Equal(t, 1, strings.Count(err.Error(), "Error:"), err.Error())
	assert.Contains(t, strings.Join(strings.Fields(err.Error()), " "),
		"must be for the cluster's region and account, eu-west-1 and "+rig.Account)
	inventory := cloud.Inventory("ap-northeast-1", "prod")
	for kind, name := range map[string]string{
		"queues": "interruption", "rules": "spot", "roles": "controller",
		"policies": "controller-ec2", "instance profiles": "node", "Fargate profiles": "fargate",
	} {
		assert.Contains(t, inventory[kind], scope.Name(tf.String{}, name, 64).String())
	}
	_, admitted := cloud.Entries.Snapshot()
	assert.Equal(t, []string{iamARN + "role/theirs"}, admitted)
}
