package test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/genhcl/genhcl/internal/testkit"
)

// otherClouds holds the folder of each one's reference data.
var otherClouds = map[string]string{"azure": "azure/1.14", "alibaba": "alibaba/0.2"}

func cloudExamples(t *testing.T, cloud string) []string {
	paths, err := filepath.Glob("../examples/" + cloud + "/*.yaml")
	require.NoError(t, err)
	require.NotEmpty(t, paths)
	return paths
}

// variant copies a cloud's examples to a folder, and returns the path of one with other values at some keys. Nil removes a key.
func variant(t *testing.T, example string, changes ...object) string {
	dir := t.TempDir()
	require.NoError(t, os.CopyFS(dir, os.DirFS(filepath.Dir(example))))
	config := parseObjects(t, readFile(t, example))[0]
	for _, change := range changes {
		merge(config, parseObjects(t, asJSON(t, object{"copy": change}))[0]["copy"])
	}
	path := filepath.Join(dir, "variant.json")
	writeFile(t, path, asJSON(t, config))
	return path
}

func merge(into object, changes any) {
	keys, _ := changes.(object)
	for key, value := range keys {
		inner, isMapping := value.(object)
		switch held, holdsOne := into[key].(object); {
		case value == nil:
			delete(into, key)
		case isMapping && holdsOne:
			merge(held, inner)
		default:
			into[key] = value
		}
	}
}

func yamlObject(t *testing.T, format string, args ...any) object {
	return parseObjects(t, fmt.Appendf(nil, format, args...))[0]
}

// envOf returns the controller's environment: each value, or where it comes from.
func envOf(values object) object {
	env := object{}
	for _, entry := range at(values, "controller.env").([]any) {
		if env[at(entry, "name").(string)] = at(entry, "value"); at(entry, "valueFrom") != nil {
			env[at(entry, "name").(string)] = at(entry, "valueFrom")
		}
	}
	return env
}

// unlisted returns the paths of ours that values.yaml lacks. An empty map there takes any key.
func unlisted(ours, upstream object, path string) (paths []string) {
	for key, value := range ours {
		inner, _ := value.(object)
		theirs, listed := upstream[key]
		if section, _ := theirs.(object); !listed {
			paths = append(paths, path+key)
		} else if len(section) > 0 {
			paths = append(paths, unlisted(inner, section, path+key+".")...)
		}
	}
	return paths
}

func TestTheOtherCloudsChartsReadEveryValueThatWeSet(t *testing.T) {
	everything := yamlObject(t, `install: {replicas: 3, logLevel: debug, resources: {requests: {cpu: 2}}, image: {repository: example.com/a, tag: b},
		featureGates: {spotToSpotConsolidation: true, nodeRepair: true, reservedCapacity: false, staticCapacity: true}}`)
	own := map[string]object{
		"azure": yamlObject(t, "{controller: {managedIdentity: {clientId: %s}}, install: {featureGates: {nodeOverlay: true}}}", subscription),
	}
	for cloud, reference := range otherClouds {
		upstream := parseObjects(t, testkit.ReferenceFile(t, reference, "values.yaml"))[0]
		for _, example := range cloudExamples(t, cloud) {
			printed, _ := runGenhcl(t, "manifests", "--values", "-c", variant(t, example, everything, own[cloud]))
			values := parseObjects(t, []byte(printed))[0]
			assert.Empty(t, unlisted(values, upstream, ""), example)
			assert.Equal(t, "example.com/a", at(values, "controller.image.repository"))
		}

		// No key of the chart's own gets the warning for one that it ignores, and another does.
		for _, key := range []string{"controller.env", "serviceAccount.name", "settings.clusterName", "settings.clusterEndpoint", "settings.clusterID", "settings.region"} {
			section, name, _ := strings.Cut(key, ".")
			delete(upstream[section].(object), name) // which genhcl keeps for itself
		}
		upstream["unheardOf"] = true
		_, warnings := runGenhcl(t, "validate", "-c", variant(t, cloudExamples(t, cloud)[0], object{"install": object{"values": upstream}}))
		assert.Equal(t, 1, strings.Count(warnings, "ignores this key"), warnings)
		assert.Contains(t, warnings, "install.values.unheardOf: the chart of")
	}
}

// installOn applies a cloud's example to an API server, with stand-ins for the cloud's resources and the charts.
func installOn(t *testing.T, server *apiServer, version, example string, exported map[string][]string, changes object) *root {
	r, charts := newRoot(t, "terraform", nil).offline(), t.TempDir()
	require.NoError(t, os.CopyFS(charts, standIns(t, version)))
	local := object{"path": filepath.Join(charts, "karpenter")}
	if strings.HasPrefix(version, "azure") {
		local["crdPath"] = filepath.Join(charts, "karpenter-crd")
	}
	home := filepath.Join(r.env["HOME"], ".kube")
	require.NoError(t, os.Rename(server.kubeconfig(home, "other"), filepath.Join(home, "config")))

	config := variant(t, example, changes, object{"install": object{"chart": local}})
	runGenhcl(t, "-c", config, "-o", r.dir, "--format", "hcl")
	r.requireFormatted()
	r.standInForCloud(".", exported)
	r.init()
	r.apply()
	r.requireNoChanges()
	printed, _ := runGenhcl(t, "manifests", "-c", config)
	objects := parseObjects(t, []byte(printed))
	require.NotEmpty(t, objects)
	for _, o := range objects {
		assert.Empty(t, missing(o, server.get(pathOf(o)), ""))
	}
	return r
}

// assertGuarded tries, on what [installOn] has installed, a lapsed login and a new name for the controller's identity.
func assertGuarded(t *testing.T, r *root, server *apiServer, says string) {
	kubeconfig, main := filepath.Join(r.env["HOME"], ".kube", "config"), filepath.Join(r.dir, "karpenter.tf")
	sound, generated, before := readFile(t, kubeconfig), readFile(t, main), []any{r.tracked(), server.releases()}
	writeFile(t, kubeconfig, bytes.ReplaceAll(sound, []byte(adminToken), []byte("lapsed")))
	requireSays(t, r.Destroy(t.Context()), "Helm cannot reach the cluster")
	requireSays(t, r.Apply(t.Context()), lostSight)
	writeFile(t, kubeconfig, sound)

	writeFile(t, main, bytes.ReplaceAll(generated, []byte("karpenter-controller-"), []byte("renamed-")))
	requireSays(t, r.Apply(t.Context()), says, "-replace=terraform_data.karpenter_applied")
	writeFile(t, main, generated)
	after := []any{r.tracked(), server.releases()}
	assert.Equal(t, before, after)
}
