package cli

import (
	"fmt"
	"runtime/debug"
	"strings"

	"github.com/spf13/cobra"

	"github.com/genhcl/genhcl/internal/config"
)

func newVersion() *cobra.Command {
	return &cobra.Command{
		Use:     "version",
		Short:   "Print genhcl's version, and the Karpenter releases that it knows",
		Example: "  genhcl version",
		Args:    noArgs,
		RunE: work(func(cmd *cobra.Command) error {
			lines := []string{"genhcl " + buildVersion()}
			for _, cloud := range config.Clouds() {
				lines = append(lines, cloud.Releases)
			}
			_, err := fmt.Fprintln(cmd.OutOrStdout(), strings.Join(lines, "\n"))
			return err
		}),
	}
}

func printOwnVersion(cmd *cobra.Command) error {
	_, err := fmt.Fprintln(cmd.OutOrStdout(), "genhcl", buildVersion())
	return err
}

// buildVersion returns the module version that the Go toolchain recorded.
func buildVersion() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}
