//go:build e2e

package test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/stretchr/testify/assert"

	"github.com/genhcl/genhcl/infra"
	"github.com/genhcl/genhcl/infra/fargate"
	"github.com/genhcl/genhcl/infra/iam"
	"github.com/genhcl/genhcl/infra/sqs"
	"github.com/genhcl/genhcl/internal/testkit"
	"github.com/genhcl/genhcl/tf"

	"github.com/genhcl/genhcl/test/internal/rig"
)

func TestEveryMinorMatchesUpstreamInARealPlan(t *testing.T) {
	t.Parallel()
	cloud := rig.NewAWS(t)
	minors := testkit.ReferenceMinors(t)
	cluster := testkit.Partitions[0]
	cluster.Name = strings.Repeat("Long-name_", 10)
	cloud.CreateCluster(cluster.Region, cluster.Name)

	r := rig.NewRoot(t, "terraform", cloud)
	modules := map[string]string{}
	for i, minor := range minors {
		// The account is looked up, so Terraform itself has to encode these policies.
		modules[minor] = putModule(r, "v"+strings.ReplaceAll(minor, ".", "_"), []string{"json", "hcl"}[i%2],
			newParts(t, infra.Config{
				Cluster:   infra.Cluster{Name: tf.Text(cluster.Name), Region: tf.Text(cluster.Region)},
				Karpenter: infra.Karpenter{Version: minor},
			}))
	}
	r.Initialize()
	plan := r.MustPlan()
	for minor, module := range modules {
		resources := planned(plan, module)
		requirePoliciesAreKnown(t, resources)
		testkit.AssertMatchesReference(t, minor, cluster, resources)
		for _, policy := range resources.Texts("aws_iam_policy.", "policy") {
			assert.LessOrEqual(t, len(policy), 6144, minor)
		}
	}
}

// genhcl computes derived names, the issuer, the account and ARNs without paths. When an input is an expression,
// Terraform must compute the same results.
func TestExpressionsPlanLikeText(t *testing.T) {
	t.Parallel()
	r := rig.NewRoot(t, "terraform", rig.NewAWS(t))
	const issuer = "oidc.example.com/id/ABC123"
	name := strings.Repeat("Long-name_", 10)
	configs := map[string]func(func(string) tf.String) infra.Config{
		"derived": func(value func(string) tf.String) infra.Config {
			return infra.Config{
				Cluster: infra.Cluster{
					ARN: value("arn:aws:eks:ap-northeast-1:" + rig.Account + ":cluster/" + name), Name: value(name),
					Region: value("ap-northeast-1"), OIDCIssuer: value("https://" + issuer), CreateOIDCProvider: true,
				},
				Fargate: &fargate.Config{SubnetIDs: tf.ListOf(value("subnet-0a"), tf.Text("subnet-0b"))},
			}
		},
		"given": func(value func(string) tf.String) infra.Config {
			return infra.Config{
				Name: value("base"),
				Cluster: infra.Cluster{
					Name: value("prod"), Region: value("ap-northeast-1"),
					OIDCProviderARN: value("arn:aws:iam::" + rig.Account + ":oidc-provider/" + issuer),
				},
				Queue: sqs.Config{ARN: value("arn:aws:sqs:ap-northeast-1:" + rig.Account + ":shared")},
				Nodes: infra.Nodes{Role: iam.RoleConfig{Name: value("Nodes"), Path: "/org/team/"}},
			}
		},
	}
	asExpression := func(text string) tf.String { return tf.Expr(fmt.Sprintf("trimspace(%q)", " "+text)) }
	for label, config := range configs {
		for variant, value := range map[string]func(string) tf.String{
			"text": tf.Text, "json": asExpression,
			"hcl": asExpression,
		} {
			c := config(value)
			c.Karpenter.Version = "1.14"
			putModule(r, label+"_"+variant, strings.Replace(variant, "text", "json", 1), newParts(t, c))
		}
	}
	r.Initialize()
	plan := r.MustPlan()
	for label := range configs {
		want := planned(plan, "module."+label+"_text")
		requirePoliciesAreKnown(t, want)
		for _, format := range []string{"json", "hcl"} {
			assert.Equal(t, want, planned(plan, "module."+label+"_"+format))
			assert.Equal(t, plan.OutputChanges[label+"_text"], plan.OutputChanges[label+"_"+format])
		}
	}
}

func TestTheClusterLookupWaitsForAnExpressionInItsNameOrARN(t *testing.T) {
	t.Parallel()
	const arn = "arn:aws:eks:us-west-2:" + rig.Account + ":cluster/prod"
	config := func(cluster string) string {
		return `{cluster: {region: us-west-2, ` + cluster +
			`}, karpenter: {version: 1.14}, fargate: {subnetIds: [subnet-0a]}}`
	}
	r := rig.NewRoot(t, "terraform", rig.NewAWS(t)) // there is no cluster to look up
	rig.WriteFile(t, filepath.Join(r.Dir, "cluster.tf"),
		[]byte(`resource "terraform_data" "cluster" { input = { name = "prod", arn = "`+arn+`" } }`))
	for _, cluster := range []string{
		`name: prod, arn: {expr: terraform_data.cluster.output.arn}`,
		`name: {expr: terraform_data.cluster.output.name}, arn: "` + arn + `"`,
	} {
		r.Generate(config(cluster), "json")
		r.InitOnce()
		assert.Contains(t, rig.Addresses(r.MustPlan(), tfjson.Actions.Read), "data.aws_eks_cluster.karpenter_cluster")
	}

	r.Generate(config(`name: staging, arn: {expr: terraform_data.cluster.input.arn},
		oidcIssuer: oidc.example.com/id/A`), "json")
	r.RequirePlanFails("does not agree with its name and region", "aws_eks_access_entry", "aws_eks_fargate_profile")
}
