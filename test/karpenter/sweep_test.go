//go:build e2e && sweep

package karpenter

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/genhcl/genhcl/internal/testkit"
)

// scenarios selects the tests that run under the policy of this release, with no mistake of their own. It
// leaves out those that run genhcl doctor, which notices a missing statement whether or not Karpenter needs it.
var scenarios = []string{
	"-log-grants", "-test.skip",
	"Sweep|Broken|Troubleshooting|Upgrade|OlderPolicy|Change|FirstRelease|Impact|Doctor|RouteFromANodeGroup",
}

// preferred are the tests to run without a statement, if they use it. The first ones are the quickest.
var preferred = []string{roleTest, spotTest, "TestCustomerKeysWithPodIdentity", "TestTheTutorial"}

// usage is what a run of the scenarios did with one statement.
type usage struct {
	// tests are those in which the statement allowed a request, and actions those that it allowed.
	tests, actions map[string]bool
	// grants has each "ACTION on TYPE" of the statement, and whether it allowed a request.
	grants map[string]bool
}

// runScenarios requires that all scenarios pass, and returns the usage of each statement that the controller had.
func runScenarios(t *testing.T, flags ...string) map[string]usage {
	printed, err := runTests(t, slices.Concat(scenarios, flags)...)
	require.NoError(t, err, printed)
	bySid := map[string]usage{}
	for _, line := range grantLine.FindAllStringSubmatch(printed, -1) {
		test, sid, action, resource, used := line[1], line[2], line[3], line[4], line[5] == "true"
		if _, found := bySid[sid]; !found {
			bySid[sid] = usage{map[string]bool{}, map[string]bool{}, map[string]bool{}}
		}
		u, grant := bySid[sid], "`"+action+"` on `"+resource+"`"
		u.grants[grant] = u.grants[grant] || used
		if used {
			u.tests[test], u.actions[action] = true, true
		}
	}
	require.NotEmpty(t, bySid)
	return bySid
}

var grantLine = regexp.MustCompile(`(?m)grant: (\S+) (\S+) (\S+) (\S+) (true|false)$`)

func TestSweep(t *testing.T) {
	bySid := runScenarios(t)
	var unneeded []string
	var table strings.Builder
	table.WriteString("\n| Statement | Test that fails without it | Grants that no test needs |\n| --- | --- | --- |\n")
	for _, sid := range slices.Sorted(maps.Keys(bySid)) {
		u := bySid[sid]
		candidates := slices.Concat(preferred, slices.Sorted(maps.Keys(u.tests)))
		at := slices.IndexFunc(candidates, func(test string) bool { return u.tests[test] })
		if at < 0 {
			unneeded = append(unneeded, sid)
			table.WriteString("| `" + sid + "` | None | All |\n")
			continue
		}
		actions := strings.ReplaceAll(strings.Join(slices.Sorted(maps.Keys(u.actions)), "|"), "*", `\w*`)
		requireCaught(t, sid, candidates[at], "not authorized to perform: ("+actions+") ")
		maps.DeleteFunc(u.grants, func(_ string, used bool) bool { return used })
		unused := strings.Join(slices.Sorted(maps.Keys(u.grants)), ", ")
		table.WriteString("| `" + sid + "` | `" + candidates[at] + "` | " + cmp.Or(unused, "None") + " |\n")
	}
	requireCaught(t, "queue-name", spotTest, "not authorized to perform: sqs:GetQueueUrl")

	// All scenarios pass without any of these statements, so they also pass without each one.
	without := runScenarios(t, "-break", strings.Join(unneeded, ","))
	for _, sid := range unneeded {
		assert.NotContains(t, without, sid)
	}
	t.Cleanup(func() { // after the subtests, which are parallel
		if !t.Failed() {
			testkit.GoldenPage(t, "docs/contributing/permission-sweep.md", "sweep", "Permission sweep", table.String())
		}
	})
}
