//go:build e2e

package test

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"encoding/pem"
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/genhcl/genhcl/internal/testkit"

	"github.com/genhcl/genhcl/test/internal/rig"
)

// The tests download nothing, so they use stub charts in place of the official ones. The stubs have upstream's CRDs and
// default values.

// controllerTemplate stores the values that a controller would start with.
const controllerTemplate = `apiVersion: v1
kind: ConfigMap
metadata: {name: controller}
data:
  version: {{ .Chart.Version | quote }}
  values: {{ toJson .Values | quote }}
`

const crdTemplate = `{{- range $path, $_ := .Files.Glob "definitions/*" }}
{{- $crd := $.Files.Get $path | fromJson }}
{{- $_ := set $crd.metadata "annotations" (default dict $.Values.additionalAnnotations) }}
---
{{ toJson $crd }}
{{- end }}
`

// stubCharts returns the folders karpenter and karpenter-crd for a version. For Azure and Alibaba Cloud, put the cloud
// before the version, as in azure/1.14.2.
func stubCharts(t *testing.T, version string) fstest.MapFS {
	minor := strings.TrimPrefix(version[:strings.LastIndex(version, ".")], "v")
	version = version[strings.Index(version, "/")+1:]
	files := fstest.MapFS{}
	put := func(name string, content []byte) { files[name] = &fstest.MapFile{Data: content, Mode: 0o644} }
	for name, template := range map[string]string{"karpenter": controllerTemplate, "karpenter-crd": crdTemplate} {
		put(name+"/Chart.yaml", fmt.Appendf(nil, "{apiVersion: v2, name: %s, version: %s}", name, version))
		put(name+"/templates/all.yaml", []byte(template))
	}
	put("karpenter/values.yaml", testkit.ReferenceFile(t, minor, "values.yaml"))
	for i, crd := range referenceCRDs(t, minor) {
		put(fmt.Sprintf("karpenter/crds/%d.json", i), rig.AsJSON(t, crd))
		put(fmt.Sprintf("karpenter-crd/definitions/%d.json", i), rig.AsJSON(t, crd))
	}
	return files
}

func archive(t *testing.T, charts fstest.MapFS, name string) []byte {
	chart := fstest.MapFS{}
	for path, file := range charts {
		if strings.HasPrefix(path, name+"/") {
			chart[path] = file
		}
	}
	var packed bytes.Buffer
	zipped := gzip.NewWriter(&packed)
	files := tar.NewWriter(zipped)
	require.NoError(t, files.AddFS(chart))
	require.NoError(t, files.Close())
	require.NoError(t, zipped.Close())
	return packed.Bytes()
}

// registry is a local OCI registry that serves the stub charts.
type registry struct{ url, certificate string }

func newRegistry(t *testing.T, versions ...string) registry {
	const manifestType = "application/vnd.oci.image.manifest.v1+json"
	digest := func(content []byte) string { return fmt.Sprintf("sha256:%x", sha256.Sum256(content)) }
	contents := map[string][]byte{}
	for _, version := range versions {
		charts := stubCharts(t, version)
		for _, name := range []string{"karpenter", "karpenter-crd"} {
			base := "/v2/mirror/" + name
			blob := func(mediaType string, content []byte) object {
				contents[base+"/blobs/"+digest(content)] = content
				return object{
					"mediaType": "application/vnd.cncf.helm." + mediaType, "digest": digest(content),
					"size": len(content),
				}
			}
			manifest := rig.AsJSON(t, object{
				"schemaVersion": 2, "mediaType": manifestType,
				"config": blob("config.v1+json",
					rig.AsJSON(t, object{"apiVersion": "v2", "name": name, "version": version})),
				"layers": []object{blob("chart.content.v1.tar+gzip", archive(t, charts, name))},
			})
			contents[base+"/manifests/"+version], contents[base+"/manifests/"+digest(manifest)] = manifest, manifest
		}
	}
	server := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		assert.Empty(t, r.Header.Get("Authorization"), "a pull must be anonymous")
		content, found := contents[r.URL.Path]
		if !found {
			http.NotFound(w, r)
			return
		}
		w.Header().Set("Content-Type", manifestType)
		w.Header().Set("Content-Length", strconv.Itoa(len(content)))
		w.Header().Set("Docker-Content-Digest", digest(content))
		_, _ = w.Write(content) // Helm reports an incomplete response
	}))
	t.Cleanup(server.Close)
	certificate := filepath.Join(t.TempDir(), "registry.pem")
	rig.WriteFile(t, certificate, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}))
	return registry{"oci://" + strings.TrimPrefix(server.URL, "https://") + "/mirror", certificate}
}

func trustRegistry(r *rig.Root, charts registry) {
	r.AddEnv(map[string]string{"SSL_CERT_FILE": charts.certificate})
}

// installedController returns the version and values of the controller's stub chart, or nil if it is not installed.
func installedController(s *rig.APIServer, namespace string) (version any, values object) {
	s.T.Helper()
	stored := s.Get("/api/v1/namespaces/" + namespace + "/configmaps/controller")
	if stored == nil {
		return nil, nil
	}
	return at(stored, "data.version"), rig.ParseObjects(s.T, []byte(at(stored, "data.values").(string)))[0]
}
