package iam

import (
	"bytes"
	"fmt"
	"os"
	"strings"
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
		Cluster:   eks.Cluster{Name: name, Region: "ap-northeast-1"},
		Karpenter: eks.Karpenter{Version: version},
	})
	require.NoError(t, err)
	return scope
}

func TestAnUnknownValueCountsAtItsLongest(t *testing.T) {
	wordy := group{purpose: "wordy", grants: []grant{{actions: tag, resources: []string{strings.Repeat("{cluster}", 62)}}}}
	_, err := wordy.policy(scopeFor(t, tf.Text("short"), "1.14"), Targets{})
	require.NoError(t, err)
	_, err = wordy.policy(scopeFor(t, tf.Expr("var.n"), "1.14"), Targets{})
	assert.ErrorContains(t, err, "IAM allows 6144")
}

func TestEveryReleaseFitsWithNothingKnown(t *testing.T) {
	for _, minor := range release.Minors() {
		targets := Targets{NodeRoleARN: tf.Expr("var.role"), QueueARN: tf.Expr("var.queue")}
		_, err := NewController(scopeFor(t, tf.Expr("var.name"), minor), ControllerConfig{}, targets)
		assert.NoError(t, err, minor)
	}
}

func TestMissingInputsAreErrors(t *testing.T) {
	_, err := NewController(scopeFor(t, tf.Text("prod"), "1.14"), ControllerConfig{}, Targets{})
	require.ErrorContains(t, err, "NodeRoleARN")
	for _, scope := range []*eks.Scope{nil, {}} {
		_, err = NewController(scope, ControllerConfig{}, Targets{NodeRoleARN: tf.Expr("var.role")})
		assert.ErrorContains(t, err, "eks.NewScope")
	}
}

func TestTheManualListsEveryStatement(t *testing.T) {
	const page, marker = "../../docs/permissions.md", "<!-- The rest is written by `make golden`. -->\n"
	old, err := os.ReadFile(page)
	require.NoError(t, err)
	intro, _, found := strings.Cut(string(old), marker)
	require.True(t, found)

	out := bytes.NewBufferString(intro + marker)
	for _, g := range groups {
		fmt.Fprintf(out, "\n### `%s`\n\n| Statement | Releases | Lets Karpenter |\n| --- | --- | --- |\n", g.purpose)
		for _, row := range g.grants {
			fmt.Fprintf(out, "| `%s` | %s | %s |\n", row.sid, row.releases, row.why)
		}
	}
	testkit.Golden(t, page, out.Bytes())
}
