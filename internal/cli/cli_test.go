package cli_test

import (
	"bytes"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/stretchr/testify/require"

	"github.com/genhcl/genhcl/internal/cli"
	"github.com/genhcl/genhcl/internal/testkit"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){
		"genhcl": func() { os.Exit(cli.Run(os.Args[1:], os.Stdin, os.Stdout, os.Stderr)) },
	})
}

// exits runs a command and requires an exact exit code: exits CODE COMMAND...
func exits(ts *testscript.TestScript, _ bool, args []string) {
	code := 0
	err := ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		code = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(code) != args[0] {
		ts.Fatalf("exit code %d, want %s", code, args[0])
	}
}

// uncomment turns the commented lines at the end of a config from genhcl init into real lines: uncomment FILE
func uncomment(ts *testscript.TestScript, _ bool, args []string) {
	config, lines, _ := strings.Cut(ts.ReadFile(args[0]), "add these lines:")
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(config+strings.ReplaceAll(lines, "\n# ", "\n")), 0o644))
}

func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:                 "testdata",
		UpdateScripts:       testkit.Updating(),
		RequireExplicitExec: true,
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exits": exits, "uncomment": uncomment,
		},
		Setup: func(env *testscript.Env) error {
			env.Setenv("SAMPLE", testkit.Sample(t))
			return nil
		},
	})
}

func TestTheSamplesOutput(t *testing.T) {
	for format, file := range map[string]string{"json": "sample.tf.json", "hcl": "sample.tf"} {
		var stdout, stderr bytes.Buffer
		code := cli.Run([]string{"-c", testkit.Sample(t), "-o", "-", "--format", format}, nil, &stdout, &stderr)
		require.Zero(t, code)
		require.Empty(t, stderr.String())
		testkit.Golden(t, filepath.Join("testdata", file), stdout.Bytes())
	}
}

func TestPolicyPrintsWhatGenerateGrants(t *testing.T) {
	run := func(args ...string) []byte {
		var stdout bytes.Buffer
		require.Zero(t, cli.Run(append(args, "-c", testkit.Sample(t)), nil, &stdout, io.Discard))
		return stdout.Bytes()
	}
	want := testkit.ParseResources(t, run("-o", "-")).Grants(t)
	require.ElementsMatch(t, want, testkit.ParsePolicy(t, string(run("policy"))).Grants(t))
}

func TestTheModulesOutput(t *testing.T) {
	dir := t.TempDir()
	args := []string{"-c", "../../examples/module/genhcl.yaml", "-o", dir}
	require.Zero(t, cli.Run(args, nil, io.Discard, t.Output()))
	for _, file := range []string{"README.md", "variables.tf"} {
		content, err := os.ReadFile(filepath.Join(dir, file))
		require.NoError(t, err)
		testkit.Golden(t, filepath.Join("testdata", "module", file), content)
	}
}
