package cli

import (
	"encoding/json"

	"github.com/spf13/cobra"

	"github.com/genhcl/genhcl/internal/config"
	"github.com/genhcl/genhcl/internal/warning"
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
			return flags.printCluster(cmd, "policy", func(cluster *config.Cluster) ([]byte, error) {
				document, exact, err := cluster.Policy()
				if err != nil {
					return nil, err
				}
				if !exact {
					cluster.Warnf(warning.PolicyHasExpressions,
						"each ${...} in the policy is a value that only Terraform knows; "+
							"to get a policy without them, set cluster.arn and do not use {expr: ...}")
				}
				text, err := json.MarshalIndent(document, "", "  ")
				return append(text, '\n'), err
			})
		}),
	}
	flags.addFlags(cmd)
	return cmd
}
