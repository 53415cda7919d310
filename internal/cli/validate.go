package cli

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/genhcl/genhcl/internal/config"
)

func newValidate() *cobra.Command {
	var from source
	cmd := &cobra.Command{
		Use:     "validate",
		Short:   "Check the config, and write nothing",
		Example: "  genhcl validate --config prod.yaml",
		Args:    noArgs,
		PreRunE: from.checkFlags,
		RunE: work(func(cmd *cobra.Command) error {
			doc, err := from.parse(cmd)
			if err != nil {
				return err
			}
			// Whatever in the config would stop generate must stop validate.
			render := func(cluster *config.Cluster) (struct{}, error) {
				return struct{}{}, cluster.Stack().WriteJSON(io.Discard)
			}
			if _, err := load(cmd, &from, doc, render); err != nil {
				return err
			}
			_, err = fmt.Fprintf(cmd.OutOrStdout(), "%s is valid.\n", from.name())
			return err
		}),
	}
	from.addFlags(cmd)
	return cmd
}
