package cli

import (
	"encoding/json"

	"github.com/spf13/cobra"

	"github.com/genhcl/genhcl/internal/config"
)

func newPolicy() *cobra.Command {
	var from source
	cmd := &cobra.Command{
		Use:   "policy",
		Short: "Print the controller's permissions as one IAM policy document",
		Long: "Print the controller's permissions as one IAM policy document, for review.\n" +
			"It may be too large for one managed policy, which is why generate splits it.",
		Example: "  genhcl policy | jq -r '.Statement[].Sid'",
		Args:    cobra.NoArgs,
		PreRunE: from.checkFlags,
		RunE: work(func(cmd *cobra.Command) error {
			var exact bool
			err := from.printOne(cmd, "policy", func(cluster *config.Cluster) ([]byte, error) {
				permissions := cluster.Parts.Controller.Permissions()
				_, exact = permissions.Size()
				document, err := json.MarshalIndent(permissions, "", "  ")
				return append(document, '\n'), err
			})
			if err == nil && !exact {
				warn(cmd, "${...} stands for a value that only Terraform knows; for a policy with none, give cluster.arn and use no {expr: ...}")
			}
			return err
		}),
	}
	from.addFlags(cmd)
	return cmd
}
