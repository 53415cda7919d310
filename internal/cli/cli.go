// Package cli is genhcl's command line: flags, help, exit codes and printing. The work of each command is in a package
// under internal/command.
//
// Start with [Run]. Each command has a file with its name, and flags that commands share are in flags.go,
// configflags.go and newconfig.go.
package cli

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/genhcl/genhcl/internal/config"
)

const (
	exitOK      = 0
	exitFailure = 1
	exitUsage   = 2
)

// failure wraps an error from running a command (exit code 1). Any other error is a usage error (exit code 2).
type failure struct{ error }

// runE adapts a function for [cobra.Command.RunE], and marks its error as a [failure].
func runE(run func(*cobra.Command) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, _ []string) error {
		if err := run(cmd); err != nil {
			return failure{err}
		}
		return nil
	}
}

// Run runs genhcl with args, which exclude the program's name, and returns its exit code.
func Run(args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	root := newRoot()
	root.SetArgs(append([]string{}, args...)) // never nil, which would make cobra read os.Args
	root.SetIn(stdin)
	root.SetOut(stdout)
	root.SetErr(stderr)

	cmd, _, _ := root.Find(args) // The error is ignored here because ExecuteC returns it again.
	err := checkDashes(cmd, args)
	if err == nil {
		cmd, err = root.ExecuteC()
	}
	if err == nil {
		return exitOK
	}
	failed, ok := errors.AsType[failure](err)
	if !ok {
		message := strings.TrimSpace(err.Error())
		root.PrintErrf("genhcl: %v\nRun '%s --help' for usage.\n", message, cmd.CommandPath())
		return exitUsage
	}
	// Errors in a config start with FILE:LINE:COLUMN, which editors recognise, so they get no prefix.
	if _, inConfig := errors.AsType[config.Diagnostics](failed.error); !inConfig {
		err = fmt.Errorf("genhcl: %w", err)
	}
	root.PrintErrln(err)
	return exitFailure
}

const rootHelp = `genhcl turns a small config into Terraform for Karpenter on EKS, AKS or ACK. The Terraform matches
the Karpenter version in the config. Without a command, genhcl runs generate.

Results go to stdout, and warnings and errors to stderr. The exit code is 0 for success, 2 for wrong
usage, and 1 for any other failure, such as an invalid config or a failed check.

Commands that read AWS find credentials and endpoint settings as the AWS CLI does. If AWS denies a
call, the error names the permission that is missing.`

// newRoot returns the top-level command. Without a subcommand it does the same as generate.
func newRoot() *cobra.Command {
	root := newGenerate()
	root.Use = "genhcl"
	root.Long = rootHelp
	root.Example = `  genhcl init --cluster prod --region eu-west-1   # write genhcl.yaml for a live cluster
  genhcl                                          # write terraform/ for it
  genhcl --check                                  # in CI: is that folder up to date?
  genhcl diff 1.8.8 1.14.1                        # what an upgrade changes`
	// cobra's built-in --version flag would accept "genhcl --version 1.14.1", and exit with 0 without generating.
	wantsVersion := root.Flags().BoolP("version", "v", false, "print genhcl's version")
	runGenerate := root.RunE
	printVersion := runE(func(cmd *cobra.Command) error { return printText(cmd, versionLine()) })
	root.RunE = func(cmd *cobra.Command, args []string) error {
		if *wantsVersion {
			return printVersion(cmd, args)
		}
		return runGenerate(cmd, args)
	}
	root.SilenceErrors, root.SilenceUsage = true, true
	root.AddCommand(newGenerate(), newValidate(), newPolicy(), newManifests(), newPools(), newAWSAuth(),
		newInit(), newDiff(), newImpact(), newAudit(), newDoctor(), newAdopt(), newSchema(), newVersion())
	return root
}
