package chart

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	"github.com/genhcl/genhcl/infra/chart"
	"github.com/genhcl/genhcl/infra/eks"
	"github.com/genhcl/genhcl/internal/karpenter/guard"
	"github.com/genhcl/genhcl/internal/karpenter/helm"
	"github.com/genhcl/genhcl/internal/karpenter/nodes"
	"github.com/genhcl/genhcl/internal/terraform/naming"
	"github.com/genhcl/genhcl/internal/terraform/values"
	"github.com/genhcl/genhcl/internal/testkit"
	"github.com/genhcl/genhcl/release"
	"github.com/genhcl/genhcl/tf"
)

func scopeOf(t *testing.T, version string, cluster eks.Cluster) *eks.Scope {
	t.Helper()
	cluster.ARN = tf.Text("arn:aws:eks:eu-west-1:111122223333:cluster/prod")
	scope, err := eks.NewScope(eks.Config{
		Cluster:   cluster,
		Karpenter: eks.Karpenter{Version: version, Namespace: "scaling"},
	})
	require.NoError(t, err)
	return scope
}

func toJSON(t *testing.T, value tf.Value) string {
	t.Helper()
	wrapped, err := json.Marshal(tf.Object{}.With("", value))
	require.NoError(t, err)
	return string(wrapped[len(`{"":`) : len(wrapped)-1])
}

// defaults is the content of a chart's values.yaml, which is free-form.
type defaults = map[string]any

func defaultsOf(t *testing.T, minor string) (values defaults) {
	require.NoError(t, yaml.Unmarshal(testkit.ReferenceFile(t, minor, "values.yaml"), &values))
	return values
}

// hasPath reports whether values.yaml has a path, or allows any key there because it has an empty mapping or a list on
// the way.
func hasPath(values defaults, path []string) bool {
	value, found := values[path[0]]
	inner, isSection := value.(defaults)
	switch {
	case !found || len(path) == 1:
		return found
	case !isSection:
		_, isList := value.([]any)
		return isList
	}
	return (len(inner) == 0 && path[0] != "aws") || hasPath(inner, path[1:])
}

// readButNotListed has the keys that the charts' templates read although their values.yaml does not list them.
var readButNotListed = map[string]release.Span{
	"settings.featureGates":              {Until: "0.26"},
	"settings.featureGates.driftEnabled": {Until: "0.26"},
	profileKey:                           {Since: "0.32", Until: "0.32"},
}

func TestEachMinorsChartReadsEveryValueThatWeSet(t *testing.T) {
	for _, minor := range testkit.MinorsWithCharts(t) {
		scope := scopeOf(t, testkit.LastRelease(t, minor),
			eks.Cluster{Isolated: true, Endpoint: tf.Text("https://api.example.com")})
		config := chart.Config{
			Image: chart.Image{Repository: tf.Text("example.com/c"), Tag: tf.Text("a")},
			FeatureGates: chart.FeatureGates{
				Drift: new(true), SpotToSpotConsolidation: new(false), NodeRepair: new(false),
				ReservedCapacity: new(false),
				NodeOverlay:      new(false), StaticCapacity: new(false), CapacityBuffer: new(false),
			},
		}
		chartValues, err := Values(scope, config, Wiring{
			RoleARN: tf.Text("role"), QueueName: tf.Text("queue"),
			InstanceProfile: tf.Text("profile"), FargateProfile: tf.Text("arn"),
		})
		require.NoError(t, err)
		upstream := defaultsOf(t, minor)
		for path := range values.Walk(chartValues) {
			releases, excepted := readButNotListed[strings.Join(path, ".")]
			assert.True(t, len(path) == 0 || hasPath(upstream, path) || (excepted && releases.Contains(scope.Release)),
				"%s of %s", path, minor)
		}

		settings, queue := values.Get(chartValues, "settings"), "interruptionQueue"
		if scope.Release.API() == release.Alpha {
			settings, queue = values.Get(settings, "aws"), "interruptionQueueName"
		}
		for key, want := range map[string]string{
			"clusterName":     `"prod"`,
			"clusterEndpoint": `"https://api.example.com"`, queue: `"queue"`, "isolatedVPC": "true",
		} {
			assert.Equal(t, want, toJSON(t, values.Get(settings, key)), "%s of %s", key, minor)
		}
		// Every gate that the chart has can be set.
		gates, _ := upstream["settings"].(defaults)["featureGates"].(defaults)
		for gate := range gates {
			assert.NotNil(t, values.Get(chartValues, "settings", "featureGates", gate), "%s of %s", gate, minor)
		}
	}
}

// keysIn returns the keys of values.yaml, as dotted paths like the keys of [chartKeys].
func keysIn(values defaults, prefix string) (keys []string) {
	for key, value := range values {
		if slices.Contains(sections, prefix+key) {
			inner, _ := value.(defaults)
			keys = append(keys, keysIn(inner, prefix+key+".")...)
		} else {
			keys = append(keys, prefix+key)
		}
	}
	return keys
}

