package adopt

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/genhcl/genhcl/internal/aws/account"
	"github.com/genhcl/genhcl/internal/terraform/state"
)

func TestTheFirstStepNamesEachImportThatTheStateLacks(t *testing.T) {
	const url, arn = "https://sqs.eu-west-1.amazonaws.com/111122223333/q", "arn:aws:sqs:eu-west-1:111122223333:q"
	type values = map[string]any
	rows := []struct {
		kind, id, inState string
		values            values
	}{
		{"aws_iam_role", "controller", "aws_iam_role", values{"name": "controller"}},
		{"aws_iam_role", "nodes", "aws_iam_role", values{"name": "nodes"}},
		{"aws_sqs_queue", url, "aws_sqs_queue", values{"arn": arn}},
		{"aws_sqs_queue_policy", url, "aws_sqs_queue_policy", values{"queue_url": url}},
		{"aws_iam_role_policy", "nodes:p", "aws_iam_role_policy", values{"role": "nodes", "name": "p"}},
		{
			"aws_iam_role_policy_attachment", "nodes/p", "aws_iam_policy_attachment",
			values{"roles": []any{"other", "nodes"}, "policy_arn": "p"},
		},
	}
	a := &Adoption{imports: map[string]string{}, install: &install{
		controller: &account.Role{Name: "controller"}, nodes: &account.Role{Name: "nodes"},
		queue: &account.Queue{Name: "q", ARN: arn},
	}}
	var all []state.Resource
	for _, row := range rows {
		a.imports[row.kind+"."+row.id] = row.id
		all = append(all, state.Resource{Type: row.inState, Values: row.values})
	}
	a.state = &state.Contents{Resources: all}
	assert.NotContains(t, strings.Join(a.Steps("generate"), "\n"), "--state file lacks")
	for i, row := range rows {
		a.state.Resources = slices.Delete(slices.Clone(all), i, i+1)
		_, listed, _ := strings.Cut(a.Steps("generate")[0], "manages them:\n  ")
		assert.Equal(t, row.kind+" "+row.id, listed)
	}
}
