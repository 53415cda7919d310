package judge

import (
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
	"sigs.k8s.io/yaml"

	"github.com/genhcl/genhcl/infra/impact"
	"github.com/genhcl/genhcl/infra/nodeclass"
	"github.com/genhcl/genhcl/infra/nodepool"
	"github.com/genhcl/genhcl/internal/cloud"
	"github.com/genhcl/genhcl/internal/config"
	"github.com/genhcl/genhcl/internal/testkit"
)

// driftLayer returns the part of a config that sets a row of [driftFields] to a value.
func driftLayer(t require.TestingT, row int, value string) (layer map[string]any) {
	require.NoError(t, yaml.Unmarshal([]byte(strings.Replace(driftFields[row].config, "%s", value, 1)), &layer))
	if node, isShort := layer["node"]; isShort {
		return map[string]any{"pool": map[string]any{"template": map[string]any{"spec": node}}}
	}
	return layer
}

// driftMerge lays top over base. With reversed, it also reverses every list.
func driftMerge(base, top any, reversed bool) any {
	switch top := top.(type) {
	case map[string]any:
		merged := map[string]any{}
		if below, isMap := base.(map[string]any); isMap {
			maps.Copy(merged, below)
		}
		for key, value := range top {
			merged[key] = driftMerge(merged[key], value, reversed)
		}
		return merged
	case []any:
		items := make([]any, len(top))
		for i, item := range top {
			items[i] = driftMerge(nil, item, reversed)
		}
		if reversed {
			slices.Reverse(items)
		}
		return items
	}
	return top
}

// driftBuild builds a config with the pool p from layers. It returns nil if they do not go together. The class other
// is always like the class default, so that a pool which moves to it changes in nothing else.
func driftBuild(t *rapid.T, layers []map[string]any, reversed bool) *cloud.Cluster {
	var merged any
	require.NoError(t, yaml.Unmarshal([]byte(`{pool: {template: {spec: {nodeClassRef: {name: default}}}},
		class: {amiSelectorTerms: [{alias: al2023@v20260714}]}}`), &merged))
	for _, layer := range layers {
		merged = driftMerge(merged, layer, reversed)
	}
	pool, _ := json.Marshal(merged.(map[string]any)["pool"])
	class, _ := json.Marshal(merged.(map[string]any)["class"])
	text := `{cluster: {name: prod, region: eu-west-1}, karpenter: {version: 1.14.0},
		controller: {passRoleArns: ["arn:aws:iam::111122223333:role/*"]}, nodes: {roles: {a: {}, b: {}}},
		nodePools: {p: ` + string(pool) + `},
		nodeClasses: {default: ` + string(class) + `, other: ` + string(class) + `}}`
	t.Logf("pool: %s\nclass: %s", pool, class)
	doc, err := config.Parse("genhcl.yaml", []byte(strings.ReplaceAll(text, "\t", " ")))
	require.NoError(t, err)
	built, _, err := config.Load(doc, config.Options{}, func(c *config.Cluster) (*cloud.Cluster, error) {
		return c.Cluster, nil
	})
	if err != nil {
		return nil
	}
	return built[0]
}

// driftMayDepend lists the fields for which the answer can depend on the running nodes or on the account. Budgets
// make no node drift, but lifting a budget of 0 releases the nodes that have drifted before.
var driftMayDepend = []string{"SelectorTerms", "requirements", "consolidat", "replicas", "budgets"}

