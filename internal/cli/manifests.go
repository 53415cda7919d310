package cli

import (
	"github.com/spf13/cobra"

	"github.com/genhcl/genhcl/internal/command/manifests"
)

func newManifests() *cobra.Command {
	var (
		flags  configFlags
		values bool
	)
	cmd := &cobra.Command{
		Use:   "manifests",
		Short: "Print the node classes and pools as YAML, or the Helm chart's values",
		Long: "Print the node classes and node pools as plain YAML, for kubectl, Argo CD or Flux. They use the API\n" +
			"version of the config's Karpenter release. With --values, print the controller's Helm values instead.",
		Example: "  genhcl manifests | kubectl apply -f -\n  genhcl manifests --values > values.yaml",
		Args:    noArgs,
		PreRunE: flags.checkFlags,
		RunE: runE(func(cmd *cobra.Command) error {
			if values {
				return flags.printCluster(cmd, "manifests", manifests.Values)
			}
			return flags.printCluster(cmd, "manifests", manifests.Objects)
		}),
	}
	flags.addFlags(cmd)
	cmd.Flags().BoolVar(&values, "values", false, "print the values for the controller's Helm chart instead")
	return cmd
}
