package diff_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	"github.com/genhcl/genhcl/internal/command/diff"
	"github.com/genhcl/genhcl/internal/testkit"
	"github.com/genhcl/genhcl/release"
)

func between(t *testing.T, from, to string) *diff.Changes {
	a, err := release.Parse(from)
	require.NoError(t, err)
	b, err := release.Parse(to)
	require.NoError(t, err)
	found, err := diff.Between(a, b)
	require.NoError(t, err)
	return found
}

func onlyIn(list, other []string) []string {
	return slices.DeleteFunc(slices.Clone(list), func(item string) bool { return slices.Contains(other, item) })
}

func grantsOf(t *testing.T, action string, all []diff.Scope) (grants []testkit.Grant) {
	for _, scope := range all {
		require.NotEmpty(t, scope.Why)
		conditions := testkit.Conditions{}
		for operator, tests := range scope.Conditions {
			conditions[operator] = map[string]testkit.Strings{}
			for key, values := range tests {
				conditions[operator][key] = slices.Sorted(slices.Values(values))
			}
		}
		for _, resource := range scope.Resources {
			grants = append(grants, testkit.Grant{Action: action, Resource: resource, Conditions: conditions})
		}
	}
	return grants
}

func TestEveryPairOfReleasesMatchesTheReferenceData(t *testing.T) {
	type facts struct{ grants, actions, events, policies []string }
	reference := map[string]facts{}
	for _, minor := range testkit.ReferenceMinors(t) {
		upstream := testkit.ReferenceFacts(t, minor)
		f := facts{grants: testkit.Keys(upstream.Grants), policies: upstream.NodePolicies}
		for _, grant := range upstream.Grants {
			f.actions = append(f.actions, grant.Action)
		}
		for _, event := range upstream.Events {
			f.events = append(f.events, event["detail-type"]...)
		}
		reference[minor] = f
	}
	for from, before := range reference {
		for to, after := range reference {
			got := between(t, from, to)
			var lost, gained []testkit.Grant
			// Each key says whether the FROM release and the TO release must have the action.
			for want, actions := range map[[2]bool][]diff.Action{
				{false, true}: got.Permissions.Added,
				{true, false}: got.Permissions.Removed,
				{true, true}:  got.Permissions.Rescoped,
			} {
				for _, a := range actions {
					has := [2]bool{slices.Contains(before.actions, a.Action), slices.Contains(after.actions, a.Action)}
					require.Equal(t, want, has, a.Action)
					lost = append(lost, grantsOf(t, a.Action, a.Before)...)
					gained = append(gained, grantsOf(t, a.Action, a.After)...)
				}
			}
			for i, pair := range [][2][]string{
				{onlyIn(before.grants, after.grants), testkit.Keys(lost)},
				{onlyIn(after.grants, before.grants), testkit.Keys(gained)},
				{onlyIn(before.events, after.events), got.Events.Removed},
				{onlyIn(after.events, before.events), got.Events.Added},
				{onlyIn(before.policies, after.policies), got.NodePolicies.Removed},
				{onlyIn(after.policies, before.policies), got.NodePolicies.Added},
			} {
				require.ElementsMatch(t, pair[0], pair[1], "%s to %s, list %d", from, to, i)
			}
		}
	}
}

func TestChartKeysMatchUpstreamsValuesFiles(t *testing.T) {
	settings := func(minor string) (keys []string) {
		var values struct{ Settings map[string]any }
		require.NoError(t, yaml.Unmarshal(testkit.ReferenceFile(t, minor, "values.yaml"), &values))
		for key := range values.Settings {
			keys = append(keys, "settings."+key)
		}
		for gate := range values.Settings["featureGates"].(map[string]any) {
			keys = append(keys, "settings.featureGates."+gate)
		}
		return keys
	}
	want := onlyIn(settings("1.14"), settings("1.4"))
	require.NotEmpty(t, want)
	assert.ElementsMatch(t, want, between(t, "1.4", "1.14").ChartKeys.Added)
	assert.ElementsMatch(t, want, between(t, "1.14", "1.4").ChartKeys.Removed)

	// 0.32 accepts both keys, and 0.33 silently ignores the old key.
	queue := diff.Renaming{From: "settings.aws.interruptionQueueName", To: "settings.interruptionQueue"}
	assert.Contains(t, between(t, "0.31", "0.32").ChartKeys.Renamed, queue)
	assert.Contains(t, between(t, "0.32", "0.33").ChartKeys.Renamed, queue)
}
