package adopt

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/genhcl/genhcl/internal/aws/account"
	"github.com/genhcl/genhcl/internal/aws/policyeval"
)

func TestTheDifferencesNameAStatementThatWasNotCompared(t *testing.T) {
	needed := policyeval.Statement{
		Effect: policyeval.Allow, Action: policyeval.Strings{"ec2:RunInstances"}, Resource: policyeval.Strings{"*"},
	}
	huge := policyeval.Statement{
		Effect: policyeval.Allow, Source: "old, statement 2",
		Action:   slices.Repeat(policyeval.Strings{"s3:*"}, 400),
		Resource: slices.Repeat(policyeval.Strings{"*"}, 400),
	}
	needs := policyeval.NewExcessChecker([]policyeval.Statement{needed}, nil, new(policyeval.Budget))
	old := compare(account.Policy{Name: "old", Statements: []policyeval.Statement{needed, huge}}, needs)
	assert.Equal(t, []string{
		"old has statements with too many actions, resources or wildcards to compare; check these by hand: " +
			"old, statement 2",
	}, differences([]oldPolicy{old}))
}
