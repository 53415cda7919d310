//go:build e2e

package test

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// envOf returns the controller's environment variables from the chart's values: each name with its value or valueFrom.
func envOf(values object) object {
	env := object{}
	for _, entry := range at(values, "controller.env").([]any) {
		name := at(entry, "name").(string)
		env[name] = at(entry, "value")
		if at(entry, "valueFrom") != nil {
			env[name] = at(entry, "valueFrom")
		}
	}
	return env
}

// installOn applies an Azure or Alibaba Cloud example to an API server, with stubs for the cloud's resources and for
// the charts.
func installOn(t *testing.T, server *apiServer, version, example string, exported map[string][]string,
	changes object,
) *root {
	r, charts := newRoot(t, "terraform", nil).offline(), t.TempDir()
	require.NoError(t, os.CopyFS(charts, stubCharts(t, version)))
	local := object{"path": filepath.Join(charts, "karpenter")}
	if strings.HasPrefix(version, "azure") {
		local["crdPath"] = filepath.Join(charts, "karpenter-crd")
	}
	home := filepath.Join(r.env["HOME"], ".kube")
	require.NoError(t, os.Rename(server.kubeconfig(home, "other"), filepath.Join(home, "config")))

	config := exampleWith(t, example, changes, object{"install": object{"chart": local}})
	runGenhcl(t, "-c", config, "-o", r.dir, "--format", "hcl")
	r.requireFormatted()
	r.stubCloudResources(".", exported)
	r.init()
	r.apply()
	r.requireNoChanges()
	printed, _ := runGenhcl(t, "manifests", "-c", config)
	objects := parseObjects(t, []byte(printed))
	require.NotEmpty(t, objects)
	for _, o := range objects {
		assert.Empty(t, missingPaths(o, server.get(pathOf(o)), ""))
	}
	return r
}

// assertGuarded checks that an install from [installOn] cannot be changed with an expired login, and that renaming the
// controller's identity fails with the message want.
func assertGuarded(t *testing.T, r *root, server *apiServer, want string) {
	kubeconfig, main := filepath.Join(r.env["HOME"], ".kube", "config"), filepath.Join(r.dir, "karpenter.tf")
	original, generated, before := readFile(t, kubeconfig), readFile(t, main), []any{
		r.stateResources(),
		server.releases(),
	}
	writeFile(t, kubeconfig, bytes.ReplaceAll(original, []byte(adminToken), []byte("lapsed")))
	requireErrorHas(t, r.Destroy(t.Context()), "Helm cannot reach the cluster")
	requireErrorHas(t, r.Apply(t.Context()), connectionLost)
	writeFile(t, kubeconfig, original)

	writeFile(t, main, bytes.ReplaceAll(generated, []byte("karpenter-controller-"), []byte("renamed-")))
	requireErrorHas(t, r.Apply(t.Context()), want, "-replace=terraform_data.karpenter_applied")
	writeFile(t, main, generated)
	after := []any{r.stateResources(), server.releases()}
	assert.Equal(t, before, after)
}
