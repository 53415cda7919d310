package audit_test

import (
	"encoding/json"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/genhcl/genhcl/internal/aws/policyeval"
	"github.com/genhcl/genhcl/internal/command/audit"
	"github.com/genhcl/genhcl/internal/testkit"
)

func numbered(format string, count int) (texts policyeval.Strings) {
	for i := range count {
		texts = append(texts, fmt.Sprintf(format, i))
	}
	return texts
}

func documentOf(t *testing.T, statements ...policyeval.Statement) string {
	encoded, err := json.Marshal(audit.Document{Version: "2012-10-17", Statement: statements})
	require.NoError(t, err)
	return string(encoded)
}

// allowsAndDenies has a statement for ec2:* on each resource. Every second one denies.
func allowsAndDenies(t *testing.T, resources policyeval.Strings) string {
	var statements []policyeval.Statement
	for i, resource := range resources {
		effect := []string{policyeval.Allow, policyeval.Deny}[i%2]
		statements = append(statements, policyeval.Statement{Effect: effect, Action: policyeval.Strings{"ec2:*"}, Resource: policyeval.Strings{resource}})
	}
	return documentOf(t, statements...)
}

// The bytes that an audit allocates stand for its work: unlike time, they do not depend on the machine's load.
func TestLargeAndHardPoliciesTakeLimitedWork(t *testing.T) {
	const mostAllocated = 200 << 20
	own := testkit.PolicyOf(t, grantsOf(t, home, "1.14"))
	everything, tangle := policyeval.Strings{"*"}, policyeval.Strings{"*a" + strings.Repeat("?", 20)}
	for name, c := range map[string]struct {
		policies           []string
		passes, isCutShort bool
	}{
		"100 statements": {policies: []string{own, allowsAndDenies(t, numbered("arn:aws:ec2:*:*:*/team%d*", 100))}},
		"100 statements with several wildcards": {
			policies: []string{own, allowsAndDenies(t, numbered("arn:aws:ec2:*:*:*a*%d*b*", 100))},
		},
		"as many actions as ReadOnlyAccess": {passes: true, policies: []string{own, documentOf(t,
			policyeval.Statement{Effect: policyeval.Allow, Action: numbered("service%d:Describe*", 3000), Resource: everything},
		)}},
		"patterns that take exponential time": {isCutShort: true, policies: []string{documentOf(t,
			policyeval.Statement{Effect: policyeval.Allow, Action: everything, Resource: tangle},
			policyeval.Statement{Effect: policyeval.Allow, Action: everything, NotResource: tangle},
		)}},
		"20 policies of 50,000 grants": {isCutShort: true, policies: append(slices.Repeat([]string{documentOf(t,
			policyeval.Statement{Effect: policyeval.Allow, Action: numbered("s3:%d", 350), Resource: numbered("arn:aws:s3:::%d", 145)},
		)}, 20), own)},
	} {
		t.Run(name, func(t *testing.T) {
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			report := hold(t, home, "1.14", c.policies...)
			text := report.Text()
			runtime.ReadMemStats(&after)

			assert.Less(t, int(after.TotalAlloc-before.TotalAlloc), mostAllocated)
			assert.Empty(t, report.Missing)
			assert.Equal(t, c.passes, report.Passed, report.Tally())
			assert.Equal(t, c.isCutShort, strings.Contains(text, "patterns to compare"), report.Tally())
			assert.Equal(t, text, hold(t, home, "1.14", c.policies...).Text(), "a second run differs")
		})
	}
}
