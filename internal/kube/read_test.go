package kube

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestListReadsEveryPageAndTellsNoneFromMissing(t *testing.T) {
	replies := map[string]string{
		"/apis/apps/v1/namespaces/a/deployments?":     `{"metadata": {"continue": "more"}, "items": [1, 2]}`,
		"/apis/apps/v1/namespaces/a/deployments?more": `{"items": [3]}`,
		"/api/v1/nodes?": `{"items": []}`,
		"/api/v1/pods?":  `<html>Sign in</html>`,
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		reply, found := replies[r.URL.Path+"?"+r.URL.Query().Get("continue")]
		if !found {
			w.WriteHeader(http.StatusNotFound)
		}
		_, _ = fmt.Fprint(w, reply)
	}))
	defer server.Close()
	path := filepath.Join(t.TempDir(), "kubeconfig")
	require.NoError(t, os.WriteFile(path, fmt.Appendf(nil, "{current-context: a, "+
		"contexts: [{name: a, context: {cluster: a}}], clusters: [{name: a, cluster: {server: %q}}]}", server.URL), 0o600))
	client, err := Connect(Target{Kubeconfig: path}, time.Minute)
	require.NoError(t, err)

	for _, c := range []struct {
		resource Resource
		filter   Filter
		want     []int
	}{
		{Resource{"apps/v1", "deployments"}, Filter{Namespace: "a"}, []int{1, 2, 3}},
		{Resource{"v1", "nodes"}, Filter{}, []int{}},
		{Resource{"karpenter.sh/v1", "nodepools"}, Filter{}, nil},
	} {
		items, err := List[int](t.Context(), client, c.resource, c.filter)
		require.NoError(t, err)
		assert.Equal(t, c.want, items)
	}
	_, err = List[int](t.Context(), client, Resource{"v1", "pods"}, Filter{})
	assert.ErrorContains(t, err, "cannot list pods")
}
