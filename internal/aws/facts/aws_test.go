package facts_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/genhcl/genhcl/internal/aws/facts"
	"github.com/genhcl/genhcl/internal/testkit"
)

// nearly draws what a pattern matches, with up to one character changed.
func nearly(t *rapid.T, pattern string) string {
	text := rapid.StringMatching(pattern).Draw(t, "text")
	at := rapid.IntRange(0, len(text)).Draw(t, "at")
	return text[:at] + rapid.StringMatching(`[-:a1A\n]?`).Draw(t, "put") + text[min(len(text), at+rapid.IntRange(0, 1).Draw(t, "cut")):]
}

// A module's variable is held against the pattern, and a config against the function.
func TestThePatternAndTheFunctionAgreeOnRegions(t *testing.T) {
	pattern := regexp.MustCompile(facts.RegionPattern())
	testkit.Property(t, func(t *rapid.T) {
		region := nearly(t, strings.Trim(facts.RegionPattern(), "^$"))
		partition, ok := facts.PartitionOf(region)
		require.Equal(t, pattern.MatchString(region), ok, region)
		require.True(t, !ok || (len(region) <= facts.MaxRegion && len(partition.Name) <= facts.MaxPartition), region)
	})
}

func TestParseARN(t *testing.T) {
	const form = `arn:([a-z-]+):([a-z0-9-]+):([a-z0-9-]*):(\d{12}):(.+)`
	pattern := regexp.MustCompile("^" + form + "$")
	testkit.Property(t, func(t *rapid.T) {
		text := nearly(t, strings.Replace(form, ".+", "[ -~]+", 1))
		var want facts.ARN
		if m := pattern.FindStringSubmatch(text); m != nil {
			want = facts.ARN{Partition: m[1], Service: m[2], Region: m[3], Account: m[4], Resource: m[5]}
		}
		got, ok := facts.ParseARN(text)
		require.Equal(t, want, got, text)
		require.Equal(t, want != facts.ARN{}, ok)
	})
}
