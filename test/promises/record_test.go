package promises

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/genhcl/genhcl/internal/cli"
	"github.com/genhcl/genhcl/internal/testkit"
)

// requireKept fails, even with -update, if lines lacks a line that the record has. It then treats the record as a
// golden file, so -update adds the new lines to it.
func requireKept(t *testing.T, record string, lines []string) {
	t.Helper()
	require.Empty(t, lostFrom(t, record, lines),
		"what users have stored relies on these lines of %s; see docs/contributing/releasing.md", record)
	compareWith(t, record, lines)
}

func lostFrom(t *testing.T, record string, lines []string) []string {
	require.NotEmpty(t, lines)
	promised, err := os.ReadFile(record)
	if !errors.Is(err, fs.ErrNotExist) {
		require.NoError(t, err)
	}
	return lost(string(promised), lines)
}

func compareWith(t *testing.T, record string, lines []string) {
	t.Helper()
	testkit.Golden(t, record, []byte(strings.Join(slices.Compact(slices.Sorted(slices.Values(lines))), "\n")+"\n"))
}

func lost(promised string, lines []string) []string {
	return slices.DeleteFunc(strings.Split(promised, "\n"), func(line string) bool {
		return line == "" || slices.Contains(lines, line)
	})
}

func genhcl(t *testing.T, args ...string) string {
	t.Helper()
	var stdout, stderr bytes.Buffer
	require.Zero(t, cli.Run(args, nil, &stdout, &stderr), stderr.String())
	return stdout.String()
}
