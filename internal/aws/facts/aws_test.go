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

// drawNearMatch returns random text that matches a pattern, with at most one character inserted, removed or replaced.
func drawNearMatch(t *rapid.T, pattern string) string {
	text := rapid.StringMatching(pattern).Draw(t, "text")
	at := rapid.IntRange(0, len(text)).Draw(t, "at")
	inserted := rapid.StringMatching(`[-:a1A\n]?`).Draw(t, "inserted")
	removed := rapid.IntRange(0, 1).Draw(t, "removed")
	return text[:at] + inserted + text[min(len(text), at+removed):]
}

// Terraform validates a module's region variable with RegionPattern, and genhcl validates a config with PartitionOf.
func TestThePatternAndTheFunctionAgreeOnRegions(t *testing.T) {
	pattern := regexp.MustCompile(facts.RegionPattern())
	testkit.Property(t, func(t *rapid.T) {
		region := drawNearMatch(t, strings.Trim(facts.RegionPattern(), "^$"))
		partition, ok := facts.PartitionOf(region)
		require.Equal(t, pattern.MatchString(region), ok, region)
		require.True(t, !ok || (len(region) <= facts.MaxRegion && len(partition.Name) <= facts.MaxPartition), region)
	})
}

func TestParseARN(t *testing.T) {
	const form = `arn:([a-z-]+):([a-z0-9-]+):([a-z0-9-]*):(\d{12}):(.+)`
	pattern := regexp.MustCompile("^" + form + "$")
	testkit.Property(t, func(t *rapid.T) {
		text := drawNearMatch(t, strings.Replace(form, ".+", "[ -~]+", 1))
		var want facts.ARN
		if m := pattern.FindStringSubmatch(text); m != nil {
			want = facts.ARN{Partition: m[1], Service: m[2], Region: m[3], Account: m[4], Resource: m[5]}
		}
		got, ok := facts.ParseARN(text)
		require.Equal(t, want, got, text)
		require.Equal(t, want != facts.ARN{}, ok)
	})
}
