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

	"github.com/genhcl/genhcl/test/internal/rig"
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
	server, minors := rig.NewAPIServer(t), testkit.MinorsWithCharts(t)
	features, err := txtar.ParseFile("testdata/features.txtar")
	require.NoError(t, err)
	known := release.Minors()
	newest := known[len(known)-1]

	for _, minor := range minors {
		installCRDs(server, minor)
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
					assert.True(t,
						slices.ContainsFunc(later, func(o object) bool { return rejection(server, o) != "" }),
						"%s accepts %s", minor, feature.Name)
				}
				continue
			}
			require.NotEmpty(t, objects, "%s on %s: %s", feature.Name, minor, message)
			for _, o := range objects {
				assert.Empty(t, rejection(server, o), "%s on %s", feature.Name, minor)
			}
			if parsed.API() == release.V1 && !strings.HasSuffix(feature.Name, "rewritten") {
				assert.Empty(t, droppedPaths(rig.ParseObjects(t, feature.Data)[0], objects), "%s on %s", feature.Name,
					minor)
			}
		}
		if parsed.API() != release.Alpha { // the alpha CRDs do not validate labels
			assertLabelsAgree(t, server, parsed)
		}
	}

	assertAccepts(server, nodeExamples(t))
	for cloud, reference := range otherClouds {
		installCRDs(server, reference)
		assertAccepts(server, cloudExamples(t, cloud))
	}
}

// assertAccepts checks that the configs produce no warning, and that the server accepts all their objects.
func assertAccepts(s *rig.APIServer, configs []string) {
	for _, path := range configs {
		printed, warnings := runGenhcl(s.T, "manifests", "-c", path)
		assert.Empty(s.T, warnings, path)
		for _, o := range rig.ParseObjects(s.T, []byte(printed)) {
			assert.Empty(s.T, rejection(s, o), path)
		}
	}
}

// assertLabelsAgree checks that genhcl and a release's CRD agree on which of AWS's labels the release has.
func assertLabelsAgree(t *testing.T, server *rig.APIServer, v release.Version) {
	objects, _ := manifests(t, configForRelease(v.String(), []byte("nodePools: {default: {}}")))
	pool := objects[1]
	for label, span := range releases.AWSLabels {
		at(pool, "spec.template.spec").(object)["requirements"] = []object{{"key": label, "operator": "Exists"}}
		if strings.HasPrefix(label, "karpenter.k8s.aws/") {
			assert.Equal(t, v.In(span), rejection(server, pool) == "", "%s on %s", label, v)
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
	cloud, charts := rig.NewAWS(t), newRegistry(t, "1.14.1")
	cloud.CreateCluster("eu-west-1", "demo")
	cloud.TagSubnet("eu-west-1", "demo")
	cloud.OverrideCluster("demo",
		fmt.Sprintf(`{"resourcesVpcConfig": {"clusterSecurityGroupId": "sg-0a"}, "endpoint": %q}`,
			at(rig.ParseObjects(t, rig.ReadFile(t, "../examples/nodes/private.yaml"))[0], "cluster.endpoint")))
	r := rig.NewRoot(t, "terraform", cloud)
	trustRegistry(r, charts)
	root := fmt.Appendf(nil,
		"provider \"aws\" { region = \"eu-west-1\" }\n"+
			"provider \"helm\" { kubernetes = { host = \"https://127.0.0.1:%s\" } }\n", rig.FreePorts(t, 1)[0])
	mirrored := object{"repository": charts.url}
	name := func(path, format string) string {
		return strings.TrimSuffix(filepath.Base(path), ".yaml") + "-" + format
	}
	for _, path := range nodeExamples(t) {
		for format := range rig.FileNames {
			dir := filepath.Join(r.Dir, name(path, format))
			runGenhcl(t, "-c", path, "-o", dir, "--kind", "module", "--format", format)
			rig.WriteFile(t, filepath.Join(dir, "override.tf.json"),
				rig.AsJSON(t, object{"resource": object{"helm_release": object{
					"karpenter_crds":       mirrored,
					"karpenter_controller": mirrored,
				}}}))
			root = fmt.Appendf(root, "module %q { source = \"./%[1]s\" }\n", name(path, format))
		}
	}
	rig.WriteFile(t, filepath.Join(r.Dir, "main.tf"), root)
	r.Initialize()
	r.RequireFormatted()
	plan := r.MustPlan()
	for _, path := range nodeExamples(t) {
		printed, _ := runGenhcl(t, "manifests", "-c", path)
		var controllers []object
		for format := range rig.FileNames {
			resources := planned(plan, "module."+name(path, format))
			installed := mergedValues(t, resources["helm_release.karpenter_nodes"])["objects"].(object)
			assert.ElementsMatch(t, rig.ParseObjects(t, []byte(printed)), slices.Collect(maps.Values(installed)), path)
			controllers = append(controllers, mergedValues(t, resources["helm_release.karpenter_controller"]))
		}
		assert.Equal(t, "demo", at(controllers[0], "settings.clusterName"))
		assert.Equal(t, controllers[0], controllers[1], path)
	}
}
