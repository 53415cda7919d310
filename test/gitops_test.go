//go:build e2e

package test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/genhcl/genhcl/test/internal/rig"
)

func TestTheManualsHandOverDeletesNothing(t *testing.T) {
	t.Parallel()
	l := newLocalInstall(t, "terraform", "1.14.1")
	server, page := l.server, string(rig.ReadFile(t, "../docs/how-to/use-gitops.md"))
	const pools = "nodePools: {default: {}}, nodeClasses: {default: {amiSelectorTerms: [{alias: al2023@v20260714}]}}"
	l.write("install: {replicas: 3, " + localCharts + "}, " + pools)
	l.MustApply()
	instance := l.cloud.Launch(prodRegion, "prod", l.cloud.CreateGroup(prodRegion, "nodes"), "karpenter.sh/nodepool",
		"default")
	createNodeClaim(server)
	snapshot := func() []any {
		version, values := installedController(server, "kube-system")
		return []any{version, values, server.Get(defaultPool), server.Get(defaultClass), server.Get(crdsPath)["items"]}
	}
	before := snapshot()
	require.NotContains(t, before, object(nil))

	forget := regexp.MustCompile(`terraform -chdir=terraform state rm (.*)`).FindStringSubmatch(page)
	require.NotNil(t, forget)
	for address := range strings.FieldsSeq(forget[1]) {
		require.NoError(t, l.StateRm(t.Context(), strings.Trim(address, "'")))
	}
	record := regexp.MustCompile(`kubectl delete secret -n kube-system -l (\S+)`).FindStringSubmatch(page)
	binding := regexp.MustCompile(`kubectl delete validatingadmissionpolicybinding (\S+)`).FindStringSubmatch(page)
	require.NotNil(t, record)
	require.NotNil(t, binding)
	const secrets = "/api/v1/namespaces/kube-system/secrets"
	server.Delete(secrets + "?labelSelector=" + record[1])
	server.Delete("/apis/admissionregistration.k8s.io/v1/validatingadmissionpolicybindings/" + binding[1])
	l.write("install: {enabled: false, replicas: 3, " + localCharts + "}, " + pools)
	l.MustApply()
	assert.Len(t, server.Get(secrets)["items"], 3, "Helm's records of the two charts and the guard stay")
	assert.Equal(t, before, snapshot())

	// GitOps then applies exactly what is already in the cluster, so no node drifts.
	printed, _ := runGenhcl(t, "manifests", "-c", l.config)
	objects := rig.ParseObjects(t, []byte(printed))
	require.Len(t, objects, 2)
	for _, o := range objects {
		applyObject(server, o)
		assert.InDelta(t, 1, at(server.Get(pathOf(o)), "metadata.generation"), 0)
	}
	printed, _ = runGenhcl(t, "manifests", "--values", "-c", l.config)
	_, installed := installedController(server, "kube-system")
	assert.Empty(t, missingPaths(rig.ParseObjects(t, []byte(printed))[0], installed, ""))

	// A destroy still waits for the nodes. It leaves the releases that were removed from the state in the cluster.
	rig.RequireErrorHas(t, l.Destroy(t.Context()), "Karpenter still has instances")
	l.cloud.Terminate(prodRegion, instance)
	require.NoError(t, l.Destroy(t.Context()))
	assert.Len(t, helmRevisions(server), 2)
	assert.NotNil(t, server.Get(defaultPool))
}
