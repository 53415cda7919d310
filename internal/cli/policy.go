package cli

import (
	"bytes"
	"encoding/json"

	"github.com/spf13/cobra"

	"github.com/genhcl/genhcl/internal/config"
)

func newPolicy() *cobra.Command {
	var from source
	cmd := &cobra.Command{
		Use:   "policy",
		Short: "Print the controller's permissions as one IAM or RAM policy document",
		Long: "Print the controller's permissions as one policy document, for review. On AWS it may be too large\n" +
			"for one managed policy, which is why generate splits it. Azure has built-in roles, and no document.",
		Example: "  genhcl policy > policy.json\n  genhcl policy --config fleet.yaml --only prod",
		Args:    noArgs,
		PreRunE: from.checkFlags,
		RunE: work(func(cmd *cobra.Command) error {
			var exact bool
			err := from.printOne(cmd, "policy", func(cluster *config.Cluster) (document []byte, err error) {
				if document, exact, err = cluster.Policy(); err != nil {
					return nil, err
				}
				var indented bytes.Buffer
				err = json.Indent(&indented, document, "", "  ")
				return append(indented.Bytes(), '\n'), err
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
