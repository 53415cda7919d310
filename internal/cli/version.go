package cli

import (
	"fmt"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/genhcl/genhcl/release"
)

func newVersion() *cobra.Command {
	return &cobra.Command{
		Use:   "version",
		Short: "Print genhcl's version, and the Karpenter releases that it knows",
		Args:  cobra.NoArgs,
		RunE: work(func(cmd *cobra.Command) error {
			minors := release.Minors()
			_, err := fmt.Fprintf(cmd.OutOrStdout(), "genhcl %s\nKarpenter %s to %s\n", buildVersion(), minors[0], minors[len(minors)-1])
			return err
		}),
	}
}

// buildVersion returns the module version that the Go toolchain recorded.
func buildVersion() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}
