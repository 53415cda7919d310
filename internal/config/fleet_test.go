package config_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/genhcl/genhcl/internal/config"
)

func TestAClustersKeysOverrideTheSharedKeys(t *testing.T) {
	const base = "karpenter: {version: 1.14}, cluster: {name: a, region: eu-west-1}, "
	const weighted = "allow: [no-ami], nodePools: {a: {weight: {expr: var.w}}}"
	const s3 = "terraform: {backend: {s3: {bucket: b, key: k, region: r}}}"
	for _, tc := range []struct{ shared, own, alone string }{
		{"tags: {A: a, B: b}", "{tags: {B: x, c: c}}", "tags: {A: a, B: x, c: c}"},
		{"tags: {A: a, B: b}", "{tags: {A: null, B: ~, C: null}}", ""},
		{"tags: {a_b: a}", "{tags: {a-b: b}}", "tags: {a_b: a, a-b: b}"},
		{"tags: {A: a}", "{tags: {expr: var.t}}", "tags: {expr: var.t}"},
		{"tags: {expr: var.t}", "{tags: {A: a}}", "tags: {A: a}"},
		{"tags: {A: a}", "{tags: }", "tags: {A: a}"},
		{"tags: {A: a}", "", "tags: {A: a}"},
		{"tags: {A: a}", "{tags: {A: 'null'}}", "tags: {A: 'null'}"},
		{
			weighted, "{terraform: {variables: {w: {default: null}}}}",
			weighted + ", terraform: {variables: {w: {default: null}}}",
		},
		{"name: {expr: var.a}", "{name: {expr: var.b}}", "name: {expr: var.b}"},
		{
			"fargate: {name: f, subnetIds: [subnet-a]}",
			"{Fargate: {subnet_ids: [subnet-b]}}",
			"fargate: {name: f, subnetIds: [subnet-b]}",
		},
		{"fargate: {subnetIds: [subnet-a]}", "{fargate: null}", ""},
		{"", "{fargate: null, nodes: {windows: null}}", ""},
		{"nodes: {windows: {role: {name: w}}}", "{nodes: {windows: false}}", ""},
		{"nodes: {windows: true}", "{nodes: {windows: {role: {name: w}}}}", "nodes: {windows: {role: {name: w}}}"},
		{
			"x-a: &a {name: q, retentionSeconds: 60}, queue: {kmsKeyReuseSeconds: null}",
			"{queue: {<<: *a, Name: r}}",
			"queue: {name: r, retentionSeconds: 60}",
		},
		{
			"terraform: {provider: {defaultTags: {tags: {A: a}}}}",
			"{terraform: {provider: {defaultTags: {B: b}}}}",
			"terraform: {provider: {defaultTags: {A: a, B: b}}}",
		},
		{s3, "{terraform: {backend: {S3: {region: x}}}}", "terraform: {backend: {s3: {bucket: b, key: k, region: x}}}"},
		{s3, "{terraform: {backend: {s3: }}}", s3},
		{s3, "{terraform: {backend: {local: {}}}}", "terraform: {backend: {local: {}}}"},
		{s3, "{terraform: {backend: {s3: null}}}", ""},
	} {
		fleet := fmt.Sprintf("{%s clusters: {a: %s}}", strings.TrimSuffix(base+tc.shared, ", ")+", ", tc.own)
		assert.Equal(t, string(generated(t, "{"+base+tc.alone+"}")), string(generated(t, fleet)), fleet)
	}
}

