package impact

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/genhcl/genhcl/infra/impact"
)

func TestAUsersTextStaysTextInMarkdown(t *testing.T) {
	for text, want := range map[string]string{
		"it's 10% (or so), then.":    "it's 10% (or so), then.",
		"@team, see #12 and :smile:": "'@team', see '#12' and ':smile':",
		"<img src=x> [a](b) **c**":   "'<img' 'src=x>' '[a](b') '**c**'",
		"www.example.com a&amp;b":    "'www.example.com' 'a&amp;b'",
		"1. a\n# b\u202e":            `'1'. 'a\n#' 'b\u202e'`,
	} {
		got := strings.ReplaceAll(asText(text), "`", "'")
		assert.Equal(t, want, got, text)
	}
	assert.Equal(t, "``` a``b` ```", asText("a``b`"))
}

func TestTheCommentFitsGitHubsLimit(t *testing.T) {
	var r Report
	for i := range 5000 {
		name := fmt.Sprint("cluster", i)
		reason := Reason{Path: "nodeClasses.default.tags.name", Message: "is now " + name, File: "genhcl.yaml", Line: i}
		r.Pools = append(r.Pools, Pool{Cluster: name, Name: "web", Effect: impact.Replace, Reasons: []Reason{reason}},
			Pool{Cluster: name, Name: "batch", Effect: impact.None})
		r.Permissions = append(r.Permissions,
			Permission{Cluster: name, Role: "nodes", Change: "lost", Names: []string{name}})
		r.Hazards = append(r.Hazards, Hazard{name, "a hazard"})
	}
	worst := Pool{Cluster: "last", Name: "gone", Effect: impact.Drain, Pace: "all at once"}
	for i := range 5000 {
		worst.Reasons = append(worst.Reasons, Reason{Message: fmt.Sprint("reason ", i)})
	}
	r.Pools = append(r.Pools, worst)

	comment := r.Markdown()
	assert.Less(t, len(comment), 65536)
	for _, part := range []string{
		"drain on 1 pool, replace on 5000 pools, none on 5000 pools.",
		"### Node pools\n\n- **drain** gone (in last)\n", "  - and 4980 more\n  - Pace: all at once\n",
		"- **lost** nodes: cluster0 (in cluster0)", "cluster9 and 4990 more)",
	} {
		assert.Contains(t, comment, part)
	}
	assert.Equal(t, 2, strings.Count(comment, "more, which"))
}
