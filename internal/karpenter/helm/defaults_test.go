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

// terraform returns the text of all generated files.
func terraform(t *testing.T, cluster *config.Cluster) string {
	t.Helper()
	var out strings.Builder
	stack := cluster.Stack()
	require.NoError(t, stack.WriteHCL(&out))
	for _, file := range stack.Files() {
		out.Write(file.Content)
	}
	return out.String()
}

// requirePasteChangesNothing checks that the templates get the same values with a copy of values.yaml as without it.
func requirePasteChangesNothing(t *testing.T, target, reference, source string) {
	t.Helper()
	file := string(testkit.ReferenceFile(t, reference, "values.yaml"))
	if target == "1.8.0" { // the reference is of the last patch, which has corrected this key
		require.Contains(t, file, "staticCapacity: false")
		file = strings.Replace(file, "staticCapacity: false", "StaticCapacity: false", 1)
	}
	defaults := parse(t, file)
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
	requirePasteChangesNothing(t, "1.8.0", "1.8", `install: {}`)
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

// filledIn returns a config whose values are a copy of values.yaml, with the two names filled in and an image tag.
func filledIn(t *testing.T, tag string) object {
	t.Helper()
	defaults := parse(t, string(testkit.ReferenceFile(t, "1.14", "values.yaml")))
	return object{"install": object{"values": merge(defaults, parse(t,
		`{serviceAccount: {name: karpenter}, settings: {clusterName: prod}, controller: {image: {tag: `+tag+`}}}`))}}
}

func TestAFilledInCopyKeepsWhatWorks(t *testing.T) {
	cluster, messages := load(t, "1.14.1", filledIn(t, "1.14.0"))
	require.Empty(t, messages)
	values := chartValues(t, cluster)
	controller, settings := values["controller"].(object), values["settings"].(object)
	assert.Subset(t, controller["image"], object{"tag": "1.14.0"})
	assert.Contains(t, controller["image"], "digest")
	assert.Equal(t, object{}, controller["resources"])
	assert.Subset(t, settings, object{"clusterEndpoint": ""})
	assert.NotEmpty(t, settings["interruptionQueue"])

	cluster, messages = load(t, "1.14.1", filledIn(t, "1.13.0"))
	require.Empty(t, messages)
	assert.NotContains(t, chartValues(t, cluster)["controller"], "image")
}

func TestAFilledInCopyGivesWayToTheConfig(t *testing.T) {
	cluster, messages := load(t, "1.14.1", filledIn(t, "1.14.0"), parse(t, `{
  cluster: {isolated: true, endpoint: "https://api.example.com"}, fargate: {subnetIds: [subnet-0123456789abcdef0]},
  install: {replicas: 3, logLevel: error, image: {repository: example.com/c}, resources: {requests: {cpu: 2}}},
  nodePools: {default: {replicas: 1}}}`))
	require.Empty(t, messages)
	values := chartValues(t, cluster)
	assert.Subset(t, values, object{"replicas": 3.0, "logLevel": "error", "dnsPolicy": "Default"})
	assert.Subset(t, values["controller"],
		parse(t, `{image: {repository: example.com/c}, resources: {requests: {cpu: "2"}}}`))
	assert.Subset(t, values["settings"], parse(t,
		`{clusterEndpoint: "https://api.example.com", isolatedVPC: true, featureGates: {staticCapacity: true}}`))
}

func TestAnEmptyNameIsUnset(t *testing.T) {
	for target, source := range map[string]string{
		"1.14.1":  `settings: {clusterName: X, interruptionQueue: X}`,
		"0.32.10": `settings: {clusterName: X, interruptionQueue: X, aws: {clusterName: X, interruptionQueueName: X}}`,
		"0.31.5":  `settings: {aws: {clusterName: X, interruptionQueueName: X, defaultInstanceProfile: X}}`,
		"azure":   `settings: {clusterName: X, clusterEndpoint: X}`,
		"alibaba": `settings: {clusterID: X, clusterEndpoint: X, region: X}`,
	} {
		plain, _ := load(t, target, parse(t, `install: {}`))
		for _, empty := range []string{`""`, "null"} {
			values := strings.ReplaceAll(`{serviceAccount: {name: X}, `+source+`}`, "X", empty)
			cluster, messages := load(t, target, parse(t, `install: {values: `+values+`}`))
			require.Empty(t, messages, values)
			assert.Equal(t, terraform(t, plain), terraform(t, cluster), values)
		}
	}
}

func TestAnEmptyNameDropsNothingElse(t *testing.T) {
	image := `{repository: public.ecr.aws/karpenter/controller, tag: 1.14.0, digest: "sha256:` +
		strings.Repeat("a", 64) + `"}`
	cluster, messages := load(t, "1.14.1", parse(t, `install: {replicas: 3, values: {serviceAccount: {name: ""},
  replicas: 2, controller: {image: `+image+`}, settings: {clusterEndpoint: ""}}}`))
	require.Empty(t, messages)
	values := chartValues(t, cluster)
	assert.Subset(t, values, object{"replicas": 2.0})
	assert.Subset(t, values["controller"], object{"image": parse(t, image)})
	assert.Subset(t, values["settings"], object{"clusterEndpoint": ""})
}

func TestACopyKeepsTheEmptyEndpointOfATunnel(t *testing.T) {
	defaults := parse(t, string(testkit.ReferenceFile(t, "1.14", "values.yaml")))
	cluster, messages := load(t, "1.14.1", parse(t, `cluster: {endpoint: "https://127.0.0.1:6443"}`),
		object{"install": object{"values": defaults}})
	require.Empty(t, messages)
	assert.Subset(t, chartValues(t, cluster)["settings"], object{"clusterEndpoint": ""})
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
		assert.Regexp(t, `clusterEndpoint: ""`, terraform(t, cluster))
	}
}
