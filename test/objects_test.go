package test

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/genhcl/genhcl/internal/karpenter/releases"
	"github.com/genhcl/genhcl/internal/testkit"
	"github.com/genhcl/genhcl/release"
)

func onRelease(version string, rest []byte) string {
	return fmt.Sprintf("cluster: {name: prod, region: us-west-2}\nkarpenter: {version: %s}\n%s", version, rest)
}

var sections = map[string]string{"NodePool": "nodePools", "EC2NodeClass": "nodeClasses", "AKSNodeClass": "nodeClasses", "ECSNodeClass": "nodeClasses"}

// dropped returns what a config's specs hold, and its v1 objects do not.
func dropped(config object, objects []object) (paths []string) {
	for _, o := range objects {
		specs, _ := config[sections[o["kind"].(string)]].(object)
		if given, ok := specs[at(o, "metadata.name").(string)]; ok {
			written := maps.Clone(o["spec"].(object))
			written["metadata"] = o["metadata"]
			paths = append(paths, missing(given, written, "")...)
		}
	}
	return paths
}

func TestEveryMinorsCRDsTakeOurObjects(t *testing.T) {
	t.Parallel()
	server, minors := newAPIServer(t), testkit.MinorsWithCharts(t)
	features, err := txtar.ParseFile("testdata/features.txtar")
	require.NoError(t, err)
	known := release.Minors()
	newest := known[len(known)-1]

	for _, minor := range minors {
		server.serve(minor)
		version := testkit.LastRelease(t, minor)
		parsed, err := release.Parse(version)
		require.NoError(t, err)
		for _, feature := range features.Files {
			first, _, _ := strings.Cut(feature.Name, " ")
			objects, said := manifests(t, onRelease(version, feature.Data))
			if slices.Index(known, minor) < slices.Index(known, first) {
				assert.Empty(t, objects, "%s on %s", feature.Name, minor)
				assert.Contains(t, said, "needs Karpenter "+first+" or later", "%s on %s", feature.Name, minor)
				// Between releases of one API, the server says whether genhcl is right to refuse.
				if parsed.API() == release.V1 && !strings.HasSuffix(feature.Name, "!") {
					later, _ := manifests(t, onRelease(newest, feature.Data))
					assert.True(t, slices.ContainsFunc(later, func(o object) bool { return server.refusal(o) != "" }), "%s takes %s", minor, feature.Name)
				}
				continue
			}
			require.NotEmpty(t, objects, "%s on %s: %s", feature.Name, minor, said)
			for _, o := range objects {
				assert.Empty(t, server.refusal(o), "%s on %s", feature.Name, minor)
			}
			if parsed.API() == release.V1 && !strings.HasSuffix(feature.Name, "rewritten") {
				assert.Empty(t, dropped(parseObjects(t, feature.Data)[0], objects), "%s on %s", feature.Name, minor)
			}
		}
		if parsed.API() != release.Alpha { // whose CRDs judge no label
			assertLabelsAgree(t, server, parsed)
		}
	}

	server.takes(nodeExamples(t))
	for cloud, reference := range otherClouds {
		server.serve(reference)
		server.takes(cloudExamples(t, cloud))
	}
}

// takes asserts that the server would create the objects of some configs, which have no warning.
func (s *apiServer) takes(configs []string) {
	for _, path := range configs {
		printed, warnings := runGenhcl(s.t, "manifests", "-c", path)
		assert.Empty(s.t, warnings, path)
		for _, o := range parseObjects(s.t, []byte(printed)) {
			assert.Empty(s.t, s.refusal(o), path)
		}
	}
}

// assertLabelsAgree holds the releases of each of AWS's labels against the CRD.
func assertLabelsAgree(t *testing.T, server *apiServer, v release.Version) {
	objects, _ := manifests(t, onRelease(v.String(), []byte("nodePools: {default: {}}")))
	pool := objects[1]
	for label, span := range releases.AWSLabels {
		at(pool, "spec.template.spec").(object)["requirements"] = []object{{"key": label, "operator": "Exists"}}
		if strings.HasPrefix(label, "karpenter.k8s.aws/") {
			assert.Equal(t, v.In(span), server.refusal(pool) == "", "%s on %s", label, v)
		}
	}
}

func nodeExamples(t *testing.T) []string {
	paths, err := filepath.Glob("../examples/nodes/*.yaml")
	require.NoError(t, err)
	require.NotEmpty(t, paths)
	return paths
}

// The examples are modules of one root, whose Helm provider can reach no cluster: a plan must need none.
func TestTheNodeExamplesPlanWithNoAPIServer(t *testing.T) {
	t.Parallel()
	cloud, charts := newFakeAWS(t), newRegistry(t, "1.14.1")
	cloud.createCluster("eu-west-1", "demo")
	cloud.tagSubnet("eu-west-1", "demo")
	cloud.describeAs("demo", fmt.Sprintf(`{"resourcesVpcConfig": {"clusterSecurityGroupId": "sg-0a"}, "endpoint": %q}`,
		at(parseObjects(t, readFile(t, "../examples/nodes/private.yaml"))[0], "cluster.endpoint")))
	r := newRoot(t, "terraform", cloud)
	r.trust(charts)
	root := fmt.Appendf(nil, "provider \"aws\" { region = \"eu-west-1\" }\nprovider \"helm\" { kubernetes = { host = \"https://127.0.0.1:%s\" } }\n", freePorts(t, 1)[0])
	mirrored := object{"repository": charts.url}
	name := func(path, format string) string {
		return strings.TrimSuffix(filepath.Base(path), ".yaml") + "-" + format
	}
	for _, path := range nodeExamples(t) {
		for format := range fileNames {
			dir := filepath.Join(r.dir, name(path, format))
			runGenhcl(t, "-c", path, "-o", dir, "--kind", "module", "--format", format)
			writeFile(t, filepath.Join(dir, "override.tf.json"),
				asJSON(t, object{"resource": object{"helm_release": object{"karpenter_crds": mirrored, "karpenter_controller": mirrored}}}))
			root = fmt.Appendf(root, "module %q { source = \"./%[1]s\" }\n", name(path, format))
		}
	}
	writeFile(t, filepath.Join(r.dir, "main.tf"), root)
	r.init()
	r.requireFormatted()
	plan := r.plan()
	for _, path := range nodeExamples(t) {
		printed, _ := runGenhcl(t, "manifests", "-c", path)
		var controllers []any
		for format := range fileNames {
			resources := planned(plan, "module."+name(path, format))
			values := resources["helm_release.karpenter_nodes"]["values"].([]any)
			installed := parseObjects(t, []byte(values[0].(string)))[0]["objects"]
			assert.JSONEq(t, string(asJSON(t, parseObjects(t, []byte(printed)))), string(asJSON(t, installed)), path)
			controllers = append(controllers, resources["helm_release.karpenter_controller"]["values"])
		}
		assert.Contains(t, fmt.Sprint(controllers[0]), `"clusterName":"demo"`)
		assert.Equal(t, controllers[0], controllers[1], path)
	}
}
