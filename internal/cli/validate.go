package cli

import (
	"github.com/spf13/cobra"

	"github.com/genhcl/genhcl/internal/command/generate"
)

func newValidate() *cobra.Command {
	var flags configFlags
	cmd := &cobra.Command{
		Use:     "validate",
		Short:   "Check the config for errors, without writing any file",
		Example: "  genhcl validate --config prod.yaml",
		Args:    noArgs,
		PreRunE: flags.checkFlags,
		RunE: runE(func(cmd *cobra.Command) error {
			c, err := flags.readConfig(cmd)
			if err != nil {
				return err
			}
			if err := generate.Validate(c); err != nil {
				return err
			}
			return printText(cmd, c.Name+" is valid.\n")
		}),
	}
	flags.addFlags(cmd)
	return cmd
}
