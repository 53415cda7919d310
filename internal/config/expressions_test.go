package config_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	kubeyaml "sigs.k8s.io/yaml"

	"github.com/genhcl/genhcl/infra/alibaba"
	"github.com/genhcl/genhcl/infra/azure"
	"github.com/genhcl/genhcl/infra/chart"
	"github.com/genhcl/genhcl/infra/impact"
	"github.com/genhcl/genhcl/infra/nodeclass"
	"github.com/genhcl/genhcl/infra/nodeoverlay"
	"github.com/genhcl/genhcl/infra/nodepool"
	"github.com/genhcl/genhcl/internal/cloud"
	"github.com/genhcl/genhcl/internal/karpenter/nodes"
	"github.com/genhcl/genhcl/internal/terraform/fields"
	"github.com/genhcl/genhcl/internal/terraform/values"
	"github.com/genhcl/genhcl/tf"
)

// plainPaths returns the path of every plain scalar and list in a type, with [0] for an item.
func plainPaths(t reflect.Type, path []string) (paths [][]string) {
	switch {
	case !fields.IsPlain(t):
		return nil
	case t.Kind() == reflect.Struct:
		for key, f := range fields.Keys(t) {
			paths = append(paths, plainPaths(f.Type, append(slices.Clip(path), key))...)
		}
		return paths
	case t.Kind() == reflect.Slice:
		paths = plainPaths(t.Elem(), append(slices.Clip(path), "[0]"))
	}
	return append(paths, path)
}

// neighbours has the other keys that a field needs, by the key of the list or the section that it is in, or by its own.
var neighbours = map[string]string{
	"taints": "{key: a, effect: NoSchedule}", "startupTaints": "{key: a, effect: NoSchedule}",
	"requirements": "{key: node.kubernetes.io/instance-type, operator: In, values: {expr: var.types}}",
	"budgets":      "{schedule: '@daily', duration: 1h}",
	"blockDeviceMappings": `{deviceName: /dev/xvda,
		ebs: {volumeSize: 100Gi, volumeType: io2, iops: 4000, snapshotID: snap-0a}}`,
	"networkInterfaces": "{networkCardIndex: 0, deviceIndex: 0, interfaceType: interface}",
	"dataDisks":         "{category: cloud_essd, size: 40}", "imageSelectorTerms": "{id: m-a}",
	"vSwitchSelectorTerms": "{id: vsw-a}", "securityGroupSelectorTerms": "{id: sg-a}",
	"amiFamily": "{amiSelectorTerms: [{id: ami-0a}]}", "throughput": "{volumeType: gp3}",
	"nodeOverlays": "{x: {requirements: [], priceAdjustment: '-10%'}}",
}

func mapping(t *testing.T, source string) map[string]any {
	parsed := map[string]any{}
	require.NoError(t, kubeyaml.Unmarshal([]byte(source), &parsed))
	return parsed
}

// withExpression returns parent with {expr: var.x} at a path. key is the nearest key above it.
func withExpression(t *testing.T, parent any, key string, path []string) any {
	switch {
	case len(path) == 0:
		return map[string]any{"expr": "var.x"}
	case path[0] == "[0]":
		return []any{withExpression(t, nil, key, path[1:])}
	}
	section, _ := parent.(map[string]any)
	if section == nil {
		section = mapping(t, neighbours[key]+"\n")
	}
	if path[0] == "amiFamily" || path[0] == "throughput" {
		maps.Copy(section, mapping(t, neighbours[path[0]]))
	}
	section[path[0]] = withExpression(t, section[path[0]], path[0], path[1:])
	return section
}

// refused lists every field that takes no expression, with words from its error.
var refused = map[string]string{
	"install.enabled": "because", "install.crds": "because", "install.pools": "because",
	"install.providerAlias": "because", "install.dependsOn": "because", "nodeClasses.x.nodeRole": "because",
	"nodePools.x.template.spec.nodeClassRef": "because",
	// These can have only one value in the cloud or the release.
	"install.featureGates.drift": "", "azure install.featureGates.capacityBuffer": "cannot turn on",
	"azure install.featureGates.podDeletionCostManagement":   "cannot turn on",
	"alibaba install.featureGates.capacityBuffer":            "cannot turn on",
	"alibaba install.featureGates.podDeletionCostManagement": "cannot turn on",
	"alibaba install.featureGates.nodeOverlay":               "cannot turn on",
	"alibaba nodeClasses.x.systemDisk.encrypted":             "would not be encrypted",
	"alibaba nodeClasses.x.dataDisks[0].encrypted":           "would not be encrypted",
}

