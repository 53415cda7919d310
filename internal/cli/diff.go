package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/genhcl/genhcl/internal/command/diff"
	"github.com/genhcl/genhcl/release"
)

const diffHelp = `Print what changes between two releases of Karpenter for AWS: permissions, events, node policies,
chart keys and API versions. Also list the intermediate releases that an upgrade must go through.
This command does not read a config.

--format json prints from, to, stops, hazards, permissions (added, removed and rescoped), events,
nodePolicies, chartKeys and apiVersions. Each permission has action, before and after. In JSON, an
action that both releases need is always under rescoped. No list is null.`

func newDiff() *cobra.Command {
	var (
		from, to release.Version
		report   = reportFlags{choices: []string{"text", "markdown", "json"}}
	)
	cmd := &cobra.Command{
		Use:     "diff FROM TO",
		Short:   "Print what changes between two Karpenter releases (AWS only)",
		Long:    diffHelp,
		Example: "  genhcl diff 1.8.8 1.14.1\n  genhcl diff 0.37 1.0 --format markdown",
		PreRunE: func(cmd *cobra.Command, args []string) error {
			if len(args) != 2 {
				return errors.New("diff takes two releases, FROM and TO, as in genhcl diff 1.8.8 1.14.1")
			}
			if err := report.checkFlags(cmd); err != nil {
				return err
			}
			const fix = "compare with %[1]s instead, and read Karpenter's upgrade guide for later changes"
			var fromErr, toErr error
			from, fromErr = parseRelease(args[0], fix)
			to, toErr = parseRelease(args[1], fix)
			if err := errors.Join(fromErr, toErr); err != nil {
				return fmt.Errorf("%w\n(diff is for AWS only, so use versions of Karpenter for AWS)", err)
			}
			return nil
		},
		RunE: runE(func(cmd *cobra.Command) error {
			changes, err := diff.Between(from, to)
			if err != nil {
				return err
			}
			return report.print(cmd, changes)
		}),
	}
	report.addFlags(cmd)
	return cmd
}
