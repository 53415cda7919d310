package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/genhcl/genhcl/internal/command/generate"
)

type validateCommand struct {
	configFlags
	reportFlags
}

const validateHelp = `Check the config for errors and warnings, without writing any file. Warnings about the output folder
come only from generate.

--format json prints {"problems": [...]} on stdout. Each problem has these fields:
  severity            error or warning; with --strict, always error
  code                a warning's code, or cannot-read, cannot-parse, invalid or cannot-render
  cluster             in a fleet, the cluster's name
  file, line, column  where the value was written; the numbers are 0 if there is no position
  path                the field, without a fleet's clusters.NAME
  message             what is wrong; unlike the code, its wording may change`

func newValidate() *cobra.Command {
	v := validateCommand{reportFlags: reportFlags{choices: []string{"text", "json"}}}
	cmd := &cobra.Command{
		Use:     "validate",
		Short:   "Check the config for errors, without writing any file",
		Long:    validateHelp,
		Example: "  genhcl validate --config prod.yaml\n  genhcl validate --strict --format json",
		Args:    noArgs,
		PreRunE: func(cmd *cobra.Command, args []string) error {
			return errors.Join(v.configFlags.checkFlags(cmd, args), v.reportFlags.checkFlags(cmd))
		},
		RunE: runE(v.run),
	}
	v.configFlags.addFlags(cmd)
	v.reportFlags.addFlags(cmd)
	return cmd
}

func (v *validateCommand) run(cmd *cobra.Command) error {
	c, err := v.readConfig(cmd)
	if v.format == "json" {
		report := generate.NewReport(c, err)
		if err := printJSON(cmd, report); err != nil || report.Errors() == 0 {
			return err
		}
		return fmt.Errorf("%s has %s", c.Name, countOf(report.Errors(), "error"))
	}
	if err != nil {
		return err
	}
	if err := generate.Validate(c); err != nil {
		return err
	}
	return printText(cmd, c.Name+" is valid.\n")
}