func TestChartKeysMatchEachChartsValuesFile(t *testing.T) {
	// Up to 0.32, the charts pass on settings that values.yaml does not list. The two security contexts were missing
	// from values.yaml in some releases.
	listedThroughout := func(key string, v release.Version) bool {
		return !(release.Span{Until: "0.32"}).Contains(v) && key != "podSecurityContext" &&
			key != "controller.securityContext"
	}
	for _, minor := range testkit.MinorsWithCharts(t) {
		v, err := release.Parse(minor)
		require.NoError(t, err)
		listed := keysIn(defaultsOf(t, minor), "")
		for _, key := range slices.Concat(listed, slices.Collect(maps.Keys(chartKeys))) {
			if slices.Contains(listed, key) || listedThroughout(key, v) {
				assert.Equal(t, slices.Contains(listed, key), chartReads(v, key), "%s of %s", key, minor)
			}
		}
	}
}

func TestValuesThatDependOnTheRelease(t *testing.T) {
	mirror := chart.Image{Repository: tf.Text("example.com/c")}
	static := []nodes.Object{{Manifest: values.Set(nil, "spec.replicas", tf.Number(1))}}
	oneReplica := values.Set(nil, "replicas", tf.Number(1))
	const recreate = `{"type": "Recreate", "rollingUpdate": null}`
	digest := "sha256:" + strings.Repeat("0", 64)
	for _, c := range []struct {
		version, kubernetes string
		config              chart.Config
		objects             []nodes.Object
		key, want           string
	}{
		{
			version: "0.25.0", config: chart.Config{Image: mirror}, key: "controller.image",
			want: `"example.com/c:v0.25.0"`,
		},
		{
			version: "0.25.0", config: chart.Config{Image: chart.Image{Digest: tf.Text(digest)}},
			key:  "controller.image",
			want: `"` + imageRepository + `:v0.25.0@` + digest + `"`,
		},
		{
			version: "0.25.0",
			config:  chart.Config{Resources: chart.Resources{Requests: tf.TextMap(map[string]string{"cpu": "2"})}},
			key:     "controller.resources", want: `{"requests":{"cpu":"2"},"limits":null}`,
		},
		{
			version: "0.26.0", config: chart.Config{Image: mirror}, key: "controller.image",
			want: `{"repository":"example.com/c"}`,
		},
		{
			version: "1.14.1", config: chart.Config{Image: chart.Image{Tag: tf.Text("own")}}, key: "controller.image",
			want: `{"tag":"own","digest":""}`,
		},
		{
			version: "0.32.10", config: chart.Config{LogLevel: "error"}, key: "logConfig.logLevel",
			want: `{"global":"error","controller":"error"}`,
		},
		{version: "0.33.0", kubernetes: "1.24", key: "webhook.enabled", want: "true"},
		{version: "0.33.0", kubernetes: "1.25", key: "webhook", want: "null"},
		{version: "1.8.0", key: "settings.featureGates", want: `{"staticCapacity":false}`},
		{version: "1.8.0", objects: static, key: "settings.featureGates", want: `{"staticCapacity":true}`},
		{version: "1.14.1", config: chart.Config{Replicas: new(0)}, key: "replicas", want: "0"},
		{version: "1.14.1", key: "strategy", want: "null"},
		{version: "1.14.1", config: chart.Config{Replicas: new(1)}, key: "strategy", want: recreate},
		{version: "0.25.0", config: chart.Config{Values: oneReplica}, key: "strategy", want: recreate},
		{
			version: "1.14.1", config: chart.Config{Values: values.Set(oneReplica, "strategy.type", tf.Text("RollingUpdate"))},
			key: "strategy", want: `{"type": "RollingUpdate"}`,
		},
		{version: "1.14.1", key: "settings", want: `{"clusterName":"prod"}`},
		{version: "1.14.1", key: "serviceAccount", want: `{"name":"karpenter"}`},
		{version: "1.14.1", key: "dnsPolicy", want: "null"},
	} {
		chartValues, err := Values(scopeOf(t, c.version, eks.Cluster{KubernetesVersion: c.kubernetes}), c.config,
			Wiring{Objects: c.objects})
		require.NoError(t, err)
		assert.JSONEq(t, c.want, toJSON(t, helm.ValueAt(chartValues, c.key)), "%s of %s", c.key, c.version)
	}
}

func TestThePodsNameTheirIdentity(t *testing.T) {
	for want, wiring := range map[string]Wiring{
		`{"genhcl/identity": "arn"}`:  {RoleARN: tf.Text("arn")},
		`{"genhcl/identity": "name"}`: {PodIdentityRole: tf.Text("name")},
		"null":                        {PodIdentityRole: tf.Expr("var.name")},
	} {
		chartValues, err := Values(scopeOf(t, "1.14.1", eks.Cluster{}), chart.Config{}, wiring)
		require.NoError(t, err)
		assert.JSONEq(t, want, toJSON(t, values.Get(chartValues, "podAnnotations")))
	}
}