// driftCompare makes an edit to one row, and sometimes to a second, among other random fields. It returns genhcl's
// verdict if Karpenter agrees with it, or "" if genhcl refuses either config.
func driftCompare(t *rapid.T, row int) impact.Effect {
	valuesOf := func(row int) []string { return strings.Split(driftFields[row].values, "|") }
	var before, after []map[string]any
	for _, other := range rapid.SliceOfN(rapid.IntRange(0, len(driftFields)-1), 0, 4).Draw(t, "other rows") {
		from := rapid.SampledFrom(valuesOf(other)).Draw(t, "value")
		to := from
		if rapid.IntRange(0, 7).Draw(t, "edits it too") == 7 {
			to = rapid.SampledFrom(valuesOf(other)).Draw(t, "new value")
		}
		before, after = append(before, driftLayer(t, other, from)), append(after, driftLayer(t, other, to))
	}
	edit := rapid.Permutation(valuesOf(row)).Draw(t, "edit")
	old := driftBuild(t, append(before, driftLayer(t, row, edit[0])), false)
	next := driftBuild(t, append(after, driftLayer(t, row, edit[1])), rapid.Bool().Draw(t, "reverses the lists"))
	if old == nil || next == nil {
		return ""
	}
	verdict := cloud.Impact(old, next).Pools[0]

	from, to := newDriftObjects(t, old.Objects(), "p"), newDriftObjects(t, next.Objects(), "p")
	reasons := map[string]bool{}
	for _, node := range from.nodes() {
		reasons[to.driftReason(t, from, node)] = true
	}
	require.NotEmpty(t, reasons, "the old pool launches no node")
	keepsSome, replacesSome := reasons[""], len(reasons) > 1 || !reasons[""]
	replicas := [2]*int64{from.pool.Spec.Replicas, to.pool.Spec.Replicas}
	switch failure := []any{"genhcl: %+v\nKarpenter: %v", verdict, reasons}; verdict.Effect() {
	case impact.None:
		require.False(t, replacesSome, failure...)
		require.Equal(t, replicas[0] == nil, replicas[1] == nil, failure...)
		require.True(t, replicas[0] == nil || *replicas[1] >= *replicas[0], failure...)
	case impact.Replace:
		require.False(t, keepsSome, failure...)
	case impact.MayReplace:
		require.False(t, reasons["NodePoolDrifted"] || reasons["NodeClassDrift"], failure...)
		for _, reason := range verdict.Reasons {
			isAbout := func(field string) bool { return strings.Contains(reason.Field(), field) }
			require.True(t, reason.Effect == impact.None || slices.ContainsFunc(driftMayDepend, isAbout), failure...)
		}
	default:
		require.Less(t, *replicas[1], *replicas[0], failure...)
	}
	return verdict.Effect()
}

func TestImpactAgreesWithKarpentersDrift(t *testing.T) {
	rows := make([]int, len(driftFields))
	for i := range rows {
		rows[i] = i
	}
	edits, verdicts := make([]int, len(rows)), map[impact.Effect]int{}
	testkit.Property(t, func(t *rapid.T) {
		for _, row := range rapid.Permutation(rows).Draw(t, "rows")[len(rows)-5:] {
			if effect := driftCompare(t, row); effect != "" {
				edits[row]++
				verdicts[effect]++
			}
		}
	})
	t.Log(verdicts, "; the fewest edits of a field:", slices.Min(edits))
	for row, count := range edits {
		assert.GreaterOrEqual(t, count, 5, "too few valid edits of %s", driftFields[row].config)
	}
	for _, effect := range []impact.Effect{impact.None, impact.MayReplace, impact.Replace, impact.Drain} {
		assert.Positive(t, verdicts[effect], effect)
	}
}

func TestEveryFieldHasAnEditForTheDriftTest(t *testing.T) {
	edited := slices.Clone(driftNewerFields)
	var findMarker func(path string, value any)
	findMarker = func(path string, value any) {
		switch value := value.(type) {
		case map[string]any:
			for key, inner := range value {
				findMarker(strings.TrimPrefix(path+"."+key, "."), inner)
			}
		case []any:
			for _, item := range value {
				findMarker(path, item)
			}
		case string:
			if value == "MARKER" {
				edited = append(edited, path)
			}
		}
	}
	for row := range driftFields {
		findMarker("", driftLayer(t, row, "MARKER"))
	}
	var visit func(path string, of reflect.Type)
	visit = func(path string, of reflect.Type) {
		if of.Kind() == reflect.Slice {
			of = of.Elem()
		}
		if of.Kind() != reflect.Struct || of.Field(0).Tag.Get("yaml") == "" {
			assert.Contains(t, edited, path, "add a row to driftFields")
			return
		}
		for field := range of.Fields() {
			if key := field.Tag.Get("yaml"); key != "" { // a config cannot set any other field
				visit(path+"."+key, field.Type)
			}
		}
	}
	visit("pool", reflect.TypeFor[nodepool.Spec]())
	visit("class", reflect.TypeFor[nodeclass.Spec]())
}
