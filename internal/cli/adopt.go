package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/genhcl/genhcl/internal/aws/account"
	"github.com/genhcl/genhcl/internal/command/adopt"
	"github.com/genhcl/genhcl/internal/terraform/state"
)

type adoption struct {
	newConfig
	reach
	request        adopt.Request
	version, state string
}

func newAdopt() *cobra.Command {
	var a adoption
	cmd := &cobra.Command{
		Use:   "adopt --cluster NAME --karpenter VERSION",
		Short: "Write a config that imports an existing install (AWS only)",
		Long: "Find a Karpenter install on EKS that something else made, write a config that imports it under\n" +
			"its own names, and say how its old owner lets go. It only reads AWS.",
		Example: "  genhcl adopt --cluster prod --controller-role KarpenterController --karpenter 1.8.8 --state old.tfstate",
		Args:    noArgs,
		PreRunE: a.checkFlags,
		RunE:    work(a.run),
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVar(&a.request.Cluster, "cluster", "", "the `NAME` of the EKS cluster")
	flags.StringVar(&a.request.ControllerRole, "controller-role", "", "the `NAME` or ARN of the role that Karpenter runs as (default that of its service account)")
	flags.StringVar(&a.version, "karpenter", "", "the `VERSION` of Karpenter that runs now")
	flags.StringVar(&a.request.NodeRole, "node-role", "", "the `NAME` or ARN of the Linux node role (default the one that the controller may pass)")
	flags.StringVar(&a.request.Queue, "queue", "", "the `NAME` of the interruption queue (default the one that the controller may read)")
	flags.StringVar(&a.state, "state", "", "a `FILE` with the old Terraform state, for terraform state rm lines; - is stdin")
	a.newConfig.addFlags(cmd)
	a.reach.addFlags(cmd)
	return cmd
}

func (a *adoption) checkFlags(cmd *cobra.Command, _ []string) (err error) {
	if a.request.Cluster == "" || a.version == "" {
		return errors.New("--cluster and --karpenter are required")
	}
	const wayOut = `give --karpenter %[1]s, and then set your own version and karpenter.treatAs: "%[1]s" in the config`
	if a.request.Karpenter, err = knownRelease(a.version, wayOut); err != nil {
		return fmt.Errorf("--karpenter: %w", err)
	}
	return errors.Join(a.reach.checkFlags(cmd), refuseEmpty(cmd, "controller-role", "node-role", "queue", "state", "config"))
}

func (a *adoption) run(cmd *cobra.Command) error {
	if err := a.checkFree(); err != nil {
		return err
	}
	if a.state != "" {
		name, content, err := readInput(cmd, a.state)
		if err != nil {
			return err
		}
		contents, err := state.Read(content)
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		a.request.State = &contents
	}
	return a.read(cmd, "", func(ctx context.Context, aws *account.Account) error {
		found, err := adopt.Find(ctx, aws, a.request)
		if err != nil {
			return err
		}
		return a.write(cmd, found.Draft, bulleted("It imports", found.Found())+bulleted("Notes", found.Notes())+leftToDo(found.Steps(a.generateCommand())))
	})
}
