//go:build e2e

package rig

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/genhcl/genhcl/internal/testkit"
)

// Terminal is a user's shell, in an empty folder and with genhcl on PATH. It can reach only the fake AWS.
type Terminal struct {
	T     *testing.T
	Dir   string
	bin   string
	env   map[string]string
	Reads *ReadOnlyProxy
}

// NewTerminal returns a shell whose AWS calls go through a [ReadOnlyProxy].
func NewTerminal(t *testing.T, cloud *AWS) *Terminal {
	term := &Terminal{
		T: t, Dir: t.TempDir(), bin: t.TempDir(), env: SendAllTo(cloud.URL),
		Reads: cloud.newReadOnlyProxy(),
	}
	InstallGenhcl(t, term.bin)
	maps.Copy(term.env, dummyCredentials)
	term.env["AWS_ENDPOINT_URL"] = term.Reads.url
	term.env["PATH"] = term.bin + string(os.PathListSeparator) + os.Getenv("PATH")
	term.env["HOME"] = t.TempDir()
	return term
}

// AddRoot links a root's folder into the terminal's folder, and puts the root's Terraform on PATH. That Terraform
// applies without asking for approval.
func (term *Terminal) AddRoot(name string, r *Root) {
	require.NoError(term.T, os.Symlink(r.Dir, filepath.Join(term.Dir, name)))
	r.AttachProvider()
	script := "export TF_CLI_ARGS_apply=-auto-approve '" + strings.Join(EnvList(r.Env), "' '") + "'\n"
	writeScript(term.T, filepath.Join(term.bin, "terraform"), script+fmt.Sprintf(`exec '%s' "$@"`, r.ExecPath()))
}

// Run runs a command in bash, requires the given exit code, and returns stdout and stderr together.
func (term *Terminal) Run(code int, command string) string {
	term.T.Helper()
	shell := exec.CommandContext(term.T.Context(), Tool(term.T, "bash"), "-o", "pipefail", "-ec", command)
	var printed bytes.Buffer
	shell.Dir, shell.Env, shell.Stdout, shell.Stderr = term.Dir, EnvList(term.env), &printed, &printed
	err := shell.Run()
	if _, ran := errors.AsType[*exec.ExitError](err); !ran {
		require.NoError(term.T, err)
	}
	require.Equal(term.T, code, shell.ProcessState.ExitCode(), "%s\n%s", command, &printed)
	return printed.String()
}

// Config returns the contents of genhcl.yaml.
func (term *Terminal) Config() string {
	return string(ReadFile(term.T, filepath.Join(term.Dir, "genhcl.yaml")))
}

// SetConfig writes genhcl.yaml.
func (term *Terminal) SetConfig(source string) {
	WriteFile(term.T, filepath.Join(term.Dir, "genhcl.yaml"), []byte(source))
}

// FollowPage returns a function that steps through a page of the manual. Each call saves any YAML block that comes next
// as the config, runs the next block of commands, and returns their output. The test fails if it ends before the last
// block.
func (term *Terminal) FollowPage(page string) (next func() string) {
	return term.FollowPageFrom(page, "")
}

// FollowPageFrom is like [Terminal.FollowPage], but starts at the first block that contains a text.
func (term *Terminal) FollowPageFrom(page, text string) (next func() string) {
	blocks := testkit.ReadPage(term.T, "docs/"+page).Blocks
	blocks = blocks[slices.IndexFunc(blocks, func(b testkit.Block) bool { return strings.Contains(b.Code, text) }):]
	term.T.Cleanup(func() { require.True(term.T, len(blocks) == 0 || term.T.Failed(), "%s has more commands", page) })
	return func() (printed string) {
		term.T.Helper()
		for ; blocks[0].Language == "yaml"; blocks = blocks[1:] {
			term.SetConfig(blocks[0].Code)
		}
		for line := range strings.Lines(blocks[0].Code) {
			printed += term.Run(strings.Count(line, "# exits with 1"), line)
		}
		blocks = blocks[1:]
		return printed
	}
}
