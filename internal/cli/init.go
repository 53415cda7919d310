package cli

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/genhcl/genhcl/internal/live"
	"github.com/genhcl/genhcl/internal/starter"
)

type initialise struct {
	newConfig
	reach
	cluster string
}

func newInit() *cobra.Command {
	var i initialise
	cmd := &cobra.Command{
		Use:   "init",
		Short: "Write a starter config, blank or for a live cluster",
		Long: "Write a starter config, and its schema for editors. It never overwrites a file.\n" +
			"With --cluster it reads EKS and IAM, and changes nothing there.",
		Example: "  genhcl init\n  genhcl init --cluster prod --region eu-west-1",
		Args:    cobra.NoArgs,
		PreRunE: func(cmd *cobra.Command, _ []string) error {
			if i.cluster == "" && i.profile != "" {
				return errors.New("--profile needs --cluster")
			}
			return errors.Join(i.checkFlags(cmd), refuseEmpty(cmd, "cluster", "config"))
		},
		RunE: work(i.run),
	}
	cmd.Flags().StringVar(&i.cluster, "cluster", "", "the `NAME` of an EKS cluster to fill the config from")
	i.newConfig.addFlags(cmd)
	i.reach.addFlags(cmd)
	return cmd
}

func (i *initialise) run(cmd *cobra.Command) error {
	if err := i.checkFree(); err != nil {
		return err
	}
	if i.cluster == "" {
		return i.write(cmd, starter.Blank(i.region), "\nPut your cluster in it, and run: "+i.generateCommand()+"\n")
	}
	return i.read(cmd, "", func(ctx context.Context, account *live.Account) error {
		d, lacks, err := starter.ForCluster(ctx, account, i.cluster)
		if err != nil {
			return err
		}
		return i.write(cmd, d, bulleted("The cluster lacks", lacks)+"\nRead it, and run: "+i.generateCommand()+"\n")
	})
}
