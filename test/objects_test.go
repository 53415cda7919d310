//go:build e2e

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

func configForRelease(version string, rest []byte) string {
	return fmt.Sprintf("cluster: {name: prod, region: us-west-2}\nkarpenter: {version: %s}\n%s", version, rest)
}

var sections = map[string]string{
	"NodePool": "nodePools", "EC2NodeClass": "nodeClasses", "AKSNodeClass": "nodeClasses",
	"ECSNodeClass": "nodeClasses",
}

// droppedPaths returns the paths in a config's specs that are absent from the generated v1 objects.
func droppedPaths(config object, objects []object) (paths []string) {
	for _, o := range objects {
		specs, _ := config[sections[o["kind"].(string)]].(object)
		if spec, ok := specs[at(o, "metadata.name").(string)]; ok {
			written := maps.Clone(o["spec"].(object))
			written["metadata"] = o["metadata"]
			paths = append(paths, missingPaths(spec, written, "")...)
		}
	}
	return paths
}

func TestTheCRDsOfEveryMinorAcceptOurObjects(t *testing.T) {
	t.Parallel()
	server, minors := newAPIServer(t), testkit.MinorsWithCharts(t)
	features, err := txtar.ParseFile("testdata/features.txtar")
	require.NoError(t, err)
	known := release.Minors()
	newest := known[len(known)-1]

	for _, minor := range minors {
		server.installCRDs(minor)
		version := testkit.LastRelease(t, minor)
		parsed, err := release.Parse(version)
		require.NoError(t, err)
		for _, feature := range features.Files {
			first, _, _ := strings.Cut(feature.Name, " ")
			objects, message := manifests(t, configForRelease(version, feature.Data))
			if slices.Index(known, minor) < slices.Index(known, first) {
				assert.Empty(t, objects, "%s on %s", feature.Name, minor)
				assert.Contains(t, message, "needs Karpenter "+first+" or later", "%s on %s", feature.Name, minor)
				// If both releases use the v1 API, the older CRDs must reject the feature too.
				if parsed.API() == release.V1 && !strings.HasSuffix(feature.Name, "!") {
					later, _ := manifests(t, configForRelease(newest, feature.Data))
					assert.True(t, slices.ContainsFunc(later, func(o object) bool { return server.rejection(o) != "" }),
						"%s accepts %s", minor, feature.Name)
				}
				continue
			}
			require.NotEmpty(t, objects, "%s on %s: %s", feature.Name, minor, message)
			for _, o := range objects {
				assert.Empty(t, server.rejection(o), "%s on %s", feature.Name, minor)
			}
			if parsed.API() == release.V1 && !strings.HasSuffix(feature.Name, "rewritten") {
				assert.Empty(t, droppedPaths(parseObjects(t, feature.Data)[0], objects), "%s on %s", feature.Name,
					minor)
			}
		}
		if parsed.API() != release.Alpha { // the alpha CRDs do not validate labels
			assertLabelsAgree(t, server, parsed)
		}
	}

	server.assertAccepts(nodeExamples(t))
	for cloud, reference := range otherClouds {
		server.installCRDs(reference)
		server.assertAccepts(cloudExamples(t, cloud))
	}
}

// assertAccepts checks that the configs produce no warning, and that the server accepts all their objects.
func (s *apiServer) assertAccepts(configs []string) {
	for _, path := range configs {
		printed, warnings := runGenhcl(s.t, "manifests", "-c", path)
		assert.Empty(s.t, warnings, path)
		for _, o := range parseObjects(s.t, []byte(printed)) {
			assert.Empty(s.t, s.rejection(o), path)
		}
	}
}

// assertLabelsAgree checks that genhcl and a release's CRD agree on which of AWS's labels the release has.
func assertLabelsAgree(t *testing.T, server *apiServer, v release.Version) {
	objects, _ := manifests(t, configForRelease(v.String(), []byte("nodePools: {default: {}}")))
	pool := objects[1]
	for label, span := range releases.AWSLabels {
		at(pool, "spec.template.spec").(object)["requirements"] = []object{{"key": label, "operator": "Exists"}}
		if strings.HasPrefix(label, "karpenter.k8s.aws/") {
			assert.Equal(t, v.In(span), server.rejection(pool) == "", "%s on %s", label, v)
		}
	}
}

func nodeExamples(t *testing.T) []string {
	paths, err := filepath.Glob("../examples/nodes/*.yaml")
	require.NoError(t, err)
	require.NotEmpty(t, paths)
	return paths
}

// The examples are modules of one root. Its Helm provider can reach no cluster, because a plan must not need one.
func TestTheNodeExamplesPlanWithNoAPIServer(t *testing.T) {
	t.Parallel()
	cloud, charts := newFakeAWS(t), newRegistry(t, "1.14.1")
	cloud.createCluster("eu-west-1", "demo")
	cloud.tagSubnet("eu-west-1", "demo")
	cloud.overrideCluster("demo",
		fmt.Sprintf(`{"resourcesVpcConfig": {"clusterSecurityGroupId": "sg-0a"}, "endpoint": %q}`,
			at(parseObjects(t, readFile(t, "../examples/nodes/private.yaml"))[0], "cluster.endpoint")))
	r := newRoot(t, "terraform", cloud)
	r.trust(charts)
	root := fmt.Appendf(nil,
		"provider \"aws\" { region = \"eu-west-1\" }\n"+
			"provider \"helm\" { kubernetes = { host = \"https://127.0.0.1:%s\" } }\n", freePorts(t, 1)[0])
	mirrored := object{"repository": charts.url}
	name := func(path, format string) string {
		return strings.TrimSuffix(filepath.Base(path), ".yaml") + "-" + format
	}
	for _, path := range nodeExamples(t) {
		for format := range fileNames {
			dir := filepath.Join(r.dir, name(path, format))
			runGenhcl(t, "-c", path, "-o", dir, "--kind", "module", "--format", format)
			writeFile(t, filepath.Join(dir, "override.tf.json"),
				asJSON(t, object{"resource": object{"helm_release": object{
					"karpenter_crds":       mirrored,
					"karpenter_controller": mirrored,
				}}}))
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
