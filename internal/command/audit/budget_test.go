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

// allowsAndDenies returns a policy with a statement for ec2:* on each resource. Every second statement is a Deny.
func allowsAndDenies(t *testing.T, resources policyeval.Strings) string {
	var statements []policyeval.Statement
	for i, resource := range resources {
		statements = append(statements, policyeval.Statement{
			Effect:   []string{policyeval.Allow, policyeval.Deny}[i%2],
			Action:   policyeval.Strings{"ec2:*"},
			Resource: policyeval.Strings{resource},
		})
	}
	return documentOf(t, statements...)
}

// The test measures work as bytes allocated because, unlike time, that does not depend on the machine's load.
func TestLargeAndHardPoliciesTakeLimitedWork(t *testing.T) {
	const maxAllocated = 200 << 20
	complete := testkit.PolicyOf(t, grantsOf(t, prod, "1.14"))
	everything, exponential := policyeval.Strings{"*"}, policyeval.Strings{"*a" + strings.Repeat("?", 20)}
	allow := func(actions, resources policyeval.Strings) policyeval.Statement {
		return policyeval.Statement{Effect: policyeval.Allow, Action: actions, Resource: resources}
	}
	for name, c := range map[string]struct {
		policies        []string
		passes, runsOut bool
	}{
		"100 statements": {
			policies: []string{complete, allowsAndDenies(t, numbered("arn:aws:ec2:*:*:*/team%d*", 100))},
		},
		"100 statements with several wildcards": {
			policies: []string{complete, allowsAndDenies(t, numbered("arn:aws:ec2:*:*:*a*%d*b*", 100))},
		},
		"as many actions as ReadOnlyAccess": {passes: true, policies: []string{complete, documentOf(t,
			allow(numbered("service%d:Describe*", 3000), everything),
		)}},
		"patterns that take exponential time": {runsOut: true, policies: []string{documentOf(t,
			allow(everything, exponential),
			policyeval.Statement{Effect: policyeval.Allow, Action: everything, NotResource: exponential},
		)}},
		"20 policies of 50,000 grants": {runsOut: true, policies: append(slices.Repeat([]string{documentOf(t,
			allow(numbered("s3:%d", 350), numbered("arn:aws:s3:::%d", 145)),
		)}, 20), complete)},
	} {
		t.Run(name, func(t *testing.T) {
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			report := mustAudit(t, prod, "1.14", c.policies...)
			text := report.Text()
			runtime.ReadMemStats(&after)

			assert.Less(t, int(after.TotalAlloc-before.TotalAlloc), maxAllocated)
			assert.Empty(t, report.Missing)
			assert.Equal(t, c.passes, report.Passed, report.Summary())
			assert.Equal(t, c.runsOut, strings.Contains(text, "patterns to compare"), report.Summary())
			assert.Equal(t, text, mustAudit(t, prod, "1.14", c.policies...).Text(), "a second run differs")
		})
	}
}
