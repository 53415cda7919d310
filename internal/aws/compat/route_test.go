package compat_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/genhcl/genhcl/internal/aws/compat"
	"github.com/genhcl/genhcl/internal/testkit"
	"github.com/genhcl/genhcl/release"
)

func parse(t *testing.T, text string) release.Version {
	v, err := release.Parse(text)
	require.NoError(t, err)
	return v
}

func TestStops(t *testing.T) {
	for _, c := range []struct{ from, to, want string }{
		{"0.25", "1.14", "0.31.5 0.32.10 0.37.8 1.0.14"},
		{"1.14", "0.25", "1.0.14 0.37.8 0.32.10 0.31.5"},
		{"0.25", "0.31", ""},
		{"0.30", "0.32", "0.31.5"},
		{"0.31.0", "0.32.0", ""},
		{"0.31", "0.33", "0.32.10"},
		{"0.32", "0.37", ""},
		{"0.32", "1.0", "0.37.8"},
		{"0.33.0", "1.0.2", ""},
		{"0.37", "1.1", "1.0.14"},
		{"1.0.5", "1.1.0", "1.0.14"},
		{"1.0.5", "1.0.14", ""},
		{"1.0.6", "1.14", ""},
		{"1.0", "1.99", ""},
		{"1.1", "1.0.5", "1.0.14"},
		{"1.8", "1.8", ""},
	} {
		var got []string
		for _, stop := range compat.Stops(parse(t, c.from), parse(t, c.to)) {
			got = append(got, stop.Version.String())
		}
		assert.Equal(t, c.want, strings.Join(got, " "), "%s to %s", c.from, c.to)
	}
}

func TestEachStepOfARouteIsDirect(t *testing.T) {
	for _, from := range release.Minors() {
		for _, to := range release.Minors() {
			at := parse(t, from)
			for _, stop := range compat.Stops(at, parse(t, to)) {
				assert.Empty(t, compat.Stops(at, stop.Version))
				at = stop.Version
			}
			assert.Empty(t, compat.Stops(at, parse(t, to)))
		}
	}
}

func TestHazards(t *testing.T) {
	for _, c := range []struct{ from, to, want string }{
		{"1.11", "1.12.0", "may replace every node"},
		{"0.32", "0.37", "turns drift on"},
		{"0.33", "0.37", ""},
		{"0.37", "1.0", "do-not-evict and karpenter.sh/do-not-consolidate"},
		{"0.37", "1.0", "Ubuntu"},
		{"0.37", "1.0", "expired node"},
		{"0.37", "1.0", "httpPutResponseHopLimit"},
		{"1.0", "1.1", "RAID0"},
		{"1.1", "1.5", ""},
		{"1.5", "1.6.0", "open capacity reservations"},
		{"1.6", "1.11", ""},
		{"1.14", "1.15.0", "podsPerCore"},
		{"1.14", "1.15.0", "ValidationSucceeded"},
		{"1.14", "1.15.0", "node repair"},
		{"1.14", "1.15.0", "6Gi"},
		{"1.15.0", "1.15.3", ""},
		{"1.0", "1.1", "kubelet-conversion"},
		{"0.36", "0.35.3", "use at least 0.35.4"},
		{"0.32", "0.33", "deletes every Provisioner"},
		{"0.32", "0.31.3", "needs 0.31.4"},
		{"0.32", "0.31.4", ""},
		{"0.37.0", "1.0", "first install 0.37.8"},
		{"1.0", "0.35.5", "first install 0.35.12"},
		{"1.0", "0.37.1", ""},
		{"0.36", "0.35.4", ""},
		{"1.12", "1.14", ""},
		{"1.12", "1.11", ""},
	} {
		got := strings.Join(compat.Hazards(parse(t, c.from), parse(t, c.to)), "\n")
		assert.Contains(t, got, c.want)
		assert.Equal(t, c.want == "", got == "", got)
	}
}

func TestRecommended(t *testing.T) {
	withCharts := testkit.MinorsWithCharts(t)
	tested := withCharts[len(withCharts)-1]
	for kubernetes, minor := range map[string]string{
		"": tested, "1.26": tested, "1.36": tested, "1.37": "1.15", "1.99": "1.15", "1.25": "1.4", "1.19": "0.27",
	} {
		k, _ := release.ParseKubernetes(kubernetes)
		assert.Equal(t, testkit.LastRelease(t, minor), compat.Recommended(k).String(), kubernetes)
	}
}

func TestNewest(t *testing.T) {
	for kubernetes, minor := range map[string]string{
		"": "1.15", "1.99": "1.15", "1.37": "1.15", "1.26": "1.15",
		"1.25": "1.4", "1.24": "0.37", "1.22": "0.27", "1.19": "0.27",
	} {
		k, _ := release.ParseKubernetes(kubernetes)
		assert.Equal(t, testkit.LastRelease(t, minor), compat.Newest(k).String(), kubernetes)
	}
}
