package cli

import (
	"encoding/json"

	"github.com/spf13/cobra"
)

func newPolicy() *cobra.Command {
	var config source
	cmd := &cobra.Command{
		Use:   "policy",
		Short: "Print the controller's permissions as one IAM policy document",
		Long: "Print the controller's permissions as one IAM policy document, for review.\n" +
			"It may be too large for one managed policy, which is why generate splits it.",
		Example: "  genhcl policy | jq -r '.Statement[].Sid'",
		Args:    cobra.NoArgs,
		RunE: work(func(cmd *cobra.Command) error {
			loaded, err := config.load(cmd)
			if err != nil {
				return err
			}
			permissions := loaded.Parts.Controller.Permissions()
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
	config.addFlag(cmd)
	return cmd
}
