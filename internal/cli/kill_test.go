package cli_test

import (
	"bytes"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/genhcl/genhcl/internal/cli"
)

func filesUnder(t *testing.T, dir string) map[string]string {
	files := map[string]string{}
	require.NoError(t, filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := os.ReadFile(path)
		files[strings.TrimPrefix(path, dir)] = string(content)
		return err
	}))
	return files
}

func TestAKilledRunLeavesNoHalfWrittenFile(t *testing.T) {
	generate := func(version, dir string) *exec.Cmd {
		source := []byte("karpenter: {version: " + version + "}\nclusters:\n")
		for i := range 300 {
			source = fmt.Appendf(source, "  c%d: {cluster: {name: c%[1]d, region: eu-west-1}}\n", i)
		}
		cmd := exec.CommandContext(t.Context(), "genhcl", "-c", "-", "-o", dir)
		cmd.Stdin = bytes.NewReader(source)
		return cmd
	}
	dir, finished := t.TempDir(), t.TempDir()
	require.NoError(t, generate("1.14", finished).Run())
	after := filesUnder(t, finished)

	// A run may finish before the signal arrives, so try several times to kill a run while it writes.
	for range 20 {
		require.NoError(t, generate("1.0", dir).Run())
		before := filesUnder(t, dir)
		run := generate("1.14", dir)
		require.NoError(t, run.Start())
		ended := make(chan error, 1)
		go func() { ended <- run.Wait() }()
		for len(ended) == 0 {
			if entries, _ := os.ReadDir(filepath.Join(dir, "c0")); len(entries) > 1 {
				_ = run.Process.Kill() // it may have ended
			}
		}

		left := filesUnder(t, dir)
		for name := range before {
			require.True(t, left[name] == before[name] || left[name] == after[name], name)
		}
		if len(left) > len(before) {
			require.NoError(t, generate("1.14", dir).Run())
			require.True(t, maps.Equal(after, filesUnder(t, dir)), "the next run finishes the work and cleans up")
			return
		}
	}
	t.Fatal("no run was killed while it was writing")
}

func TestConcurrentRunsLeaveTheFilesOfOnlyOneRun(t *testing.T) {
	const config = "{cluster: {name: prod, region: eu-west-1}, karpenter: {version: 1.14}}"
	for range 40 {
		dir := filepath.Join(t.TempDir(), "terraform")
		var runs sync.WaitGroup
		for _, format := range []string{"json", "hcl", "json", "hcl"} {
			runs.Go(func() {
				var output bytes.Buffer
				args := []string{"-c", "-", "-o", dir, "--format", format}
				assert.Zero(t, cli.Run(args, strings.NewReader(config), &output, &output), output.String())
			})
		}
		runs.Wait()
		require.Len(t, filesUnder(t, dir), 1)
	}
}
