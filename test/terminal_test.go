package test

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/genhcl/genhcl/internal/cli"
	"github.com/genhcl/genhcl/internal/testkit"
)

// TestMain lets the test's own binary stand in for genhcl, which saves linking it.
func TestMain(m *testing.M) {
	if filepath.Base(os.Args[0]) == "genhcl" {
		os.Exit(cli.Run(os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
	}
	os.Exit(m.Run())
}

// terminal is a user's shell, in a folder of its own, with genhcl on PATH. It can reach only the fake AWS.
type terminal struct {
	t     *testing.T
	dir   string
	env   []string
	reads *reader
}

func newTerminal(t *testing.T, cloud *fakeAWS) *terminal {
	term, bin := &terminal{t: t, dir: t.TempDir(), reads: cloud.newReader()}, t.TempDir()
	self, err := os.Executable()
	require.NoError(t, err)
	require.NoError(t, os.Symlink(self, filepath.Join(bin, "genhcl")))
	term.env = []string{
		"PATH=" + bin + string(os.PathListSeparator) + os.Getenv("PATH"), "HOME=" + t.TempDir(),
		"AWS_ENDPOINT_URL=" + term.reads.url, "HTTP_PROXY=" + cloud.url, "HTTPS_PROXY=" + cloud.url,
		"AWS_ACCESS_KEY_ID=test", "AWS_SECRET_ACCESS_KEY=test", "AWS_EC2_METADATA_DISABLED=true",
	}
	return term
}

// addRoot puts a root's folder in the terminal's, and with it the root's Terraform, which asks no questions.
func (term *terminal) addRoot(name string, r *root) {
	require.NoError(term.t, os.Symlink(r.dir, filepath.Join(term.dir, name)))
	r.attach()
	script := fmt.Appendf(nil, "#!/bin/sh\nexport TF_CLI_ARGS_apply=-auto-approve TF_REATTACH_PROVIDERS='%s'\n", asJSON(term.t, r.attached))
	for name, value := range r.env {
		script = fmt.Appendf(script, "export %s='%s'\n", name, value)
	}
	bin, _, _ := strings.Cut(strings.TrimPrefix(term.env[0], "PATH="), string(os.PathListSeparator))
	require.NoError(term.t, os.WriteFile(filepath.Join(bin, "terraform"), fmt.Appendf(script, `exec '%s' "$@"`, r.ExecPath()), 0o755))
}

// run requires an exit code, and returns all that was printed.
func (term *terminal) run(code int, command string) string {
	term.t.Helper()
	shell := exec.CommandContext(term.t.Context(), tool(term.t, "bash"), "-o", "pipefail", "-ec", command)
	var printed bytes.Buffer
	shell.Dir, shell.Env, shell.Stdout, shell.Stderr = term.dir, term.env, &printed, &printed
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

// follow does as a page of the manual says. Each call of next takes a YAML block for the config, if
// one comes, runs the next block of commands, and returns what they print. The test fails if it leaves a block out.
func (term *terminal) follow(page string) (next func() string) {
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
