package drift_test

import "testing"

func TestLiftingAFreeze(t *testing.T) {
	budgets := func(list string) string { return `pool.disruption.budgets: [` + list + `]` }
	const zero, hidden = `{nodes: "0", reasons: [Drifted]}`, `{nodes: {expr: var.n}}`
	const daily = `{nodes: "0", schedule: "@daily", duration: 1h}`
	frozen := budgets(zero + `, {nodes: "2"}`)
	check(t, onAWS, ``, []edit{
		{frozen, budgets(`{nodes: "2"}`), may, "already drifted are now replaced"},
		{frozen, budgets(`{nodes: "2"}`), may, "(at most 2 nodes at a time)"},
		{frozen, ``, may, "old nodePools.p.disruption.budgets: no longer blocks drift"},
		{budgets(`{nodes: 0%}`), budgets(daily), may, "none for 1h"},
		{`pool.extra.disruption.budgets: [` + zero + `]`, ``, may, "old nodePools.p.extra.disruption.budgets"},
		{budgets(zero + `,` + hidden), budgets(hidden), may, "may no longer block drift"},
		{budgets(zero + `,` + hidden), budgets(zero + `,` + hidden), none, ""},
		{frozen, budgets(`{nodes: "0"}`), none, ""},
		{``, frozen, none, ""},
		{budgets(daily), ``, none, ""},
		{budgets(`{nodes: "0", reasons: [Empty]}`), ``, none, ""},
	})
	check(t, onAWS, `version: 0.37.8, install.featureGates.drift: false`, []edit{
		{budgets(`{nodes: "0"}`), ``, none, ""},
	})
}
