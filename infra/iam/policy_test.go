package iam

import (
	"bytes"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/genhcl/genhcl/infra/eks"
	"github.com/genhcl/genhcl/internal/testkit"
	"github.com/genhcl/genhcl/release"
	"github.com/genhcl/genhcl/tf"
)

func scopeFor(t *testing.T, name tf.String, version string) *eks.Scope {
	scope, err := eks.NewScope(eks.Config{
		Cluster:   eks.Cluster{Name: name, Region: tf.Text("ap-northeast-1")},
		Karpenter: eks.Karpenter{Version: version},
	})
	require.NoError(t, err)
	return scope
}

func TestAnExpressionCountsAtItsMaximumLength(t *testing.T) {
	var names, expressions []tf.String
	for i := range 10 {
		names = append(names, tf.Text(fmt.Sprint("arn:aws:iam::111122223333:role/n", i)))
		expressions = append(expressions, tf.Expr(fmt.Sprint("var.n", i)))
	}
	scope := scopeFor(t, tf.Text("short"), "1.14")
	_, err := NewController(scope, ControllerConfig{}, Targets{NodeRoleARNs: tf.ListOf(names...)})
	require.NoError(t, err)
	_, err = NewController(scope, ControllerConfig{}, Targets{NodeRoleARNs: tf.ListOf(expressions...)})
	assert.ErrorContains(t, err, "once its Terraform expressions have values, AWS allows 6144")
}

func TestEveryReleaseFitsWhenAllValuesAreExpressions(t *testing.T) {
	for _, minor := range release.Minors() {
		unknown := tf.Expr("var.arn")
		targets := Targets{
			NodeRoleARNs: tf.ListOf(unknown, unknown), QueueARN: unknown, QueueKMSKeyARN: unknown,
			EBSKMSKeyARNs: tf.ListExpr("var.keys"),
		}
		for _, form := range []PolicyForm{Managed, Inline} {
			_, err := NewController(scopeFor(t, tf.Expr("var.name"), minor), ControllerConfig{Policy: form}, targets)
			assert.NoError(t, err, minor)
		}
	}
}

func TestMissingInputsAreErrors(t *testing.T) {
	_, err := NewController(scopeFor(t, tf.Text("prod"), "1.14"), ControllerConfig{}, Targets{})
	require.ErrorContains(t, err, "NodeRoleARN")
	for _, scope := range []*eks.Scope{nil, {}} {
		_, err = NewController(scope, ControllerConfig{}, Targets{NodeRoleARNs: tf.ListExpr("var.roles")})
		assert.ErrorContains(t, err, "eks.NewScope")
	}
}

func TestTheManualListsEveryStatement(t *testing.T) {
	out := &bytes.Buffer{}
	for _, g := range groups {
		fmt.Fprintf(out, "\n## `%s`\n\n", g.purpose())
		out.WriteString("| Statement | Releases | Lets Karpenter |\n| --- | --- | --- |\n")
		for _, row := range g.grants {
			fmt.Fprintf(out, "| `%s` | %s | %s |\n", row.Sid, release.Span(row.Releases), row.Why)
		}
	}
	testkit.GoldenPage(t, "docs/reference/controller-statements.md", "golden", "Controller statements", out.String())
}
