package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/genhcl/genhcl/internal/command/pools"
)

func newPools() *cobra.Command {
	var (
		flags  configFlags
		report = reportFlags{choices: []string{"text", "markdown", "json"}}
	)
	cmd := &cobra.Command{
		Use:   "pools",
		Short: "Print which instance types each node pool can launch, and what they cost (AWS only)",
		Long: "Print for each node pool how many EC2 instance types it admits, their families, their range of CPUs,\n" +
			"memory and on-demand price, and the monthly cost at the pool's limits. --format json also names each\n" +
			"type. The types and prices are from a list inside genhcl, so this command does not call AWS.",
		Example: "  genhcl pools\n  genhcl pools --format json",
		Args:    noArgs,
		PreRunE: func(cmd *cobra.Command, args []string) error {
			return errors.Join(report.checkFlags(cmd), flags.checkFlags(cmd, args))
		},
		RunE: runE(func(cmd *cobra.Command) error {
			c, err := flags.readConfig(cmd)
			if err != nil {
				return err
			}
			list, err := pools.List(c)
			if err != nil {
				return err
			}
			return report.print(cmd, list)
		}),
	}
	flags.addFlags(cmd)
	report.addFlags(cmd)
	return cmd
}
