package config_test

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/genhcl/genhcl/tf"
)

// moduleSource returns a module's HCL on one line, with single spaces.
func moduleSource(t *testing.T, version, rest string) string {
	t.Helper()
	var source bytes.Buffer
	require.NoError(t, awsModule(t, version, rest).Stack().WriteHCL(&source))
	return strings.Join(strings.Fields(source.String()), " ")
}

func TestAVariableOfItsFieldsTypeNeedsNoConversion(t *testing.T) {
	source := moduleSource(t, "1.14.1", `install: {replicas: {expr: var.pods}, logLevel: {expr: var.level}},
		nodePools: {x: {weight: {expr: var.weight}, limits: {expr: var.limits}, disruption: {budgets: {expr: var.b}},
			template: {spec: {requirements: [{key: a, operator: In, values: {expr: var.values}}]}}},
			w: {limits: {expr: var.most}}},
		terraform: {kind: module,
			variables: {pods: {default: null}, most: {default: null}, weight: {type: string},
				b: {type: "list(object({ nodes = optional(string), reasons = optional(list(string)),
					schedule = optional(string), duration = optional(string) }))"}}}`)
	for _, want := range []string{
		"replicas = coalesce(var.pods, 2)", "logLevel = var.level", "limits = var.limits", "values = var.values",
		"[for item in var.b : { for key, value in item : key => value if value != null }]",
		"item.nodes == null ? true", "weight = tonumber(var.weight)",
		`limits = (var.most == null) ? { cpu = "1000" } : var.most`,
	} {
		assert.Contains(t, source, want)
	}
	assert.NotContains(t, source, "tostring(")
}

func TestAGateThatIsAnExpressionMustBeOnIfAnObjectNeedsIt(t *testing.T) {
	const gates = `install: {featureGates: {staticCapacity: {expr: var.static},
		reservedCapacity: {expr: var.reserved}}}`
	source := moduleSource(t, "1.14.1", gates+`, nodePools: {x: {replicas: 1}},
		nodeClasses: {x: {capacityReservationSelectorTerms: [{id: {expr: var.id}}]}}, terraform: {kind: module}`)
	assert.Contains(t, source, "precondition { condition = var.static error_message")
	assert.Contains(t, source, "precondition { condition = var.reserved error_message")
	source = moduleSource(t, "1.14.1", gates+`, nodePools: {x: {}}, terraform: {kind: module}`)
	assert.NotContains(t, source, "Karpenter would ignore")
	source = moduleSource(t, "1.14.1", `install: {featureGates: {staticCapacity: {expr: "true"}}},
		nodePools: {x: {replicas: 1}}, terraform: {kind: module}`)
	assert.NotContains(t, source, "Karpenter would ignore", "Terraform refuses a condition that refers to nothing")
}

func TestASectionIsLeftOutIfAllItsVariablesAreNull(t *testing.T) {
	for version, key := range map[string]string{"1.14.1": "kubelet", "0.37.8": "kubelet", "0.31.5": "Configuration"} {
		source := moduleSource(t, version, `install: {}, nodePools: {x: {}},
			nodeClasses: {x: {kubelet: {maxPods: {expr: var.pods}}}},
			terraform: {kind: module, variables: {pods: {default: null}}}`)
		assert.Contains(t, source, key+" = (var.pods == null) ? null : { maxPods = var.pods }", version)
	}
}

func TestAnUndeclaredVariableGetsItsFieldsValidation(t *testing.T) {
	source := moduleSource(t, "1.14.1", `install: {image: {tag: {expr: var.tag}}},
		nodePools: {x: {limits: {expr: var.limits}}}, terraform: {kind: module}`)
	assert.Contains(t, source, `condition = var.tag == "" || can(regex(`)
	assert.Contains(t, source, "In the input limits, each value must be a quantity")
}

func TestTheReadmeIsForTheModulesCaller(t *testing.T) {
	files, err := awsModule(t, "1.14.1", `install: {}, nodes: {subnetIds: {expr: var.subnets}},
		nodeClasses: {big: {blockDeviceMappings: [{deviceName: /dev/xvda, ebs: {volumeSize: {expr: var.size}}}]}},
		nodePools: {big: {limits: {expr: var.limits}, disruption: {budgets: {expr: var.budgets}}}},
		terraform: {kind: module}`).Stack().ModuleHCL()
	require.NoError(t, err)
	readme := string(files[slices.IndexFunc(files, func(f tf.File) bool { return f.Name == "README.md" })].Content)
	for _, want := range []string{
		"- Pool `big`\n  - class: big\n", "architecture is amd64", "disk: from the input `size`",
		`provider "helm" {`, "An IAM OIDC provider", "The size of a disk of each node of the class `big`.",
		"instance category is c, m or r; instance generation is above 2", "- `{}` means no limit\n",
		"disruption: Karpenter consolidates empty and underused nodes at once, and replaces a node after 30 days",
		"| `budgets` | `list(object)` |", "Its shape is `list(object({ nodes = optional(string),",
		"budgets = [\n", "each key: a resource such as cpu", "<details>",
	} {
		assert.Contains(t, readme, want)
	}
	assert.Equal(t, 1, strings.Count(readme, "- schedule: "))
	for name, replaces := range map[string]string{
		"size": "replaces nodes", "tags": "keeps nodes", "subnets": "may replace nodes", "limits": "keeps nodes",
		"budgets": "keeps nodes", "permissions_boundary": "keeps nodes", "cluster_name": "may cut nodes off",
	} {
		assert.Regexp(t, "(?m)^\\| `"+name+"` .* \\| "+replaces+" \\|$", readme)
	}
}

func TestTheReadmeSaysWhenKarpenterRemovesAPoolsNodes(t *testing.T) {
	for _, version := range []string{"0.31.5", "0.37.8", "1.14.1"} {
		files, err := awsModule(t, version, `install: {}, terraform: {kind: module}, nodePools: {usual: {}, calm: {
			disruption: {consolidationPolicy: WhenEmpty, consolidateAfter: 5m},
			template: {spec: {expireAfter: Never}}}}`).Stack().ModuleHCL()
		require.NoError(t, err)
		readme := files[slices.IndexFunc(files, func(f tf.File) bool { return f.Name == "README.md" })].Content
		assert.Contains(t, string(readme), "nodes at once, and replaces a node after 30 days\n", version)
		assert.Regexp(t, "removes empty nodes after (5m|300 seconds), and replaces no node for its age", string(readme))
	}
}