func TestEveryPlainFieldTakesAnExpression(t *testing.T) {
	type sections = map[string]reflect.Type
	overlay := reflect.TypeFor[nodeoverlay.Spec]()
	for key, c := range map[string]struct {
		base     string
		sections sections
	}{
		"aws": {
			"{karpenter: {version: 1.15.0}}",
			sections{"nodeClasses": reflect.TypeFor[nodeclass.Spec](), "nodeOverlays": overlay},
		},
		"azure": {
			"{karpenter: {version: 1.14.1}, cluster: {network: {cni: none}}}",
			sections{"nodeClasses": reflect.TypeFor[azure.NodeClass](), "nodeOverlays": overlay},
		},
		"alibaba": {
			"{karpenter: {version: 0.2.4}, allow: [ignored-on-alibaba, ignored-install-key]}",
			sections{"nodeClasses": reflect.TypeFor[alibaba.NodeClass]()},
		},
	} {
		c.sections["nodePools"] = reflect.TypeFor[nodepool.Spec]()
		c.sections["install"] = reflect.TypeFor[chart.Config]()
		for section, spec := range c.sections {
			start := []string{section, "x"}
			if section == "install" {
				start = start[:1]
			}
			for _, path := range plainPaths(spec, start) {
				t.Run(key+" "+fields.Key(path), func(t *testing.T) {
					config := mapping(t, c.base)
					maps.Copy(config, mapping(t, `{install: {}, nodePools: {x: {}}, cloud: `+key+
						`, terraform: {kind: module, variables: {x: {}}}}`))
					source, err := json.Marshal(withExpression(t, config, "", path))
					require.NoError(t, err)
					checkExpression(t, key, path, source)
				})
			}
		}
	}
}

func checkExpression(t *testing.T, cloudKey string, path []string, source []byte) {
	built, err := load("f", source)
	for start, words := range refused {
		if strings.HasPrefix(fields.Key(path), strings.TrimPrefix(start, cloudKey+" ")) {
			require.ErrorContains(t, err, words)
			return
		}
	}
	require.NoError(t, err)
	assert.Empty(t, built.Warnings)
	files, err := built.Stack().ModuleHCL()
	require.NoError(t, err)
	var main string
	for _, file := range files {
		if file.Name == "main.tf" {
			main = string(file.Content)
		}
	}
	assert.Contains(t, main, "var.x")
	if path[0] == "install" {
		return
	}

	var found []string
	for _, object := range built.Objects() {
		for at, expression := range values.Expressions(object) {
			if slices.Contains(expression.References(), "var.x") {
				found = append(found, nodes.ConfigKey(object)+" "+fields.Key(at))
			}
		}
	}
	assert.Equal(t, []string{path[0] + " spec." + fields.Key(path[2:])}, found)
}

func awsModule(t *testing.T, version, rest string) loaded {
	t.Helper()
	built, err := load("f", fmt.Appendf(nil, "{karpenter: {version: %s}, %s}", version, rest))
	require.NoError(t, err)
	return built
}

func TestAnExpressionMovesWithItsFieldInAnOlderAPI(t *testing.T) {
	const rest = `terraform: {kind: module}, nodePools: {x: {weight: {expr: var.weight},
		template: {spec: {taints: {expr: var.taints}}}%s}},
		nodeClasses: {x: {amiFamily: AL2, amiSelectorTerms: [{id: ami-0a}], kubelet: {maxPods: {expr: var.pods}}}}`
	for version, want := range map[string][]string{
		"0.37.8": {"spec.template.spec.kubelet.maxPods", "spec.template.spec.taints", "spec.weight"},
		"0.31.5": {"spec.kubeletConfiguration.maxPods", "spec.taints", "spec.weight"},
	} {
		pool := awsModule(t, version, fmt.Sprintf(rest, "")).Objects()[1]
		var found []string
		for path := range values.Expressions(pool) {
			found = append(found, fields.Key(path))
		}
		assert.ElementsMatch(t, want, found, version)
	}
}

