package drift_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/genhcl/genhcl/internal/cloud"
)

func TestWhatAPoolNewlyAllows(t *testing.T) {
	requires := func(key, rest string) string { return `node.requirements: [{key: ` + key + `, ` + rest + `}]` }
	const capacity, family = "karpenter.sh/capacity-type", "karpenter.k8s.aws/instance-family"
	const defaults = ". A pool's own requirements replace all the defaults"
	small := requires("karpenter.k8s.aws/instance-cpu", `operator: Lt, values: ["17"]`)
	onDemand := requires(capacity, `operator: In, values: [on-demand]`)
	for _, c := range []struct{ old, next, want string }{
		{``, small, "spot instances, arm64, GPUs" + defaults},
		{``, requires(family, `operator: In, values: [m7i]`), "spot instances" + defaults},
		{``, requires(capacity, `operator: In, values: [on-demand, {expr: var.a}]`), "arm64, GPUs" + defaults},
		{onDemand, small, "spot instances"},
		{requires(capacity, `operator: In, values: [spot]`), ``, "on-demand instances"},
		{requires(family, `operator: In, values: [m7i]`), requires(family, `operator: In, values: [m7g]`), "arm64"},
		{small, ``, ""},
		{`install.pools: take-over`, small, ""},
	} {
		var got string
		for _, reason := range cloud.Impact(build(t, onAWS, c.old), build(t, onAWS, c.next)).Pools[0].Reasons {
			if names, found := strings.CutPrefix(reason.Message, "the pool now allows what it did not: "); found {
				got = names
				assert.Equal(t, none, reason.Effect)
				assert.Equal(t, "nodePools.p.template.spec.requirements", reason.Field())
			}
		}
		assert.Equal(t, c.want, got, c)
	}
}
