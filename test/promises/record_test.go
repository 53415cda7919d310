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

// requireKept fails, even under -update, if a line of the record is gone. New lines are then recorded as in any golden file.
func requireKept(t *testing.T, record string, lines []string) {
	t.Helper()
	require.NotEmpty(t, lines)
	promised, err := os.ReadFile(record)
	if !errors.Is(err, fs.ErrNotExist) {
		require.NoError(t, err)
	}
	require.Empty(t, lost(string(promised), lines), "%s promises these to users; docs/releasing.md says how to keep them", record)
	testkit.Golden(t, record, []byte(strings.Join(slices.Compact(slices.Sorted(slices.Values(lines))), "\n")+"\n"))
}

func lost(promised string, lines []string) []string {
	return slices.DeleteFunc(strings.Split(promised, "\n"), func(line string) bool { return line == "" || slices.Contains(lines, line) })
}

func genhcl(t *testing.T, args ...string) string {
	t.Helper()
	var stdout, stderr bytes.Buffer
	require.Zero(t, cli.Run(args, nil, &stdout, &stderr), stderr.String())
	return stdout.String()
}
