package config_test

import (
	"bytes"
	"fmt"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/genhcl/genhcl/internal/config"
)

// anchors returns a chain of count+1 anchored keys. Each value is template, with * replaced by an alias of the key
// before.
func anchors(count int, first, template string) string {
	source := []byte("x-0: &a0 " + first + "\n")
	for i := range count {
		source = fmt.Appendf(source, "x-%d: &a%[1]d %s\n", i+1, strings.ReplaceAll(template, "*", fmt.Sprint("*a", i)))
	}
	return string(source)
}

func folders(count int) string {
	var source []byte
	for i := range count {
		source = fmt.Appendf(source, " c%d:\n", i)
	}
	return string(source)
}

func TestAFileOverALimitIsRefusedQuickly(t *testing.T) {
	const count = 240_000
	for name, tc := range map[string]struct{ source, want string }{
		"size":             {strings.Repeat("#", config.MaxBytes), "larger than 8 MiB"},
		"items":            {"x-a: [" + strings.Repeat("a,", config.MaxBytes/3) + "]", "more than 250000 keys"},
		"keys":             {strings.Repeat("a:\r", config.MaxBytes/4), "more than 250000 keys"},
		"brackets":         {"x-a: " + strings.Repeat("[", count), "more than 100 levels"},
		"braces":           {"x-a: " + strings.Repeat("{a: ", count/2), "more than 100 levels"},
		"dashes":           {"x-a:\n" + strings.Repeat("- ", count), "more than 100 levels"},
		"depth by aliases": {anchors(200, "a", "[*]"), "more than 100 levels"},
		"aliases":          {anchors(40, "a", "[*, *, *, *, *, *, *, *, *]"), "more than 1000000 values"},
		"merge keys":       {anchors(40, "{k: v}", "{<<: [*, *], a: *, b: *}"), "more than 1000000 values"},
		"long aliases":     {anchors(1, strings.Repeat("a", 1<<20), "["+strings.Repeat("*, ", 1000)+"]"), "32 MiB"},
		"aliased statements": {
			`x-a: &a {Resource: "*", Action: [` + strings.Repeat("a:b, ", 1000) +
				"]}\nqueue: {statements: [" + strings.Repeat("*a, ", 900) + "]}",
			"more than 50000 values",
		},
		"aliased expressions": {
			"x-a: &a {expr: " + strings.Repeat("a", 1000) +
				"}\nfargate: {subnetIds: [" + strings.Repeat("*a, ", 3000) + "]}",
			"longer than 100000 characters",
		},
		"aliased cluster": {
			"x-a: &a [" + strings.Repeat("a, ", 1000) +
				"]\nclusters: {a: {tags: [" + strings.Repeat("*a, ", 60) + "]}}",
			"clusters.a: the keys contain more than 50000",
		},
		"shared keys": {
			"tags: [" + strings.Repeat("a, ", 10_000) + "]\nclusters:\n" + folders(600),
			"5000000 values",
		},
		"clusters":   {"clusters:\n" + folders(20_001), "more than 20000 clusters"},
		"expression": {`name: {expr: "` + strings.Repeat("(", 1<<20) + `"}`, "longer than 10000 characters"},
	} {
		source := []byte(plain + tc.source)
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		start := time.Now()
		_, err := load("f", source)
		took := time.Since(start)
		runtime.ReadMemStats(&after)

		require.ErrorContains(t, err, tc.want, name)
		assert.Less(t, took, time.Second, name)
		assert.Less(t, after.TotalAlloc-before.TotalAlloc, uint64(64<<20), name)
	}
}

func TestAFileWithinTheLimitsLoads(t *testing.T) {
	want := generated(t, plain)
	for _, rest := range []string{
		strings.Repeat("#", config.MaxBytes-len(plain)),
		"x-a: [" + strings.Repeat("a,", 249_000) + "]",
		"x-a: " + strings.Repeat("[", 98) + strings.Repeat("]", 98),
		anchors(5, "a", "[*, *, *, *, *, *, *, *, *, *]"),
	} {
		assert.True(t, bytes.Equal(want, generated(t, plain+rest)))
	}
}

func TestDiagnosticsAreCapped(t *testing.T) {
	source := []byte(plain)
	for i := range 10_000 {
		source = fmt.Appendf(source, "unknown%d: a\n", i)
	}
	_, err := load("f", source)
	var found config.Diagnostics
	require.ErrorAs(t, err, &found)
	assert.Len(t, found, 500)
}

func TestNoLimitHidesAWarningThatIsNotAllowed(t *testing.T) {
	const common = "cluster: {name: prod, region: eu-west-1}\nkarpenter: {version: 1.14.1}\n"
	source := []byte(common + "allow: [ami-not-pinned]\nnodeClasses:\n")
	for i := range 600 {
		source = fmt.Appendf(source, "  c%d: {amiFamily: AL2023, amiSelectorTerms: [{name: 'al2023-*'}]}\n", i)
	}
	source = append(source, "  last: {}\n"...)
	loaded, err := load("genhcl.yaml", source)
	require.NoError(t, err)
	require.Len(t, loaded.Warnings, 1)
	assert.Equal(t, "no-ami", loaded.Warnings[0].Problem().Code)

	source = []byte(common + "clusters:\n")
	for i := range 600 {
		source = fmt.Appendf(source, "  c%d: {cluster: {name: c%[1]d, region: eu-wset-1}}\n", i)
	}
	loaded, err = load("genhcl.yaml", source)
	require.NoError(t, err)
	assert.Len(t, loaded.Warnings, 600)
}
