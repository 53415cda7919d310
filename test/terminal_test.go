//go:build e2e

package test

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/genhcl/genhcl/internal/testkit"
)

// terminal is a user's shell, in an empty folder and with genhcl on PATH. It can reach only the fake AWS.
type terminal struct {
	t     *testing.T
	dir   string
	bin   string
	env   map[string]string
	reads *readOnlyProxy
}

func newTerminal(t *testing.T, cloud *fakeAWS) *terminal {
	term := &terminal{
		t: t, dir: t.TempDir(), bin: t.TempDir(), env: sendAllTo(cloud.url),
		reads: cloud.newReadOnlyProxy(),
	}
	installGenhcl(t, term.bin)
	maps.Copy(term.env, dummyCredentials)
	term.env["AWS_ENDPOINT_URL"] = term.reads.url
	term.env["PATH"] = term.bin + string(os.PathListSeparator) + os.Getenv("PATH")
	term.env["HOME"] = t.TempDir()
	return term
}

// addRoot links a root's folder into the terminal's folder, and puts the root's Terraform on PATH. That Terraform
// applies without asking for approval.
func (term *terminal) addRoot(name string, r *root) {
	require.NoError(term.t, os.Symlink(r.dir, filepath.Join(term.dir, name)))
	r.attachProvider()
	script := "export TF_CLI_ARGS_apply=-auto-approve '" + strings.Join(envList(r.env), "' '") + "'\n"
	writeScript(term.t, filepath.Join(term.bin, "terraform"), script+fmt.Sprintf(`exec '%s' "$@"`, r.ExecPath()))
}

// run runs a command in bash, requires the given exit code, and returns stdout and stderr together.
func (term *terminal) run(code int, command string) string {
	term.t.Helper()
	shell := exec.CommandContext(term.t.Context(), tool(term.t, "bash"), "-o", "pipefail", "-ec", command)
	var printed bytes.Buffer
	shell.Dir, shell.Env, shell.Stdout, shell.Stderr = term.dir, envList(term.env), &printed, &printed
	err := shell.Run()
	if _, ran := errors.AsType[*exec.ExitError](err); !ran {
		require.NoError(term.t, err)
	}
	require.Equal(term.t, code, shell.ProcessState.ExitCode(), "%s\n%s", command, &printed)
	return printed.String()
}

func (term *terminal) config() string {
	return string(readFile(term.t, filepath.Join(term.dir, "genhcl.yaml")))
}

func (term *terminal) setConfig(source string) {
	writeFile(term.t, filepath.Join(term.dir, "genhcl.yaml"), []byte(source))
}

// followPage returns a function that steps through a page of the manual. Each call saves any YAML block that comes next
// as the config, runs the next block of commands, and returns their output. The test fails if it ends before the last
// block.
func (term *terminal) followPage(page string) (next func() string) {
	blocks := testkit.ReadPage(term.t, "docs/"+page).Blocks
	term.t.Cleanup(func() { require.True(term.t, len(blocks) == 0 || term.t.Failed(), "%s has more commands", page) })
	return func() (printed string) {
		term.t.Helper()
		for ; blocks[0].Language == "yaml"; blocks = blocks[1:] {
			term.setConfig(blocks[0].Code)
		}
		for line := range strings.Lines(blocks[0].Code) {
			printed += term.run(strings.Count(line, "# exits with 1"), line)
		}
		blocks = blocks[1:]
		return printed
	}
}
