package cli

import (
	"encoding/json"

	"github.com/spf13/cobra"

	"github.com/genhcl/genhcl/infra/iam"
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
			doc, err := from.parse(cmd)
			if err != nil {
				return err
			}
			permissions, err := loadOne(cmd, &from, doc, "policy", func(cluster *config.Cluster) (iam.Document, error) {
				return cluster.Parts.Controller.Permissions(), nil
			})
			if err != nil {
				return err
			}
			document, err := json.MarshalIndent(permissions, "", "  ")
			if err != nil {
				return err
			}
			if _, exact := permissions.Size(); !exact {
				warn(cmd, "${...} stands for a value that only Terraform knows; for a policy with none, give cluster.arn and use no {expr: ...}")
			}
			_, err = cmd.OutOrStdout().Write(append(document, '\n'))
			return err
		}),
	}
	from.addFlags(cmd)
	return cmd
}
