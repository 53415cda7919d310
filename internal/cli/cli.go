// Package cli is the genhcl command: a file for each subcommand.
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

// failure marks an error that came of a command's work. Any other is wrong usage.
type failure struct{ error }

func work(do func(*cobra.Command) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, _ []string) error {
		if err := do(cmd); err != nil {
			return failure{err}
		}
		return nil
	}
}

// Run runs genhcl with args, which exclude the program's name, and returns its exit code.
func Run(args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	root := newRoot()
	root.SetArgs(append([]string{}, args...)) // given nil, cobra reads os.Args
	root.SetIn(stdin)
	root.SetOut(stdout)
	root.SetErr(stderr)

	cmd, _, _ := root.Find(args) // whose error comes again below
	err := checkDashes(cmd, args)
	if err == nil {
		cmd, err = root.ExecuteC()
	}
	if err == nil {
		return exitOK
	}
	failed, ok := errors.AsType[failure](err)
	if !ok {
		root.PrintErrf("genhcl: %v\nRun '%s --help' for usage.\n", strings.TrimSpace(err.Error()), cmd.CommandPath())
		return exitUsage
	}
	if _, placed := errors.AsType[config.Diagnostics](failed.error); !placed {
		err = fmt.Errorf("genhcl: %w", err)
	}
	root.PrintErrln(err)
	return exitFailure
}

// newRoot returns generate under the program's own name, with the other commands below it.
func newRoot() *cobra.Command {
	root := newGenerate()
	root.Use = "genhcl"
	root.Long = "genhcl turns a small config into Terraform for Karpenter on EKS, AKS or ACK, right\n" +
		"for the Karpenter release that the config pins. With no command it runs generate."
	root.Example = `  genhcl init --cluster prod --region eu-west-1   # write genhcl.yaml for a live cluster
  genhcl                                          # write terraform/ for it
  genhcl --check                                  # in CI: is that folder up to date?
  genhcl diff 1.8.8 1.14.1                        # what an upgrade changes`
	// With cobra's own flag, --version 1.14.1 would print and succeed.
	asked, generate := root.Flags().BoolP("version", "v", false, "print genhcl's version"), root.RunE
	root.RunE = func(cmd *cobra.Command, args []string) error {
		if *asked {
			return work(printOwnVersion)(cmd, args)
		}
		return generate(cmd, args)
	}
	root.SilenceErrors, root.SilenceUsage = true, true
	root.AddCommand(newGenerate(), newValidate(), newPolicy(), newManifests(), newAWSAuth(),
		newInit(), newDiff(), newAudit(), newAdopt(), newSchema(), newVersion())
	return root
}
