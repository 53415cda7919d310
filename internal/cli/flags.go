package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/release"
)

// refuseEmpty returns an error if one of the named flags is set to "". In a script, an empty value usually comes from
// a variable that is not set, and silently using the flag's default would hide that.
func refuseEmpty(cmd *cobra.Command, names ...string) error {
	for _, name := range names {
		if flag := cmd.Flags().Lookup(name); flag.Changed && flag.Value.String() == "" {
			return fmt.Errorf("--%s needs a value", name)
		}
	}
	return nil
}

// parseRelease parses a version of Karpenter for AWS. If the version is newer than genhcl knows, the error ends with
// fix, a format string in which %[1]s stands for the newest known minor version.
func parseRelease(text, fix string) (release.Version, error) {
	v, err := release.Parse(text)
	if err != nil {
		return v, err
	}
	return v, check.RequireKnown(v, fmt.Sprintf(fix, v.Minor()))
}
