//go:build e2e

package test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestTheManualsHandOverDeletesNothing(t *testing.T) {
	t.Parallel()
	l := newLocalInstall(t, "terraform", "1.14.1")
	server, page := l.server, string(readFile(t, "../docs/gitops.md"))
	const pools = "nodePools: {default: {}}, nodeClasses: {default: {amiSelectorTerms: [{alias: al2023@v20260714}]}}"
	l.write("install: {replicas: 3, " + localCharts + "}, " + pools)
	l.apply()
	instance := l.cloud.launch(prodRegion, "prod", l.cloud.createGroup(prodRegion, "nodes"), "karpenter.sh/nodepool",
		"default")
	server.createNodeClaim()
	snapshot := func() []any {
		version, values := server.controller("kube-system")
		return []any{version, values, server.get(defaultPool), server.get(defaultClass), server.get(crdsPath)["items"]}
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
	server.delete(secrets + "?labelSelector=" + record[1])
	server.delete("/apis/admissionregistration.k8s.io/v1/validatingadmissionpolicybindings/" + binding[1])
	l.write("install: {enabled: false, replicas: 3, " + localCharts + "}, " + pools)
	l.apply()
	assert.Len(t, server.get(secrets)["items"], 3, "Helm's records of the two charts and the guard stay")
	assert.Equal(t, before, snapshot())

	// GitOps then applies exactly what is already in the cluster, so no node drifts.
	printed, _ := runGenhcl(t, "manifests", "-c", l.config)
	objects := parseObjects(t, []byte(printed))
	require.Len(t, objects, 2)
	for _, o := range objects {
		server.apply(o)
		assert.InDelta(t, 1, at(server.get(pathOf(o)), "metadata.generation"), 0)
	}
	printed, _ = runGenhcl(t, "manifests", "--values", "-c", l.config)
	_, installed := server.controller("kube-system")
	assert.Empty(t, missingPaths(parseObjects(t, []byte(printed))[0], installed, ""))

	// A destroy still waits for the nodes. It leaves the releases that were removed from the state in the cluster.
	requireErrorHas(t, l.Destroy(t.Context()), "Karpenter still has instances")
	l.cloud.terminate(prodRegion, instance)
	require.NoError(t, l.Destroy(t.Context()))
	assert.Len(t, server.releases(), 2)
	assert.NotNil(t, server.get(defaultPool))
}