// These keys must never change, or Terraform would not find users' existing state.
func TestEachClusterGetsAStateKeyOfItsOwn(t *testing.T) {
	for backend, want := range map[string]string{
		"s3: {bucket: b}":      `{"s3": {"bucket": "b", "key": "one/karpenter.tfstate"}}`,
		"s3: {key: eks/}":      `{"s3": {"key": "eks/one/karpenter.tfstate"}}`,
		"azurerm: ":            `{"azurerm": {"key": "one/karpenter.tfstate"}}`,
		"consul: {}":           `{"consul": {"path": "one/karpenter.tfstate"}}`,
		"cos: {}":              `{"cos": {"key": "one/karpenter.tfstate"}}`,
		"oci: {}":              `{"oci": {"key": "one/karpenter.tfstate"}}`,
		"oss: {}":              `{"oss": {"key": "one/karpenter.tfstate"}}`,
		"gcs: {prefix: eks/}":  `{"gcs": {"prefix": "eks/one/karpenter"}}`,
		"kubernetes: {}":       `{"kubernetes": {"secret_suffix": "one-karpenter"}}`,
		"pg: {}":               `{"pg": {"schema_name": "karpenter_one"}}`,
		"local: {path: state}": `{"local": {"path": "state"}}`,
	} {
		fleet, err := load("f", []byte("karpenter: {version: 1.14}\nterraform: {backend: {"+backend+"}}\n"+
			"clusters: {one: {cluster: {name: a, region: eu-west-1}}, two: {cluster: {name: b, region: eu-west-1}}}"))
		require.NoError(t, err, backend)
		for _, cluster := range fleet.All {
			var out bytes.Buffer
			require.NoError(t, cluster.Stack().WriteJSON(&out))
			var file struct {
				Terraform struct{ Backend json.RawMessage }
			}
			require.NoError(t, json.Unmarshal(out.Bytes(), &file))
			assert.JSONEq(t, strings.Replace(want, "one", cluster.Folder, 1), string(file.Terraform.Backend))
		}
	}
}

func TestSameNamesInDifferentScopesDoNotConflict(t *testing.T) {
	const inAccount = `cluster: {arn: "arn:aws:eks:eu-west-1:%012d:cluster/a"}`
	const named = "queue: {name: q}, nodes: {role: {name: r}, createSpotRole: true}, "
	for _, tc := range []struct{ shared, one, two string }{
		{named, fmt.Sprintf(inAccount, 1), fmt.Sprintf(inAccount, 2)},
		{named, "terraform: {provider: {profile: a}}", "terraform: {provider: {profile: b}}"},
		{
			named,
			fmt.Sprintf(inAccount, 1),
			`terraform: {provider: {assumeRole: {roleArn: "arn:aws:iam::000000000002:role/a"}}}`,
		},
		{named, "", "cluster: {region: cn-north-1}"},
		{"queue: {name: q}, ", "", "cluster: {region: eu-west-2}"},
		{"", "", "cluster: {name: A}"},
		{"name: {expr: var.name}, ", "", "cluster: {name: b}"},
		{"terraform: {backend: {s3: {bucket: a, key: k}}}, ", "", "name: b, terraform: {backend: {s3: {bucket: b}}}"},
		{"terraform: {kind: fragment, backend: {s3: {bucket: a, key: k}}}, ", "", "name: b"},
	} {
		source := fmt.Sprintf("{karpenter: {version: 1.14}, cluster: {name: a, region: eu-west-1}, %s "+
			"clusters: {one: {%s}, two: {%s}}}", tc.shared, tc.one, tc.two)
		_, err := load("f", []byte(source))
		assert.NoError(t, err, source)
	}
}

func largeFleet(size int, shared, last string) []byte {
	source := []byte("karpenter: {version: 1.14}\n" + shared + "\nclusters:\n")
	for i := range size {
		source = fmt.Appendf(source, "  c%d: {cluster: {name: c%[1]d, region: eu-west-1}}\n", i)
	}
	return append(source, last...)
}

func TestConcurrentLoadingKeepsTheOrderOfTheFile(t *testing.T) {
	fleet, err := load("f", largeFleet(600, "tags: {A: a}\nterraform: {backend: {s3: {key: a/}}}", ""))
	require.NoError(t, err)
	require.Len(t, fleet.All, 600)
	for i, cluster := range fleet.All {
		require.Equal(t, fmt.Sprint("c", i), cluster.Folder)
		require.Equal(t, cluster.Folder, cluster.ClusterName.String())
	}

	_, err = load("f", largeFleet(600, "", "  last: {cluster: {name: c1, region: eu-west-1}}"))
	require.ErrorContains(t, err, "f:604:3: clusters.last.name: would share the IAM role karpenter-controller-c1-")

	_, err = load("f", largeFleet(600, "queue: {name: a.b}", ""))
	var found config.Diagnostics
	require.ErrorAs(t, err, &found)
	require.Len(t, found, 1)
	assert.Regexp(t, `^f:2:15: clusters.c0.queue.name: .* \(also in c1, c2, c3 and 596 more\)$`, found[0].String())
}
