package cli

import (
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/genhcl/genhcl/internal/command/diff"
	"github.com/genhcl/genhcl/release"
)

func newDiff() *cobra.Command {
	var (
		from, to release.Version
		as       = reportFormat{choices: []string{"text", "markdown", "json"}}
	)
	cmd := &cobra.Command{
		Use:   "diff FROM TO",
		Short: "Print what changes between two Karpenter releases (AWS only)",
		Long: "Print what changes between two releases of Karpenter for AWS: permissions, events, node policies,\n" +
			"chart keys and API versions, and the releases to stop at on the way. It reads no config.",
		Example: "  genhcl diff 1.8.8 1.14.1\n  genhcl diff 0.37 1.0 --format markdown",
		PreRunE: func(cmd *cobra.Command, args []string) error {
			if len(args) != 2 {
				return errors.New("diff takes two releases, FROM and TO, as in genhcl diff 1.8.8 1.14.1")
			}
			if err := as.checkFlags(cmd); err != nil {
				return err
			}
			const wayOut = "compare with %[1]s and read upstream's upgrade guide for the rest"
			var ofFrom, ofTo error
			from, ofFrom = knownRelease(args[0], wayOut)
			to, ofTo = knownRelease(args[1], wayOut)
			if err := errors.Join(ofFrom, ofTo); err != nil {
				return fmt.Errorf("%w\n(diff is for AWS only, and takes that Karpenter's versions)", err)
			}
			return nil
		},
		RunE: work(func(cmd *cobra.Command) error {
			found, err := diff.Between(from, to)
			switch {
			case err != nil:
			case as.name == "json":
				err = jsonEncoder(cmd).Encode(found)
			case as.name == "markdown":
				_, err = io.WriteString(cmd.OutOrStdout(), found.Markdown())
			default:
				_, err = io.WriteString(cmd.OutOrStdout(), found.Text())
			}
			return err
		}),
	}
	as.addFlags(cmd)
	return cmd
}
