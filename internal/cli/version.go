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
			lines := []string{versionLine()}
			for _, c := range cloud.All {
				lines = append(lines, c.Info().Releases+"\n")
			}
			return printText(cmd, strings.Join(lines, ""))
		}),
	}
}

// versionLine returns a line with the module version that the Go toolchain recorded.
func versionLine() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return "genhcl " + info.Main.Version + "\n"
	}
	return "genhcl (devel)\n"
}
