package cli

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/genhcl/genhcl/internal/changes"
	"github.com/genhcl/genhcl/release"
)

func newDiff() *cobra.Command {
	var (
		from, to release.Version
		format   string
		asJSON   bool
	)
	cmd := &cobra.Command{
		Use:   "diff FROM TO",
		Short: "Print what changes between two Karpenter releases (AWS only)",
		Long: "Print what changes between two releases of Karpenter for AWS: permissions, events, node policies,\n" +
			"chart keys and API versions, and the releases to stop at on the way. It reads no config.",
		Example: "  genhcl diff 1.8.8 1.14.1\n  genhcl diff 0.37 1.0 --format markdown",
		Args:    cobra.ExactArgs(2),
		PreRunE: func(cmd *cobra.Command, args []string) error {
			if asJSON && cmd.Flags().Changed("format") && format != "json" {
				return errors.New("--json cannot stand beside another --format")
			}
			if format != "text" && format != "markdown" && format != "json" {
				return fmt.Errorf("--format must be text, markdown or json, not %q", format)
			}
			var ofFrom, ofTo error
			from, ofFrom = release.Parse(args[0])
			to, ofTo = release.Parse(args[1])
			if err := errors.Join(ofFrom, ofTo); err != nil {
				return fmt.Errorf("%w\n(diff is for AWS only, and takes that Karpenter's versions)", err)
			}
			return nil
		},
		RunE: work(func(cmd *cobra.Command) error {
			found, err := changes.Between(from, to)
			switch {
			case err != nil:
			case asJSON || format == "json":
				err = jsonEncoder(cmd).Encode(found)
			case format == "markdown":
				_, err = io.WriteString(cmd.OutOrStdout(), found.Markdown())
			default:
				_, err = io.WriteString(cmd.OutOrStdout(), found.Text())
			}
			return err
		}),
	}
	cmd.Flags().StringVar(&format, "format", "text", "the `FORMAT`: text, markdown or json")
	cmd.Flags().BoolVar(&asJSON, "json", false, "the same as --format json")
	return cmd
}

func jsonEncoder(cmd *cobra.Command) *json.Encoder {
	encoder := json.NewEncoder(cmd.OutOrStdout())
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder
}
