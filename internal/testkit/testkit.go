// Package testkit contains the helpers that the tests of several packages share. Start with testkit.go, which has the
// rule for skipping a test, golden files and property tests. The other files read Karpenter's reference data, the
// manual, generated resources and IAM policies, without using the product's own code.
package testkit

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

var update = flag.Bool("update", false, "rewrite the files that hold expected output")

// Updating reports whether the tests were run with -update.
func Updating() bool { return *update }

// mustNotSkip is set by tools.go, under the build tags e2e and dist.
var mustNotSkip bool

// Missing ends a test that lacks a program or data from outside the project. It skips the test, except under the build
// tag e2e or dist with CI=true, where it fails the test.
func Missing(t *testing.T, format string, args ...any) {
	t.Helper()
	reason := fmt.Sprintf(format, args...)
	if mustNotSkip {
		t.Fatalf("%s (with CI=true no test may be skipped)", reason)
	}
	t.Skip(reason)
}

// Root returns the repository's root folder.
func Root(t *testing.T) string {
	t.Helper()
	dir, err := os.Getwd()
	require.NoError(t, err)
	for {
		if _, err := os.Stat(filepath.Join(dir, "cmd", "genhcl")); err == nil {
			return dir
		}
		require.NotEqual(t, dir, filepath.Dir(dir), "no cmd/genhcl above the test's folder")
		dir = filepath.Dir(dir)
	}
}

// Golden compares got with the contents of a file. With -update it writes got to the file first.
func Golden(t *testing.T, path string, got []byte) {
	t.Helper()
	if *update {
		require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o755))
		require.NoError(t, os.WriteFile(path, got, 0o644))
	}
	want, err := os.ReadFile(path)
	require.NoError(t, err)
	assert.Equal(t, string(want), string(got), "%s is out of date: run make golden", path)
}

// Property runs a property test on the same 1,000 cases in every run. Use -rapid.seed for other cases, and
// -rapid.checks for more.
func Property(t *testing.T, property func(*rapid.T)) {
	t.Helper()
	for name, value := range map[string]string{
		"rapid.seed": "20250101", "rapid.checks": "1000",
		"rapid.nofailfile": "true",
	} {
		if f := flag.Lookup(name); f.Value.String() == f.DefValue {
			require.NoError(t, flag.Set(name, value))
		}
	}
	rapid.Check(t, property)
}

// AwkwardText generates random text, rich in the characters that are special in templates, HCL and JSON.
func AwkwardText() *rapid.Generator[string] {
	piece := rapid.OneOf(
		rapid.SampledFrom([]string{
			"$", "%", "{", "}", "${", "%{", "$${", "%%{", "${HOME}", "%{ if x }", "~", `"`, `\`, `\n`, `\u0024`,
			"\n", "\r", "\r\n", "\t", "\x00", " ", "#", "//", "/*", "<<EOT", "<&>", "for", "null", "true",
			"{{ .x }}", "\uFEFF", "\u2028", "e\u0301", "\u0303", "\u200d", "\u0600", "😀",
		}),
		rapid.StringN(0, 4, -1),
	)
	return rapid.Map(rapid.SliceOfN(piece, 0, 6), func(pieces []string) string { return strings.Join(pieces, "") })
}

// Sample returns the path of the tests' copy of the sample config. The README tells users to edit the genhcl.yaml at
// the root of the repository, so only make test-dist reads that file.
func Sample(t *testing.T) string {
	t.Helper()
	return filepath.Join(Root(t), "internal", "cli", "testdata", "sample.yaml")
}
