package compat_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/genhcl/genhcl/internal/aws/compat"
	"github.com/genhcl/genhcl/release"
)

func parseVersions(t *testing.T, karpenter, kubernetes string) (version release.Version, on release.Kubernetes) {
	version, err := release.Parse(karpenter)
	require.NoError(t, err)
	if kubernetes != "" {
		on, err = release.ParseKubernetes(kubernetes)
		require.NoError(t, err)
	}
	return version, on
}

func TestParseKubernetes(t *testing.T) {
	for _, text := range []string{"1.30", "v1.30", "1.30.2", "v1.30.2-eks-1552ad0"} {
		_, parsed := parseVersions(t, "1.14", text)
		assert.Equal(t, "1.30", parsed.String())
	}
	for _, text := range []string{"", "1", "130", "1.030", "2.0", "1.30.x", "latest"} {
		_, err := release.ParseKubernetes(text)
		assert.ErrorContains(t, err, "such as 1.34", text)
	}
}

func TestTheFirstReleaseForEachKubernetes(t *testing.T) {
	for kubernetes, tc := range map[string]struct{ tooOld, first string }{
		"1.26": {"0.27", "0.28"}, "1.28": {"0.30", "0.31"}, "1.29": {"0.33", "0.34"}, "1.30": {"0.36", "0.37"},
		"1.31": {"1.0.4", "1.0.5"}, "1.32": {"1.1", "1.2"}, "1.33": {"1.4", "1.5"}, "1.34": {"1.5", "1.6"},
		"1.35": {"1.8", "1.9"}, "1.36": {"1.12", "1.13"}, "1.37": {"1.14", "1.15"},
	} {
		version, on := parseVersions(t, tc.tooOld, kubernetes)
		require.ErrorContains(t, compat.TooOldFor(version, on), "needs "+tc.first+" or later")
		version, _ = parseVersions(t, tc.first, "")
		require.NoError(t, compat.TooOldFor(version, on))
		assert.Empty(t, compat.Caution(version, on))
	}
	version, on := parseVersions(t, "1.0", "1.31")
	assert.NoError(t, compat.TooOldFor(version, on), "a version without a patch counts as the last patch")
}

func TestCautionNamesBrokenAndUnsupportedReleases(t *testing.T) {
	for versions, want := range map[[2]string]string{
		{"0.28.0", ""}: "does not work", {"0.28.0", "1.26"}: "does not work",
		{"0.28.0", "1.25"}: "", {"0.28.1", "1.26"}: "",
		{"0.29.1", ""}: "leaks", {"v1.8.4", "1.34"}: "topology spread", {"1.8.5", ""}: "", {"1.8", ""}: "",
		{"1.14", "1.25"}: "not on 1.25", {"1.15", "1.38"}: "not on 1.38", {"1.15", "1.37"}: "",
	} {
		version, on := parseVersions(t, versions[0], versions[1])
		require.NoError(t, compat.TooOldFor(version, on))
		assert.Contains(t, compat.Caution(version, on), want, versions)
		assert.Equal(t, want == "", compat.Caution(version, on) == "", versions)
	}
}
