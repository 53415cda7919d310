//go:build e2e

package test

import (
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-exec/tfexec"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/genhcl/genhcl/internal/karpenter/guard"
	"github.com/genhcl/genhcl/internal/testkit"
	"github.com/genhcl/genhcl/tf"

	"github.com/genhcl/genhcl/test/internal/rig"
)

// depends_on lists groups, and leaves out what is implied. These tests ask Terraform whether every ordering holds.

var (
	everyProgram = []string{"terraform", "tofu", rig.Oldest}
	graphEdge    = regexp.MustCompile(`"\[root\] ([^" ]+)[^"]*" -> "\[root\] ([^" ]+)`)
)

// waitsFor returns everything that terraform graph has a path to from an address.
func waitsFor(graph, address string) []string {
	edges, found := graphEdge.FindAllStringSubmatch(graph, -1), map[string]bool{}
	for queue := []string{address}; len(queue) > 0; queue = queue[1:] {
		for _, edge := range edges {
			if edge[1] == queue[0] && !found[edge[2]] {
				found[edge[2]], queue = true, append(queue, edge[2])
			}
		}
	}
	return slices.Collect(maps.Keys(found))
}

func TestTerraformsGraphHasEveryOrdering(t *testing.T) {
	t.Parallel()
	const cloudOnly = `cluster: {name: prod, region: eu-west-1, createOidcProvider: true}
karpenter: {version: 1.0.10, upgradeFrom: 0.37.8}
fargate: {subnetIds: [subnet-0123456789abcdef0]}
nodes:
  role: {policyArns: ["arn:aws:iam::111122223333:policy/Own"]}
  createSpotRole: true
  windows: {}
  roles: {gpu: {}}
`
	cloud := rig.NewAWS(t)
	for i, program := range everyProgram {
		t.Run(program, func(t *testing.T) {
			t.Parallel()
			r := rig.NewRoot(t, program, cloud)
			r.Generate(cloudOnly, "json")
			all := testkit.ParseResources(t, rig.ReadFile(t, filepath.Join(r.Dir, "karpenter.tf.json")))
			aws := all.Addresses("aws_")
			graphOf := func(config, format string) string {
				r.Generate(config, format)
				r.Initialize()
				graph, err := r.Graph(t.Context(), tfexec.GraphType("plan"))
				require.NoError(t, err)
				return graph
			}
			const drain, names = "terraform_data.karpenter_drain", "terraform_data.karpenter_names"
			records := []string{names, "terraform_data.karpenter_applied", "terraform_data.karpenter_node_roles_count"}
			formats := []string{"hcl", "json"}
			assert.Subset(t, waitsFor(graphOf(cloudOnly, formats[1-i%2]), drain), slices.Concat(aws, records))

			graph := graphOf(cloudOnly+"install: {}\nnodePools: {default: {}}\n", formats[i%2])
			earlier := slices.Concat(aws, records, []string{"terraform_data.karpenter_guard"})
			for _, release := range []string{"crds", "controller", "drain", "nodes"} {
				assert.Subset(t, waitsFor(graph, "helm_release.karpenter_"+release), earlier, release)
				earlier = append(earlier, "helm_release.karpenter_"+release)
			}
			assert.Contains(t, waitsFor(graph, "helm_release.karpenter_nodes"), drain)
			assert.Subset(t, waitsFor(graph, drain),
				[]string{"helm_release.karpenter_controller", "terraform_data.karpenter_release"})
			assert.Contains(t, waitsFor(graph, "aws_iam_policy.karpenter_controller_ec2"),
				"aws_iam_role_policy_attachment.karpenter_controller_upgrade")
			assert.NotContains(t, waitsFor(graph, "helm_release.karpenter_crds"), drain)
		})
	}
}

// chain returns a stack in which "last" waits for "first" through resources that never change. A new version replaces
// both. Each logs what happens to it, and the one that must go earlier is slow.
func chain(version string, withConditions bool) *tf.Stack {
	logged := func(label, onCreate, onDestroy string) *tf.Trigger {
		shell := tf.TextList("sh", "-c")
		return &tf.Trigger{TriggersReplace: tf.Text(version), Meta: tf.Meta{Label: label, Provisioners: []tf.LocalExec{
			{Interpreter: shell, Command: tf.Text(onCreate + "echo +" + label + " >> log")},
			{Interpreter: shell, Command: tf.Text(onDestroy + "echo -" + label + " >> log"), OnDestroy: true},
		}}}
	}
	first, last := logged("first", "sleep 1; ", ""), logged("last", "", "sleep 1; ")
	listing := &tf.Trigger{Meta: tf.Meta{Label: "listing", DependsOn: []tf.Resource{first}}}
	triggered := &tf.Trigger{Meta: tf.Meta{Label: "triggered"}}
	triggered.Lifecycle.ReplaceTriggeredBy = []tf.String{tf.Ref(listing, "id")}
	referring := &tf.Trigger{
		Meta:  tf.Meta{Label: "referring", ForEach: tf.Object{}.With("key", tf.Text(""))},
		Input: tf.Local("id", tf.Ref(triggered, "id")),
	}
	all := guard.List{first, listing, triggered, referring}
	last.After = []tf.Component{tf.Group{Name: "all", Members: []tf.Component{all}}}
	if withConditions {
		last.After = []tf.Component{all}
		for _, r := range []*tf.Trigger{listing, triggered, referring} {
			r.Lifecycle.Postconditions = []tf.Condition{{Test: tf.Expr(`self.id != ""`), Message: tf.Text("No ID.")}}
		}
	}
	stack := tf.NewStack()
	stack.Include(all)
	stack.Add(last)
	return stack
}

// terraform graph cannot show this: the oldest Terraform loses paths when it builds the graph of an update.
func TestAnImpliedOrderingHoldsOnCreateUpdateAndDestroy(t *testing.T) {
	t.Parallel()
	for _, program := range everyProgram {
		for listed, withConditions := range map[string]bool{"local.all": false, "terraform_data.referring": true} {
			t.Run(program+"/"+listed, func(t *testing.T) {
				t.Parallel()
				r := rig.NewRoot(t, program, nil)
				for _, version := range []string{"1", "2"} {
					putStack(r, ".", "hcl", chain(version, withConditions))
					require.Contains(t, string(rig.ReadFile(t, filepath.Join(r.Dir, "main.tf"))),
						"depends_on = ["+listed+"]")
					r.MustApply()
				}
				require.NoError(t, r.Destroy(t.Context()))
				assert.Equal(t, strings.Fields("+first +last -last -first +first +last -last -first"),
					strings.Fields(string(rig.ReadFile(t, filepath.Join(r.Dir, "log")))))
			})
		}
	}
}
