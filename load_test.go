package genhcl_test

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/genhcl/genhcl"
	"github.com/genhcl/genhcl/infra"
	"github.com/genhcl/genhcl/infra/alibaba"
	"github.com/genhcl/genhcl/infra/azure"
	"github.com/genhcl/genhcl/internal/testkit"
	"github.com/genhcl/genhcl/tf"
)

const fleet = "testdata/fleet.yaml"

func load(t *testing.T, path string, options genhcl.Options) *genhcl.Config {
	t.Helper()
	config, err := genhcl.Load(path, options)
	require.NoError(t, err)
	return config
}

func TestAProblemHasItsPlaceAsData(t *testing.T) {
	t.Chdir(testkit.WriteFolder(t, map[string]string{
		"fleet.yaml": "karpenter: {version: 1.14.1}\ncluster: {region: eu-west-1}\nnodes:\n  acess: none\n" +
			"clusters: {a: {cluster: {name: a}}, b: {cluster: {name: b}}}",
		"warned.yaml": "karpenter: {version: 1.14.1}\ncluster: {name: a, region: eu-west-1}\n" +
			"terraform:\n  backend: {local: {}}",
	}))
	_, err := genhcl.Load("fleet.yaml", genhcl.Options{})
	var p genhcl.Problem
	require.ErrorAs(t, err, &p)
	assert.Equal(t, []any{"fleet.yaml", 4, 3, []string{"nodes", "acess"}, []string{"a", "b"}, ""},
		[]any{p.File, p.Line, p.Column, p.Path, p.Clusters, p.Code})

	warnings := load(t, "warned.yaml", genhcl.Options{Kind: "fragment"}).Warnings()
	require.Len(t, warnings, 1)
	p = warnings[0]
	assert.Equal(t, []any{"warned.yaml", 4, 3, "terraform.backend", "root-only-key"},
		[]any{p.File, p.Line, p.Column, p.Field(), p.Code})

	_, err = genhcl.Load("warned.yaml", genhcl.Options{Kind: "fragment", Strict: true})
	assert.Equal(t, genhcl.Problems(warnings), err)
}

func TestEachCloudGivesItsOwnConfigAndParts(t *testing.T) {
	for path, cloud := range map[string]string{
		"examples/production.yaml": "aws", "examples/azure/gpu.yaml": "azure", "examples/alibaba/basic.yaml": "alibaba",
	} {
		cluster := load(t, path, genhcl.Options{}).Clusters()[0]
		_, errAWS := infra.New(cluster.AWSConfig())
		_, errAzure := azure.New(cluster.AzureConfig())
		_, errAlibaba := alibaba.New(cluster.AlibabaConfig())
		want := []bool{cloud == "aws", cloud == "azure", cloud == "alibaba"}
		assert.Equal(t, want, []bool{cluster.AWS() != nil, cluster.Azure() != nil, cluster.Alibaba() != nil}, path)
		assert.Equal(t, want, []bool{errAWS == nil, errAzure == nil, errAlibaba == nil}, path)
	}
}

func TestAdjustmentsAreWritten(t *testing.T) {
	out := t.TempDir()
	config := load(t, fleet, genhcl.Options{Out: out})
	first, err := config.Write()
	require.NoError(t, err)
	require.Len(t, first.Written, 2)
	before := testkit.ReadFolder(t, out)

	prod := config.Clusters()[1]
	require.Equal(t, "prod", prod.Name())
	prod.Stack().Add(&tf.Trigger{Meta: tf.Meta{Label: "mine"}, Input: tf.Text("a")})
	prod.AWS().Interruption.Queue.RetentionSeconds = 600
	want := genhcl.Result{Written: first.Written[1:], Unchanged: first.Written[:1]}
	checked, err := config.Check()
	require.NoError(t, err)
	assert.Equal(t, want, checked)
	assert.True(t, checked.Changed())
	assert.Equal(t, before, testkit.ReadFolder(t, out))

	written, err := config.Write()
	require.NoError(t, err)
	assert.Equal(t, want, written)
	resources := testkit.ParseResources(t, []byte(testkit.ReadFolder(t, out)["prod/karpenter.tf.json"]))
	assert.Contains(t, resources, "terraform_data.mine")
	assert.InDelta(t, 600, resources["aws_sqs_queue.prod_interruption"]["message_retention_seconds"], 0)

	checked, err = config.Check()
	require.NoError(t, err)
	assert.False(t, checked.Changed())
}

func TestAnErrorInOneClusterWritesNone(t *testing.T) {
	out := filepath.Join(t.TempDir(), "out")
	config := load(t, fleet, genhcl.Options{Out: out})
	config.Clusters()[1].Stack().Output("lost", tf.Ref(&tf.Trigger{Meta: tf.Meta{Label: "absent"}}, "id"))
	_, err := config.Write()
	require.ErrorContains(t, err, "clusters.prod: ")
	assert.NoDirExists(t, out)
}

func TestOnlySelectsClusters(t *testing.T) {
	out := t.TempDir()
	_, err := load(t, fleet, genhcl.Options{Out: out}).Write()
	require.NoError(t, err)
	result, err := load(t, fleet, genhcl.Options{Out: out, Only: []string{"dev"}, Format: "hcl"}).Write()
	require.NoError(t, err)
	assert.Equal(t, genhcl.Result{
		Written: []string{filepath.Join(out, "dev", "karpenter.tf")},
		Removed: []string{filepath.Join(out, "dev", "karpenter.tf.json")},
	}, result)
}

func TestWrongOptionsAreErrors(t *testing.T) {
	for want, options := range map[string]genhcl.Options{
		`Kind must be root, module or fragment, not "child"`: {Kind: "child"},
		`Format must be json or hcl, not "yaml"`:             {Format: "yaml"},
		"the nearest is prod":                                {Only: []string{"prd"}},
	} {
		_, err := genhcl.Load(fleet, options)
		assert.ErrorContains(t, err, want)
	}
}

func TestNilAndZeroValuesDoNotPanic(t *testing.T) {
	for _, config := range []*genhcl.Config{nil, {}} {
		assert.Empty(t, config.Clusters())
		assert.Empty(t, config.Warnings())
		_, err := config.Write()
		require.ErrorContains(t, err, "must come from Load")
		_, err = config.Check()
		require.ErrorContains(t, err, "must come from Load")
	}
	for _, c := range []*genhcl.Cluster{nil, {}} {
		for _, got := range []any{
			c.Name(), c.Stack(), c.AWS(), c.Azure(), c.Alibaba(), c.AWSConfig(), c.AzureConfig(), c.AlibabaConfig(),
		} {
			assert.Zero(t, got)
		}
	}
	assert.Empty(t, genhcl.Problems(nil).Error())
}
