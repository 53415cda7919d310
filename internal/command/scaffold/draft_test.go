package scaffold_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/genhcl/genhcl/internal/command/scaffold"
)

func withTags(tags map[string]string) *scaffold.Draft {
	d := &scaffold.Draft{}
	d.Set("cluster.arn", "arn:aws:eks:eu-west-1:111122223333:cluster/prod", "")
	d.Set("karpenter.version", "1.10", "")
	d.Set("tags", tags, "")
	return d
}

func TestStringsThatLookLikeOtherYAMLStayStrings(t *testing.T) {
	want := map[string]string{
		"a": "null", "b": "0012", "c": "1.10", "d": "", "e": "- x: y", "on": "off", "f:": " @padded ",
	}
	cluster, err := withTags(want).Load()
	require.NoError(t, err)
	got := map[string]string{}
	settings, _, _ := cluster.OnAWS()
	for key, value := range settings.Tags.Known() {
		got[key], _ = value.Literal()
	}
	assert.Equal(t, want, got)

	_, err = withTags(map[string]string{"expr": "var.x"}).Load()
	assert.ErrorContains(t, err, "would be read as a Terraform expression")
}

func TestAnErrorNamesTheKeyButNoLine(t *testing.T) {
	d := withTags(nil)
	d.Set("queue.name", "events.fifo", "")
	_, _, err := d.Render("genhcl.yaml")
	assert.ErrorContains(t, err, "nothing was written:\n  queue.name: ")
}
