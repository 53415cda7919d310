package drift_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	"github.com/genhcl/genhcl/infra/impact"
	"github.com/genhcl/genhcl/internal/cloud"
	"github.com/genhcl/genhcl/internal/config"
)

const (
	none, fresh, may = impact.None, impact.New, impact.MayReplace
	replace, drain   = impact.Replace, impact.Drain
)

const onAWS = `cluster: {name: prod, region: eu-west-1}, karpenter.version: 1.14.1, install: {}, nodePools.p: {}`

// An edit is two configs, and what going from the first to the second does to the pool p. Each config is the entries of
// a YAML mapping, which are laid over the base. A key is a dotted path, in which pool, node and class are short for the
// pool p, its template.spec and the class default.
type edit struct {
	old, next string
	want      impact.Effect
	// reason is a part of a reason with that effect, as [describe] writes it. If it is empty, there must be no reason.
	reason string
}

var shorthand = map[string]string{
	"pool": "nodePools.p", "node": "nodePools.p.template.spec", "class": "nodeClasses.default",
	"version": "karpenter.version",
}

func build(t *testing.T, layers ...string) *cloud.Cluster {
	t.Helper()
	whole := map[string]any{}
	for _, layer := range layers {
		var entries map[string]any
		require.NoError(t, yaml.Unmarshal([]byte("{"+layer+"}"), &entries))
		for key, value := range entries {
			path := strings.Split(key, ".")
			if long, isShort := shorthand[path[0]]; isShort {
				path = append(strings.Split(long, "."), path[1:]...)
			}
			parent, last := whole, path[len(path)-1]
			for _, step := range path[:len(path)-1] {
				if parent[step] == nil {
					parent[step] = map[string]any{}
				}
				parent = parent[step].(map[string]any)
			}
			if parent[last] = value; value == nil {
				delete(parent, last)
			}
		}
	}
	content, err := json.Marshal(whole)
	require.NoError(t, err)
	doc, err := config.Parse("genhcl.json", content)
	require.NoError(t, err)
	built, _, err := config.Load(doc, config.Options{}, func(c *config.Cluster) (*cloud.Cluster, error) {
		return c.Cluster, nil
	})
	require.NoError(t, err)
	return built[0]
}

func describe(r impact.Reason) string {
	return fmt.Sprintf("%s%s: %s (%s)", map[bool]string{true: "old "}[r.Old], r.Field(), r.Message, r.Pace)
}

// check runs edits on a base config with the entries of shared.
func check(t *testing.T, base, shared string, edits []edit) {
	t.Helper()
	for _, e := range edits {
		t.Run(shared+" "+e.old+" to "+e.next, func(t *testing.T) {
			pools := cloud.Impact(build(t, base, shared, e.old), build(t, base, shared, e.next)).Pools
			pool := pools[slices.IndexFunc(pools, func(pool impact.Pool) bool { return pool.Name == "p" })]
			var reasons []string
			for _, reason := range pool.Reasons {
				if reason.Effect == pool.Effect() {
					reasons = append(reasons, describe(reason))
				}
			}
			assert.Equal(t, e.want, pool.Effect(), reasons)
			assert.Equal(t, e.want.Compare(may) >= 0, pool.Pace() != "", "a pace goes with a disruption")
			if e.reason == "" {
				assert.Empty(t, reasons)
			} else {
				assert.Contains(t, strings.Join(reasons, "\n"), e.reason)
			}
		})
	}
}
