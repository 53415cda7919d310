//go:build e2e

package test

import (
	"fmt"
	"net/http"
	"path/filepath"
	"slices"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/genhcl/genhcl/internal/testkit"

	"github.com/genhcl/genhcl/test/internal/rig"
)

// olderManifests returns the manifests of an older API, which is alpha or beta.
func olderManifests(t *testing.T, api string) []byte {
	t.Helper()
	archive, err := txtar.ParseFile("testdata/older.txtar")
	require.NoError(t, err)
	return archive.Files[slices.IndexFunc(archive.Files, func(f txtar.File) bool { return f.Name == api })].Data
}

// storedSpec returns the spec that the server would store for an object, with the CRD's defaults.
func storedSpec(s *rig.APIServer, o object) any {
	s.T.Helper()
	status, body := s.Request(http.MethodPatch, pathOf(o)+strictApply+"&dryRun=All", rig.AsJSON(s.T, o))
	require.Equal(s.T, http.StatusCreated, status, string(body))
	return rig.ParseObjects(s.T, body)[0]["spec"]
}

func TestTheCRDsAcceptOlderManifestsAndStoreTheirOwnUnchanged(t *testing.T) {
	t.Parallel()
	server, dir := rig.NewAPIServer(t), t.TempDir()
	for _, c := range []struct{ minor, own string }{
		{"0.29", "alpha"}, {"0.31", "alpha"}, {"0.32", "beta"}, {"0.37", "beta"}, {"1.0", ""}, {"1.14", ""},
	} {
		installCRDs(server, c.minor)
		for _, api := range []string{"alpha", "beta"} {
			file, written := filepath.Join(dir, api+".yaml"), olderManifests(t, api)
			rig.WriteFile(t, file, written)
			keys := fmt.Appendf(nil, "nodes: {instanceProfile: {name: old-nodes}}\nmanifests: [%q]", file)
			if c.minor == "0.32" && api == "alpha" {
				keys = append(keys, "\nallow: [provisioner-converted]"...)
			}
			objects, message := manifests(t, configForRelease(testkit.LastRelease(t, c.minor), keys))
			require.Empty(t, message, "%s on %s", api, c.minor)
			require.NotEmpty(t, objects)
			stored := map[string]any{}
			for _, o := range objects {
				stored[pathOf(o)] = storedSpec(server, o)
			}
			if api != c.own {
				continue
			}
			require.Len(t, objects, len(rig.ParseObjects(t, written)))
			for _, o := range rig.ParseObjects(t, written) {
				assert.Equal(t, storedSpec(server, o), stored[pathOf(o)], "%s on %s", pathOf(o), c.minor)
			}
		}
	}
}

func TestTakingOverWhatKubectlPrintsChangesNoOlderObject(t *testing.T) {
	t.Parallel()
	for api, minor := range map[string]string{"alpha": "0.31", "beta": "0.37"} {
		t.Run(api, func(t *testing.T) {
			c := newTestCluster(t, "terraform", "root", "json", testkit.LastRelease(t, minor))
			installCRDs(c.server, minor)
			written := rig.ParseObjects(t, olderManifests(t, api))
			var live []any
			for _, o := range written {
				applyObject(c.server, o)
				live = append(live, c.server.Get(pathOf(o)))
			}
			file := filepath.Join(c.files, "live.json")
			rig.WriteFile(t, file, rig.AsJSON(t, object{"apiVersion": "v1", "kind": "List", "items": live}))
			c.write("install: {crds: skip, pools: take-over, chart: {crdPath: null}}",
				fmt.Sprintf("manifests: [%q]", file),
				"{nodes: {instanceProfile: {name: old-nodes}}, nodePools: null}")
			c.MustApply()
			for i, o := range written {
				after := c.server.Get(pathOf(o))
				assert.Equal(t, "Helm", at(after, "metadata.labels").(object)["app.kubernetes.io/managed-by"])
				assert.Equal(t, at(live[i], "spec"), after["spec"], pathOf(o))
				assert.Equal(t, at(live[i], "metadata.generation"), at(after, "metadata.generation"), pathOf(o))
			}
		})
	}
}
