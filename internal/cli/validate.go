package cli

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"
)

func newValidate() *cobra.Command {
	var config source
	cmd := &cobra.Command{
		Use:     "validate",
		Short:   "Check the config, and write nothing",
		Example: "  genhcl validate --config prod.yaml",
		Args:    cobra.NoArgs,
		RunE: work(func(cmd *cobra.Command) error {
			loaded, err := config.load(cmd)
			if err != nil {
				return err
			}
			// Whatever would stop generate must stop validate.
			if err := loaded.Root().WriteJSON(io.Discard); err != nil {
				return err
			}
			_, err = fmt.Fprintf(cmd.OutOrStdout(), "%s is valid.\n", config.name())
			return err
		}),
	}
	config.addFlag(cmd)
	return cmd
}
