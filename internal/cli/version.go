package cli

import (
	"runtime/debug"
	"strings"

	"github.com/spf13/cobra"

	"github.com/genhcl/genhcl/internal/cloud"
)

func newVersion() *cobra.Command {
	return &cobra.Command{
		Use:     "version",
		Short:   "Print genhcl's version, and the Karpenter releases that it knows",
		Example: "  genhcl version",
		Args:    noArgs,
		RunE: runE(func(cmd *cobra.Command) error {
			lines := []string{"genhcl " + buildVersion()}
			for _, c := range cloud.All {
				lines = append(lines, c.Info().Releases)
			}
			return printText(cmd, strings.Join(lines, "\n")+"\n")
		}),
	}
}

func printOwnVersion(cmd *cobra.Command) error {
	return printText(cmd, "genhcl "+buildVersion()+"\n")
}

// buildVersion returns the module version that the Go toolchain recorded.
func buildVersion() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}
