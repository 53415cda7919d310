package cli

import (
	"encoding/json"

	"github.com/spf13/cobra"

	"github.com/genhcl/genhcl/internal/config"
)

func newPolicy() *cobra.Command {
	var flags configFlags
	cmd := &cobra.Command{
		Use:   "policy",
		Short: "Print the controller's permissions as one IAM or RAM policy document",
		Long: "Print the controller's permissions as one policy document, for review. On AWS, the document may be\n" +
			"too large for one managed policy, so generate splits it. This command does not work for Azure,\n" +
			"where the controller uses built-in roles.",
		Example: "  genhcl policy > policy.json\n  genhcl policy --config fleet.yaml --only prod",
		Args:    noArgs,
		PreRunE: flags.checkFlags,
		RunE: runE(func(cmd *cobra.Command) error {
			var hasExpressions bool
			err := flags.printCluster(cmd, "policy", func(cluster *config.Cluster) ([]byte, error) {
				document, exact, err := cluster.Policy()
				if err != nil {
					return nil, err
				}
				hasExpressions = !exact
				text, err := json.MarshalIndent(document, "", "  ")
				return append(text, '\n'), err
			})
			if err == nil && hasExpressions {
				warn(cmd, "each ${...} in the policy is a value that only Terraform knows; "+
					"to get a policy without them, set cluster.arn and do not use {expr: ...}")
			}
			return err
		}),
	}
	flags.addFlags(cmd)
	return cmd
}
