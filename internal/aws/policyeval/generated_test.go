package policyeval_test

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/genhcl/genhcl/infra/iam"
	"github.com/genhcl/genhcl/internal/aws/policyeval"
	"github.com/genhcl/genhcl/tf"
)

func TestFromDocumentAgreesWithTheRenderedPolicy(t *testing.T) {
	arn := tf.Expr("var.arn")
	document := iam.Document{Statements: []iam.Statement{
		{Sid: "Named", Action: []string{"s:a", "s:b"}, Resource: tf.ListOf(tf.Format("%s/*", arn), tf.Text("e\u0301"))},
		{Effect: iam.Deny, NotAction: []string{"s:a"}, NotResource: tf.Expr("var.arns").AsList()},
		{Action: []string{"s:a"}, Principal: iam.Principal{Anyone: true}, Condition: []iam.Condition{
			iam.When("StringEquals", "k:a", tf.Text("a"), arn),
			iam.When("Null", "k:a", tf.Text("false")),
			{Operator: "StringEquals", Key: tf.Format("%s:sub", arn), Values: tf.TextList("b")},
		}},
		{Action: []string{"s:a"}, NotPrincipal: iam.Principal{
			AWS: tf.TextList("a"), Service: tf.TextList("b", "c"), Federated: tf.ListOf(arn),
		}},
	}}
	rendered, err := json.Marshal(document)
	require.NoError(t, err)
	want, err := policyeval.Parse("genhcl's policy", string(rendered))
	require.NoError(t, err)
	assert.Equal(t, want, policyeval.FromDocument(document))
}
