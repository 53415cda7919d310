package infra_test

import (
	"encoding/json"
	"slices"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/genhcl/genhcl/infra"
	"github.com/genhcl/genhcl/infra/eks"
	"github.com/genhcl/genhcl/infra/nodepool"
	"github.com/genhcl/genhcl/internal/terraform/values"
	"github.com/genhcl/genhcl/internal/testkit"
)

type requirement struct {
	Key, Operator string
	Values        []string
}

func defaultRequirements(t *testing.T, family eks.IPFamily) (requirements []requirement) {
	config := everyPart(prod, "1.14")
	config.Cluster.IPFamily, config.NodePools = family, map[string]nodepool.Spec{"default": {}}
	parts, err := infra.New(config)
	require.NoError(t, err)
	encoded, err := json.Marshal(values.Get(parts.Objects()[1], "spec", "template", "spec", "requirements"))
	require.NoError(t, err)
	require.NoError(t, json.Unmarshal(encoded, &requirements))
	return requirements
}

// meetsRequirements reports whether a node with the labels meets the requirements. Karpenter replaces a node that does
// not.
func meetsRequirements(t *testing.T, requirements []requirement, labels map[string]string) bool {
	return !slices.ContainsFunc(requirements, func(r requirement) bool {
		switch r.Operator {
		case "In":
			return !slices.Contains(r.Values, labels[r.Key])
		case "NotIn":
			return slices.Contains(r.Values, labels[r.Key])
		}
		require.Equal(t, "Gt", r.Operator)
		value, _ := strconv.Atoi(labels[r.Key])
		bound, _ := strconv.Atoi(r.Values[0])
		return value <= bound
	})
}

func TestInAnIPv6ClusterTheDefaultPoolLosesOnlyXenInstances(t *testing.T) {
	ipv4, ipv6 := defaultRequirements(t, eks.IPv4), defaultRequirements(t, eks.IPv6)
	seen := map[string]bool{}
	for name, instanceType := range testkit.InstanceTypes(t) {
		labels := instanceType.Labels
		labels["karpenter.sh/capacity-type"] = "on-demand"
		hypervisor, allowedInIPv4 := labels["karpenter.k8s.aws/instance-hypervisor"], meetsRequirements(t, ipv4, labels)
		assert.Equal(t, allowedInIPv4 && hypervisor != "xen", meetsRequirements(t, ipv6, labels), name)
		if allowedInIPv4 {
			seen[hypervisor] = true
		}
	}
	assert.Equal(t, map[string]bool{"nitro": true, "xen": true, "": true}, seen, "bare metal has no hypervisor")
}
