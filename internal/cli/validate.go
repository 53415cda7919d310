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

func newValidate() *cobra.Command {
	v := validateCommand{reportFlags: reportFlags{choices: []string{"text", "json"}}}
	cmd := &cobra.Command{
		Use:     "validate",
		Short:   "Check the config for errors, without writing any file",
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
