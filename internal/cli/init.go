package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/genhcl/genhcl/internal/aws/account"
	"github.com/genhcl/genhcl/internal/cloud"
	"github.com/genhcl/genhcl/internal/command/scaffold"
	"github.com/genhcl/genhcl/internal/config"
)

type initialise struct {
	newConfig
	reach
	cluster, cloudKey string
	cloud             *cloud.Cloud
}

func newInit() *cobra.Command {
	var i initialise
	cmd := &cobra.Command{
		Use:   "init",
		Short: "Write a starter config, blank or for a live cluster",
		Long: "Write a starter config, and its schema for editors. It never overwrites a file.\n" +
			"With --cluster, which is for AWS only, it reads EKS, IAM, EC2 and SSM, and changes nothing there.",
		Example: "  genhcl init\n  genhcl init --cloud azure\n  genhcl init --cluster prod --region eu-west-1",
		Args:    noArgs,
		PreRunE: i.checkFlags,
		RunE:    work(i.run),
	}
	cmd.Flags().StringVar(&i.cloudKey, "cloud", cloud.AWS.Key, "the `CLOUD`: aws, azure or alibaba")
	cmd.Flags().StringVar(&i.cluster, "cluster", "", "the `NAME` of an EKS cluster to fill the config from")
	i.newConfig.addFlags(cmd)
	i.reach.addFlags(cmd)
	cmd.Flags().Lookup("region").Usage = "the cluster's `REGION` (with --cluster, default as in the AWS CLI)"
	return cmd
}

func (i *initialise) checkFlags(cmd *cobra.Command, _ []string) (err error) {
	switch i.cloud, err = config.FindCloud(i.cloudKey); {
	case err != nil:
		return fmt.Errorf("--cloud: %w", err)
	case i.cloud != cloud.AWS.Cloud && i.cluster+i.profile != "":
		return fmt.Errorf("--cluster and --profile are for AWS only; without them, init writes a config for %s to fill in", i.cloud.Name)
	case i.cluster == "" && i.profile != "":
		return errors.New("--profile needs --cluster")
	}
	return errors.Join(i.reach.checkFlags(cmd), refuseEmpty(cmd, "cluster", "config"))
}

func (i *initialise) run(cmd *cobra.Command) error {
	if err := i.checkFree(); err != nil {
		return err
	}
	if i.cluster == "" {
		return i.write(cmd, scaffold.Blank(i.cloud, i.region), "\nPut your cluster in it, and run: "+i.generateCommand()+"\n")
	}
	return i.read(cmd, "", func(ctx context.Context, aws *account.Account) error {
		d, report, err := scaffold.ForCluster(ctx, aws, i.cluster)
		if err != nil {
			return err
		}
		notes := bulleted("The cluster lacks", report.Lacks) + bulleted("About the nodes", report.Nodes)
		return i.write(cmd, d, notes+"\nRead it, and run: "+i.generateCommand()+"\n")
	})
}