func TestTheUsersValuesMergeLastAndKeepTheRegion(t *testing.T) {
	user := values.Set(nil, "controller.env", tf.Tuple{tf.Object{}.With("name", tf.Text("A"))})
	user = values.Set(user, "controller.resources.requests.memory", tf.Text("2Gi"))
	user = values.Set(user, "replicas", tf.Number(1))
	onFargate := Wiring{FargateProfile: tf.Text("arn")}
	chartValues, err := Values(scopeOf(t, "1.14.1", eks.Cluster{}), chart.Config{Values: user}, onFargate)
	require.NoError(t, err)
	assert.Equal(t, "1", toJSON(t, values.Get(chartValues, "replicas")))
	const want = `{
		"env": [{"name": "AWS_REGION", "value": "eu-west-1"}, {"name": "A"}],
		"resources": {"requests": {"memory": "2Gi"}}
	}`
	assert.JSONEq(t, want, toJSON(t, values.Get(chartValues, "controller")))

	user = tf.Object{}.With("controller", tf.Object{}.With("env", tf.Null()))
	chartValues, err = Values(scopeOf(t, "1.14.1", eks.Cluster{}), chart.Config{Values: user}, onFargate)
	require.NoError(t, err)
	assert.Contains(t, toJSON(t, helm.ValueAt(chartValues, "controller.env")), "AWS_REGION")

	_, err = Values(scopeOf(t, "1.14.1", eks.Cluster{}), chart.Config{LogLevel: "loud"}, Wiring{})
	assert.ErrorContains(t, err, "logLevel")
}

func TestCRDChartValuesMatchTheControllersWebhook(t *testing.T) {
	webhook := values.Set(values.Set(nil, "webhook.enabled", tf.Bool(false)), "webhook.port", tf.Number(9443))
	for _, c := range []struct {
		version string
		config  chart.Config
		want    string
	}{
		{"0.33.5", chart.Config{}, `{}`},
		{"0.33.6", chart.Config{}, `{"webhook": {"serviceNamespace": "scaling", "serviceName": "karpenter"}}`},
		{"0.37.0", chart.Config{}, `{}`},
		{
			"0.37.1",
			chart.Config{Values: webhook.With("nameOverride", tf.Text("x"))},
			`{"webhook": {"serviceNamespace": "scaling", "serviceName": "karpenter-x",
				"enabled": false, "port": 9443}}`,
		},
		{
			"1.0.14",
			chart.Config{Values: tf.Object{}.With("fullnameOverride", tf.Text("b"))},
			`{"webhook": {"serviceNamespace": "scaling", "serviceName": "b"}}`,
		},
		{"1.1.0", chart.Config{CRDs: chart.TakeOver}, `{}`},
		{"1.2.0", chart.Config{CRDs: chart.TakeOver}, `{"additionalAnnotations": {"helm.sh/resource-policy": "keep"}}`},
	} {
		assert.JSONEq(t, c.want, toJSON(t, crdValues(scopeOf(t, c.version, eks.Cluster{}), c.config, nil)), c.version)
	}
}

func TestWhichChartsEachReleaseHas(t *testing.T) {
	for _, c := range []struct {
		version, chartVersion string
		crds                  chart.Ownership
		crdRelease            string
		skipsCRDs             bool
	}{
		{"0.26.0", "v0.26.0", "", "", false},
		{"0.26.0", "v0.26.0", chart.Skip, "", true},
		{"v0.26.1", "v0.26.1", "", "karpenter-crd", true},
		{"0.34.13", "v0.34.13", chart.Skip, "karpenter-crd-skipped", true},
		{"v0.35.0", "0.35.0", chart.Manage, "karpenter-crd", true},
		{"1.15.2", "1.15.2", "", "karpenter-crd", true},
	} {
		config := chart.Config{CRDs: c.crds}
		wiring := Wiring{Applied: guard.NewRecord(naming.Names{}, nil, nil, &config, "")}
		install, _, err := New(scopeOf(t, c.version, eks.Cluster{}), config, &wiring)
		require.NoError(t, err)
		assert.Equal(t, c.crdRelease, cmp.Or(install.CRDs, &chart.Release{}).Name, c)
		assert.Equal(t, c.skipsCRDs, install.Controller.SkipCRDs, c)
		assert.Equal(t, c.chartVersion, install.Controller.Version)
		if c.crdRelease == "karpenter-crd" {
			assert.Equal(t, c.chartVersion, install.CRDs.Version)
		}
		assert.True(t, cmp.Or(install.CRDs, install.Controller).CreateNamespace)
	}
}
