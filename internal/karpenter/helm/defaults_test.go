package helm_test

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/genhcl/genhcl/internal/config"
	"github.com/genhcl/genhcl/internal/testkit"
)

// chartValues returns what genhcl manifests --values prints.
func chartValues(t *testing.T, cluster *config.Cluster) object {
	t.Helper()
	values, err := cluster.ChartValues()
	require.NoError(t, err)
	encoded, err := json.Marshal(values)
	require.NoError(t, err)
	return parse(t, string(encoded))
}

func terraform(t *testing.T, cluster *config.Cluster) string {
	t.Helper()
	var out strings.Builder
	require.NoError(t, cluster.Stack().WriteHCL(&out))
	return out.String()
}

// requirePasteChangesNothing checks that the templates get the same values with a copy of values.yaml as without it.
func requirePasteChangesNothing(t *testing.T, target, reference, source string) {
	t.Helper()
	defaults := parse(t, string(testkit.ReferenceFile(t, reference, "values.yaml")))
	plain, wantMessages := load(t, target, parse(t, source))
	require.NotNil(t, plain, "%s: %s", target, wantMessages)
	pasted, messages := load(t, target, parse(t, source), object{"install": object{"values": defaults}})
	require.Equal(t, wantMessages, messages, target)

	want, got := merge(defaults, chartValues(t, plain)), merge(defaults, chartValues(t, pasted))
	controller := got["controller"].(object)
	controller["env"] = slices.DeleteFunc(controller["env"].([]any), func(entry any) bool {
		variable := entry.(object) // Alibaba Cloud's chart lists optional endpoints, which are empty
		return strings.HasSuffix(variable["name"].(string), "_ENDPOINT") && variable["value"] == ""
	})
	assert.Equal(t, want, got, target)
	assert.NotRegexp(t, `(clusterName|clusterID|clusterEndpoint|interruptionQueue\w*|region|\bname) += ""`,
		terraform(t, pasted), target)
}

func TestACopyOfTheChartsDefaultsChangesNothing(t *testing.T) {
	const install = `replicas: 1, logLevel: error, image: {repository: example.com/c, tag: own},
  resources: {requests: {cpu: 2, memory: 4Gi}}`
	for _, minor := range testkit.MinorsWithCharts(t) {
		version := testkit.LastRelease(t, minor)
		requirePasteChangesNothing(t, version, minor, `install: {}`)

		// Ask for the opposite of each gate's default.
		settings := parse(t, string(testkit.ReferenceFile(t, minor, "values.yaml")))["settings"].(object)
		defaultGates, _ := settings["featureGates"].(object)
		gates := object{}
		for gate, on := range defaultGates {
			gates[strings.TrimSuffix(gate, "Enabled")] = !on.(bool)
		}
		encoded, err := json.Marshal(gates)
		require.NoError(t, err)
		requirePasteChangesNothing(t, version, minor, `{cluster: {isolated: true, endpoint: "https://api.example.com"},
  fargate: {subnetIds: [subnet-0123456789abcdef0]}, install: {`+install+`, featureGates: `+string(encoded)+`}}`)
	}
	requirePasteChangesNothing(t, "1.14.1", "1.14", `{install: {}, nodePools: {default: {replicas: 1}}}`)
	for cloud, reference := range map[string]string{"azure": "azure/1.14", "alibaba": "alibaba/0.2"} {
		requirePasteChangesNothing(t, cloud, reference, `install: {}`)
		requirePasteChangesNothing(t, cloud, reference,
			`install: {`+install+`, featureGates: {staticCapacity: true}}`)
	}
}

func TestAnEditedCopyKeepsItsEdits(t *testing.T) {
	defaults := parse(t, string(testkit.ReferenceFile(t, "1.14", "values.yaml")))
	edited := merge(defaults, parse(t, `{replicas: 3, logLevel: debug, settings: {clusterName: prod}}`))
	cluster, messages := load(t, "1.14.1", object{"install": object{"values": edited}})
	require.Empty(t, messages)
	values := chartValues(t, cluster)
	assert.Subset(t, values, object{"replicas": 3.0, "logLevel": "debug"})
	assert.NotEmpty(t, values["settings"].(object)["interruptionQueue"])
	assert.NotContains(t, values["controller"], "image", "the copy names the image of an earlier release")
}

func TestAnEmptyEndpointStaysWhereItIsMeant(t *testing.T) {
	for _, source := range []string{
		`{cluster: {endpoint: "https://api.example.com"}, install: {values: {settings: {clusterEndpoint: ""}}}}`,
		`{cluster: {endpoint: "https://127.0.0.1:6443"},
  install: {values: {settings: {clusterName: "", clusterEndpoint: ""}}}}`,
	} {
		cluster, messages := load(t, "1.14.1", parse(t, source))
		require.Empty(t, messages)
		assert.Subset(t, chartValues(t, cluster)["settings"], object{"clusterName": "prod", "clusterEndpoint": ""})
		assert.Regexp(t, `clusterEndpoint += ""`, terraform(t, cluster))
	}
}
