// Package testkit holds what the tests of several packages share: the rule for
// skipping, golden files, seeded randomness and Karpenter's reference data.
package testkit

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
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

// Missing ends a test that lacks something from outside the project. It skips,
// except in a full run under CI=true, where it fails.
func Missing(t *testing.T, format string, args ...any) {
	t.Helper()
	reason := fmt.Sprintf(format, args...)
	if os.Getenv("CI") == "true" && !testing.Short() {
		t.Fatalf("%s (with CI=true nothing may be skipped)", reason)
	}
	t.Skip(reason)
}

// Tool returns the path of a program that the test cannot do without.
func Tool(t *testing.T, name string) string {
	t.Helper()
	if testing.Short() {
		t.Skipf("-short leaves out the tests that run %s", name)
	}
	path, err := exec.LookPath(name)
	if err != nil {
		Missing(t, "%s was not found; make installs it if micromamba, mamba or conda is there", name)
	}
	return path
}

// Root returns the project's top folder.
func Root(t *testing.T) string {
	t.Helper()
	dir, err := os.Getwd()
	require.NoError(t, err)
	for {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			return dir
		}
		require.NotEqual(t, dir, filepath.Dir(dir), "no go.mod above the test's folder")
		dir = filepath.Dir(dir)
	}
}

// Golden compares got with a file, which -update rewrites first.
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

// GoldenTail is [Golden] for the generated end of a page of the manual.
func GoldenTail(t *testing.T, page string, got []byte) {
	t.Helper()
	const marker = "<!-- The rest is written by `make golden`. -->\n"
	old, err := os.ReadFile(page)
	require.NoError(t, err)
	intro, _, found := strings.Cut(string(old), marker)
	require.True(t, found, "%s lacks its marker", page)
	Golden(t, page, append([]byte(intro+marker), got...))
}

// Property checks a property on the same cases in every run. The flags
// -rapid.seed and -rapid.checks choose others, or more.
func Property(t *testing.T, property func(*rapid.T)) {
	t.Helper()
	for name, value := range map[string]string{"rapid.seed": "20250101", "rapid.checks": "1000", "rapid.nofailfile": "true"} {
		if f := flag.Lookup(name); f.Value.String() == f.DefValue {
			require.NoError(t, flag.Set(name, value))
		}
	}
	rapid.Check(t, property)
}

// AwkwardText draws any text, with a taste for what templates, HCL and JSON
// give a meaning to.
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