func TestImpactSeesAChangedDefault(t *testing.T) {
	build := func(size, weight string) *cloud.Cluster {
		return awsModule(t, "1.14.1", `nodePools: {x: {weight: {expr: var.weight}}},
			nodeClasses: {x: {blockDeviceMappings: [{deviceName: /dev/xvda, ebs: {volumeSize: {expr: var.size}}}]}},
			terraform: {kind: module,
				variables: {size: {default: `+size+`}, weight: {default: `+weight+`}}}`).Cluster.Cluster
	}
	certain := func(next *cloud.Cluster) []impact.Reason {
		reasons := cloud.Impact(build("50Gi", "1"), next).Pools[0].Reasons
		return slices.DeleteFunc(reasons, func(r impact.Reason) bool { return r.SameExpression })
	}
	assert.Empty(t, certain(build("50Gi", "2")), "a weight replaces no node")
	reasons := certain(build("80Gi", "1"))
	require.Len(t, reasons, 1)
	assert.Equal(t, impact.MayReplace, reasons[0].Effect)
	assert.Contains(t, reasons[0].Message, `uses var.size, whose default changes from "50Gi" to "80Gi"`)
}

func TestImpactKnowsThatAnInputsEmptyListOfTaintsIsUnset(t *testing.T) {
	build := func(taints string) *cloud.Cluster {
		return awsModule(t, "1.14.1", `nodePools: {x: {template: {spec: {taints: {expr: var.taints}}}}},
			terraform: {kind: module, variables: {taints: {default: `+taints+`}}}`).Cluster.Cluster
	}
	for taints, want := range map[string]bool{"[]": false, "[{key: a, effect: NoSchedule}]": true} {
		reasons := cloud.Impact(build("null"), build(taints)).Pools[0].Reasons
		assert.Equal(t, want, slices.ContainsFunc(reasons, func(r impact.Reason) bool { return !r.SameExpression }))
	}
}

func TestImpactSeesAChangeBesideAnExpression(t *testing.T) {
	build := func(value string) *cloud.Cluster {
		return awsModule(t, "1.14.1", `terraform: {kind: module}, nodePools: {x: {template: {spec: {
			requirements: [{key: {expr: var.key}, operator: In, values: [`+value+`]}]}}}}`).Cluster.Cluster
	}
	reasons := cloud.Impact(build("a"), build("b")).Pools[0].Reasons
	assert.True(t, slices.ContainsFunc(reasons, func(r impact.Reason) bool {
		return r.Effect == impact.MayReplace && !r.SameExpression
	}), reasons)
}

func TestDeclaredVariablesAreWrittenInEveryKindOfOutput(t *testing.T) {
	for _, kind := range []string{"root", "fragment", "module"} {
		built := awsModule(t, "1.14.1", `cluster: {name: a, region: eu-west-1}, install: {replicas: {expr: var.pods}},
			allow: [unused-variable], terraform: {kind: `+kind+`, variables: {pods: {default: 3}, unused: {}}}`)
		addresses, err := built.Stack().Addresses()
		require.NoError(t, err)
		assert.Contains(t, addresses, "var.pods", kind)
		assert.NotContains(t, addresses, "var.unused", kind)
	}
}

func TestADeclarationCompletesABuiltInInput(t *testing.T) {
	built := awsModule(t, "1.14.1",
		`terraform: {kind: module, variables: {region: {default: eu-west-1, description: Where we run.}}}`)
	assert.Empty(t, built.Warnings)
	files, err := built.Stack().ModuleHCL()
	require.NoError(t, err)
	readme := files[slices.IndexFunc(files, func(f tf.File) bool { return f.Name == "README.md" })]
	assert.Contains(t, string(readme.Content),
		"| `region` | `string` | `\"eu-west-1\"` | Where we run. | an AWS region such as eu-west-1 |")
}
