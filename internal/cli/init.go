package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/genhcl/genhcl/internal/aws/account"
	"github.com/genhcl/genhcl/internal/cloud"
	"github.com/genhcl/genhcl/internal/command/scaffold"
)

type initCommand struct {
	newConfigFlag
	awsFlags
	cluster, cloudKey string
	cloud             cloud.Cloud
}

const initHelp = `Write a first config, and its JSON Schema for editors. This command never overwrites a file.

With --cluster (AWS only), it fills in the config from the live cluster, and changes nothing in AWS:
  Karpenter        the newest version with tested charts, unless Kubernetes needs a newer one
  identity         IRSA, or Pod Identity if the cluster has its agent, no OIDC provider and no Fargate
  subnets          those of the managed node groups, or else those of the Fargate profiles
  security groups  those that all running nodes share, or else the most used set, without SSH groups
  AMI              the current AL2023 release, unless there are node groups or Karpenter's nodes
  pools            a pool and a class for each managed node group

It needs these permissions:
  eks  DescribeCluster, ListNodegroups, DescribeNodegroup, ListFargateProfiles,
       DescribeFargateProfile, ListAddons
  ec2  DescribeInstances, DescribeLaunchTemplateVersions, DescribeImages, DescribeSecurityGroups,
       DescribeSubnets
  iam  GetOpenIDConnectProvider
  ssm  GetParameter, on /aws/service/eks/optimized-ami/*`

func newInit() *cobra.Command {
	var i initCommand
	cmd := &cobra.Command{
		Use:     "init",
		Short:   "Write a first config, with example values or for a running cluster",
		Long:    initHelp,
		Example: "  genhcl init\n  genhcl init --cloud azure\n  genhcl init --cluster prod --region eu-west-1",
		Args:    noArgs,
		PreRunE: i.checkFlags,
		RunE:    runE(i.run),
	}
	cmd.Flags().StringVar(&i.cloudKey, "cloud", cloud.AWS.Info().Key, "the `CLOUD`: aws, azure or alibaba")
	cmd.Flags().StringVar(&i.cluster, "cluster", "", "the `NAME` of an EKS cluster to fill the config from")
	i.newConfigFlag.addFlags(cmd)
	i.awsFlags.addFlags(cmd)
	cmd.Flags().Lookup("region").Usage = "the cluster's `REGION` (default with --cluster: the same as the AWS CLI)"
	return cmd
}

func (i *initCommand) checkFlags(cmd *cobra.Command, _ []string) (err error) {
	i.cloud, err = cloud.Find(i.cloudKey)
	switch {
	case err != nil:
		return fmt.Errorf("--cloud: %w", err)
	case i.cloud != cloud.AWS && i.cluster+i.profile != "":
		return fmt.Errorf("--cluster and --profile are for AWS only; "+
			"leave them out to get an example config for %s", i.cloud.Info().Name)
	case i.cluster == "" && i.profile != "":
		return errors.New("--profile needs --cluster")
	}
	return errors.Join(i.awsFlags.checkFlags(cmd), refuseEmpty(cmd, "cluster", "config"))
}

func (i *initCommand) run(cmd *cobra.Command) error {
	if err := i.checkFree(); err != nil {
		return err
	}
	if i.cluster == "" {
		next := "\nFill in your cluster's details, then run: " + i.nextCommand() + "\n"
		return i.writeConfig(cmd, scaffold.Blank(i.cloud, i.region), next)
	}
	return i.withAccount(cmd, "", func(ctx context.Context, client *account.Client) error {
		d, report, err := scaffold.ForCluster(ctx, client, i.cluster)
		if err != nil {
			return err
		}
		notes := bulletList("The cluster lacks", report.Missing) + bulletList("About the nodes", report.NodeNotes) +
			bulletList("About the node groups", report.GroupNotes)
		return i.writeConfig(cmd, d, notes+"\nReview the config, then run: "+i.nextCommand()+"\n")
	})
}
