package cli

import (
	"github.com/spf13/cobra"

	"github.com/genhcl/genhcl/internal/config"
)

func newSchema() *cobra.Command {
	return &cobra.Command{
		Use:   "schema",
		Short: "Print a JSON Schema of the config, for editors",
		Long: "Print a JSON Schema of the config, for completion in editors. Save it, and start the config with\n\n" +
			"  # yaml-language-server: $schema=genhcl.schema.json",
		Example: "  genhcl schema > genhcl.schema.json",
		Args:    noArgs,
		RunE:    runE(func(cmd *cobra.Command) error { return printText(cmd, config.Schema) }),
	}
}
