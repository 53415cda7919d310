//go:build e2e

package test

import (
	"fmt"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/genhcl/genhcl/internal/testkit"
	"github.com/genhcl/genhcl/test/internal/rig"
)

// Helm has installed the controller, and kubectl a pool and a class, as most users of the community module have it.
func TestTheManualsStepsTakeOverARunningRelease(t *testing.T) {
	t.Parallel()
	l := newLocalInstall(t, "terraform", "1.14.1")
	server, dir := l.server, filepath.Dir(l.config)
	admin := filepath.Join(t.TempDir(), "kubeconfig")
	server.WriteContext(admin, rig.AdminToken)
	run := func(program string, args ...string) []byte {
		command := rig.IsolatedCommand(t, rig.Tool(t, program), append(args, "--kubeconfig", admin)...)
		command.Stderr = t.Output()
		printed, err := command.Output()
		require.NoError(t, err)
		return printed
	}
	installCRDs(server, "1.14")
	run("helm", "install", "karpenter", filepath.Join(dir, "charts", "karpenter"), "-n", "kube-system", "--skip-crds",
		"--set", "settings.clusterName=prod,priorityClassName=mine")
	applyObject(server, rig.YAMLObject(t, `{apiVersion: karpenter.k8s.aws/v1, kind: EC2NodeClass,
		metadata: {name: default}, spec: {amiSelectorTerms: [{alias: bottlerocket@v1.50.0}], %s}}`, liveNetwork))
	applyObject(server, rig.YAMLObject(t, livePool, "v1", "default",
		"{group: karpenter.k8s.aws, kind: EC2NodeClass, name: default}"))
	identities := func() []any {
		return []any{
			objectIdentity(server, defaultPool), objectIdentity(server, defaultClass),
			at(server.Get("/api/v1/namespaces/kube-system/configmaps/controller"), "metadata.uid"),
		}
	}
	before := identities()

	rig.WriteFile(t, filepath.Join(dir, "pools.yaml"), run("kubectl", "get", "nodepools,ec2nodeclasses", "-o", "yaml"))
	config := fmt.Sprintf("manifests: [pools.yaml], nodes: {role: {name: old-nodes}}, "+
		"install: {crds: take-over, pools: take-over, values: %s, %s}",
		run("helm", "get", "values", "karpenter", "-n", "kube-system", "-o", "json"), localCharts)
	page := testkit.ReadPage(t, "docs/how-to/adopt-an-install.md").Prose
	imported := regexp.MustCompile("`(helm_release.karpenter_controller: .*?)`").FindStringSubmatch(page)
	require.NotNil(t, imported)
	l.write(config + ", terraform: {import: {" + imported[1] + "}}")
	l.MustApply()
	assert.Equal(t, before, identities())
	assert.Contains(t, helmRevisions(server), "karpenter.v2")
	_, values := installedController(server, "kube-system")
	assert.Equal(t, "mine", values["priorityClassName"])

	l.write(config)
	l.RequireNoChanges()
}
