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

	"github.com/genhcl/genhcl/test/internal/rig"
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
func installOn(t *testing.T, server *rig.APIServer, version, example string, exported map[string][]string,
	changes object,
) *rig.Root {
	r, charts := rig.NewRoot(t, "terraform", nil).Offline(), t.TempDir()
	require.NoError(t, os.CopyFS(charts, stubCharts(t, version)))
	local := object{"path": filepath.Join(charts, "karpenter")}
	if strings.HasPrefix(version, "azure") {
		local["crdPath"] = filepath.Join(charts, "karpenter-crd")
	}
	home := filepath.Join(r.Env["HOME"], ".kube")
	require.NoError(t, os.Rename(server.Kubeconfig(home, "other"), filepath.Join(home, "config")))

	config := exampleWith(t, example, changes, object{"install": object{"chart": local}})
	runGenhcl(t, "-c", config, "-o", r.Dir, "--format", "hcl")
	r.RequireFormatted()
	stubCloudResources(r, ".", exported)
	r.Initialize()
	r.MustApply()
	r.RequireNoChanges()
	printed, _ := runGenhcl(t, "manifests", "-c", config)
	objects := rig.ParseObjects(t, []byte(printed))
	require.NotEmpty(t, objects)
	for _, o := range objects {
		assert.Empty(t, missingPaths(o, server.Get(pathOf(o)), ""))
	}
	return r
}

// assertGuarded checks that an install from [installOn] cannot be changed with an expired login, and that renaming the
// controller's identity fails with the message want.
func assertGuarded(t *testing.T, r *rig.Root, server *rig.APIServer, want string) {
	kubeconfig, main := filepath.Join(r.Env["HOME"], ".kube", "config"), filepath.Join(r.Dir, "karpenter.tf")
	original, generated, before := rig.ReadFile(t, kubeconfig), rig.ReadFile(t, main), []any{
		r.StateResources(),
		helmRevisions(server),
	}
	rig.WriteFile(t, kubeconfig, bytes.ReplaceAll(original, []byte(rig.AdminToken), []byte("lapsed")))
	rig.RequireErrorHas(t, r.Destroy(t.Context()), "Helm cannot reach the cluster")
	rig.RequireErrorHas(t, r.Apply(t.Context()), connectionLost)
	rig.WriteFile(t, kubeconfig, original)

	rig.WriteFile(t, main, bytes.ReplaceAll(generated, []byte("karpenter-controller-"), []byte("renamed-")))
	rig.RequireErrorHas(t, r.Apply(t.Context()), want, "-replace=terraform_data.karpenter_applied")
	rig.WriteFile(t, main, generated)
	after := []any{r.StateResources(), helmRevisions(server)}
	assert.Equal(t, before, after)
}
