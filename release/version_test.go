package release_test

import (
	"encoding/json"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/genhcl/genhcl/release"
)

func Example() {
	version, err := release.Parse("v1.10.2")
	if err != nil {
		fmt.Println(err)
		return
	}
	fmt.Println(version, version.Minor(), release.Span{Since: "1.7"}.Contains(version))
	// Output: 1.10.2 1.10 true
}

func TestParse(t *testing.T) {
	for _, tc := range []struct {
		text, printed, minor string
		known                bool
	}{
		{"1.14.1", "1.14.1", "1.14", true},
		{"v1.14.1", "1.14.1", "1.14", true},
		{"1.14", "1.14", "1.14", true},
		{"1.1", "1.1", "1.1", true},
		{"1.10", "1.10", "1.10", true},
		{"v0.25.0", "0.25.0", "0.25", true},
		{"1.15.99", "1.15.99", "1.15", true},
		{"2.0", "2.0", "1.15", false},
	} {
		version, err := release.Parse(tc.text)
		require.NoError(t, err, tc.text)
		assert.Equal(t, tc.printed, version.String())
		assert.Equal(t, tc.minor, version.Minor(), tc.text)
		assert.Equal(t, tc.known, version.Known(), tc.text)
	}
}

func TestParseRejectsInvalidVersions(t *testing.T) {
	for text, want := range map[string]string{
		"0.24.0":      "older than 0.25",
		"0.3":         "older than 0.25",
		"0.38":        "there is no Karpenter 0.38: 1.0 follows 0.37",
		"1":           "not a Karpenter version",
		"latest":      "not a Karpenter version",
		"1.04":        "not a Karpenter version",
		"1.14.1-rc.0": "not a Karpenter version",
		"1.14\n":      "not a Karpenter version",
		"":            "not a Karpenter version",
	} {
		_, err := release.Parse(text)
		assert.ErrorContains(t, err, want, "%q", text)
	}
}

func TestTreatAs(t *testing.T) {
	for text, minor := range map[string]string{"2.0.0": "1.6", "1.14.1": "1.14"} {
		parsed, err := release.Parse(text)
		require.NoError(t, err)
		treated, err := parsed.TreatAs("1.6")
		require.NoError(t, err)
		assert.Equal(t, []string{text, minor}, []string{treated.String(), treated.Minor()})
		assert.True(t, release.Span{Since: minor, Until: minor}.Contains(treated), text)
		assert.Equal(t, parsed.Known(), treated.Known(), text)
	}
	for minor, want := range map[string]string{
		"1.99": "not a minor version that", "0.38": "not a minor version that",
		"": "not a minor version that", "1.14.1": `write "1.14"`,
	} {
		_, err := release.Version{}.TreatAs(minor)
		assert.ErrorContains(t, err, want, minor)
	}
}

func TestSpanIncludesBothEnds(t *testing.T) {
	span := release.Span{Since: "0.37", Until: "1.2"}
	var inside []string
	for _, minor := range release.Minors() {
		version, err := release.Parse(minor)
		require.NoError(t, err)
		if span.Contains(version) {
			inside = append(inside, minor)
		}
	}
	assert.Equal(t, []string{"0.37", "1.0", "1.1", "1.2"}, inside)
}

func TestAProvidersReleaseKeepsItsOwnNumbers(t *testing.T) {
	for _, text := range []string{"0.2.3", "0.9"} {
		v, err := release.Alibaba().Parse(text)
		require.NoError(t, err)
		got := []string{v.Minor(), v.LastPatch().String(), v.Core()}
		assert.Equal(t, []string{"0.2", "0.2.4", "1.8"}, got, text)
	}
	v, err := release.Parse("1.8")
	require.NoError(t, err)
	encoded, err := json.Marshal(v.LastPatch())
	require.NoError(t, err)
	assert.Equal(t, []string{`"1.8.8"`, ""}, []string{string(encoded), v.Core()})
}
