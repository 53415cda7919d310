package iam

import (
	"encoding/json"
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/genhcl/genhcl/internal/testkit"
	"github.com/genhcl/genhcl/tf"
)

func TestSizeEqualsTheLengthOfTheEncodedDocument(t *testing.T) {
	testkit.Property(t, func(t *rapid.T) {
		texts := func() []string { return rapid.SliceOfN(testkit.AwkwardText(), 0, 2).Draw(t, "texts") }
		list := func() tf.List { return tf.TextList(texts()...) }
		principal := func() Principal {
			return Principal{Anyone: rapid.Bool().Draw(t, "anyone"), AWS: list(), Service: list(), Federated: list()}
		}
		var document Document
		for range rapid.IntRange(0, 2).Draw(t, "statements") {
			statement := Statement{
				Sid:       testkit.AwkwardText().Draw(t, "sid"),
				Effect:    rapid.SampledFrom([]Effect{"", Deny}).Draw(t, "effect"),
				Principal: principal(), NotPrincipal: principal(),
				Action: texts(), NotAction: texts(), Resource: list(), NotResource: list(),
			}
			operators := rapid.SliceOfN(rapid.SampledFrom([]string{"Bool", "StringLike"}), 0, 10).Draw(t, "operators")
			for i, operator := range operators {
				condition := Condition{operator, tf.Text(fmt.Sprint(i, texts())), list()}
				statement.Condition = append(statement.Condition, condition)
			}
			document.Statements = append(document.Statements, statement)
		}
		encoded, err := json.Marshal(document)
		require.NoError(t, err)
		size, exact := document.Size()
		require.True(t, exact)
		require.Len(t, encoded, size, string(encoded))
	})
}
