//go:build dist

package dist

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/genhcl/genhcl/internal/testkit"
)

const (
	module = "github.com/genhcl/genhcl"
	tag    = "v0.99.0"
)

// run requires success, and returns what the command printed on stdout.
func run(t *testing.T, dir string, env []string, command ...string) string {
	t.Helper()
	var stderr bytes.Buffer
	cmd := exec.CommandContext(t.Context(), command[0], command[1:]...)
	cmd.Dir, cmd.Env, cmd.Stderr = dir, env, &stderr
	printed, err := cmd.Output()
	require.NoError(t, err, "%s\n%s%s", command, printed, &stderr)
	return string(printed)
}

// origin is a git repository of the working tree, with one tagged commit.
type origin struct {
	dir string
	// env makes go fetch this module from dir, and keeps the fake release out of the user's module cache.
	env []string
}

func newOrigin(t *testing.T) origin {
	root, o := testkit.Root(t), origin{dir: t.TempDir()}
	for name := range strings.SplitSeq(run(t, root, nil, "git", "ls-files", "-z", "--cached", "--others",
		"--exclude-standard"), "\x00") {
		content, err := os.ReadFile(filepath.Join(root, name))
		if name == "" || errors.Is(err, fs.ErrNotExist) { // deleted, and not yet committed
			continue
		}
		require.NoError(t, err)
		write(t, filepath.Join(o.dir, name), string(content))
	}

	settings := filepath.Join(t.TempDir(), "gitconfig")
	write(t, settings, fmt.Sprintf("[user]\nname = test\nemail = test@example.com\n[url %q]\ninsteadOf = https://%s\n",
		"file://"+o.dir, module))
	goEnv := strings.Fields(run(t, root, nil, "go", "env", "GOMODCACHE", "GOPROXY"))
	o.env = append(os.Environ(), "GIT_CONFIG_GLOBAL="+settings, "GIT_ALLOW_PROTOCOL=file:https", "GOPRIVATE="+module,
		"GOSUMDB=off", "GOWORK=off",
		"GOMODCACHE="+t.TempDir(), "GOPROXY=file://"+filepath.ToSlash(goEnv[0])+"/cache/download,"+goEnv[1],
		"CGO_ENABLED=0", "GOFLAGS=-trimpath -modcacherw") // the same as make dist, to reuse its build cache
	for _, args := range []string{"init -b main", "add .", "commit -m release", "tag " + tag} {
		run(t, o.dir, o.env, append([]string{"git"}, strings.Fields(args)...)...)
	}
	return o
}

func write(t *testing.T, path, content string) {
	t.Helper()
	require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o755))
	require.NoError(t, os.WriteFile(path, []byte(content), 0o644))
}

func read(t *testing.T, path ...string) string {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(path...))
	require.NoError(t, err)
	return string(content)
}

// requireWorks runs a binary in an empty folder with no environment variables. It must report the version, and generate
// the same sample that the end-to-end tests apply.
func (o origin) requireWorks(t *testing.T, binary, version string) {
	t.Helper()
	dir, bare := t.TempDir(), []string{}
	assert.Regexp(t, `^genhcl `+regexp.QuoteMeta(version)+`\nKarpenter `, run(t, dir, bare, binary, "version"))
	run(t, dir, bare, binary, "init")
	assert.Equal(t, read(t, o.dir, "internal/config/schema.json"), read(t, dir, "genhcl.schema.json"))
	assert.Contains(t, run(t, dir, bare, binary), "Wrote terraform/karpenter.tf:")

	write(t, filepath.Join(dir, "genhcl.yaml"), read(t, o.dir, "genhcl.yaml"))
	run(t, dir, bare, binary)
	assert.Equal(t, read(t, o.dir, "internal/cli/testdata/sample.tf.json"), read(t, dir, "terraform/karpenter.tf.json"))
}
