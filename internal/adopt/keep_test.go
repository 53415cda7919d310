package adopt

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/genhcl/genhcl/internal/live"
	"github.com/genhcl/genhcl/internal/policy"
)

func TestTheDifferencesNameAStatementThatWasNotCompared(t *testing.T) {
	needed := policy.Statement{Effect: policy.Allow, Action: policy.Strings{"ec2:RunInstances"}, Resource: policy.Strings{"*"}}
	huge := policy.Statement{
		Effect: policy.Allow, Source: "old, statement 2",
		Action: slices.Repeat(policy.Strings{"s3:*"}, 400), Resource: slices.Repeat(policy.Strings{"*"}, 400),
	}
	needs := policy.NewNeeds([]policy.Statement{needed}, nil, new(policy.Budget))
	old := compare(live.Policy{Name: "old", Statements: []policy.Statement{needed, huge}}, needs)
	assert.Equal(t, []string{
		"old may allow more; read these statements, which have too many grants or patterns to compare: old, statement 2",
	}, differences([]oldPolicy{old}))
}
