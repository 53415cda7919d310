package test

import (
	"net/http"
	"regexp"
	"strings"
	"testing"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestTheManualsHandOverDeletesNothing(t *testing.T) {
	t.Parallel()
	l := newLocalInstall(t, "terraform", "1.14.1")
	server, page := l.server, string(readFile(t, "../docs/gitops.md"))
	const pools = "nodePools: {default: {}}"
	l.write("install: {replicas: 3, " + localCharts + "}, " + pools)
	l.apply()
	everything := func() []any {
		version, values := server.controller("kube-system")
		return []any{version, values, server.get(defaultPool), server.get(firstClass), server.get(crdsPath)["items"]}
	}
	before := everything()
	require.NotContains(t, before, object(nil))

	// As the manual says: without its settings the provider reaches no cluster, and takes the releases for gone.
	assert.Contains(t, l.write(pools), "leave them running unmanaged")
	assert.Empty(t, addresses(l.plan(), tfjson.Actions.Delete))

	forget := regexp.MustCompile(`terraform -chdir=terraform state rm (.*)`).FindStringSubmatch(page)
	require.NotNil(t, forget)
	for address := range strings.FieldsSeq(forget[1]) {
		require.NoError(t, l.StateRm(t.Context(), address))
	}
	l.write("install: {enabled: false, replicas: 3, " + localCharts + "}, " + pools)
	l.requireNoChanges()
	record := regexp.MustCompile(`kubectl delete secret -n kube-system -l (\S+)`).FindStringSubmatch(page)
	require.NotNil(t, record)
	const secrets = "/api/v1/namespaces/kube-system/secrets"
	status, _ := server.request(http.MethodDelete, secrets+"?labelSelector="+record[1], nil)
	require.Equal(t, http.StatusOK, status)
	assert.Len(t, server.get(secrets)["items"], 2, "the records of the two official charts stay")
	assert.Equal(t, before, everything())

	// What GitOps then applies is what is there, so no node drifts.
	printed, _ := runGenhcl(t, "manifests", "-c", l.config)
	objects := parseObjects(t, []byte(printed))
	require.Len(t, objects, 2)
	for _, o := range objects {
		server.apply(o)
		assert.InDelta(t, 1, at(server.get(pathOf(o)), "metadata.generation"), 0)
	}
	printed, _ = runGenhcl(t, "manifests", "--values", "-c", l.config)
	_, installed := server.controller("kube-system")
	assert.Empty(t, missing(parseObjects(t, []byte(printed))[0], installed, ""))
}
