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

type adoptCommand struct {
	newConfigFlag
	awsFlags
	request        adopt.Request
	version, state string
}

const adoptHelp = `Find a Karpenter install on EKS that another tool created, and write a config that imports its
resources without renaming them. Then list the steps that make the other tool stop managing them.
This command changes nothing in AWS.

It needs these permissions:
  iam             GetRole, ListRoles, ListAttachedRolePolicies, ListRolePolicies, GetRolePolicy,
                  GetPolicy, GetPolicyVersion, ListInstanceProfilesForRole, GetInstanceProfile
  eks             DescribeCluster, ListNodegroups, DescribeNodegroup, DescribeAccessEntry,
                  ListPodIdentityAssociations, DescribePodIdentityAssociation
  sqs             GetQueueUrl, GetQueueAttributes, ListQueueTags
  events          ListRuleNamesByTarget, DescribeRule, ListTargetsByRule
  cloudformation  DescribeStackResources, ListStackResources (optional)`

func newAdopt() *cobra.Command {
	var a adoptCommand
	cmd := &cobra.Command{
		Use:   "adopt --cluster NAME --karpenter VERSION",
		Short: "Write a config that imports an existing install (AWS only)",
		Long:  adoptHelp,
		Example: "  genhcl adopt --cluster prod --controller-role KarpenterController --karpenter 1.8.8 " +
			"--state old.tfstate",
		Args:    noArgs,
		PreRunE: a.checkFlags,
		RunE:    runE(a.run),
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVar(&a.request.Cluster, "cluster", "", "the `NAME` of the EKS cluster")
	flags.StringVar(&a.request.ControllerRole, "controller-role", "",
		"the `NAME` or ARN of the role that Karpenter runs as (default: the role of its service account)")
	flags.StringVar(&a.version, "karpenter", "", "the `VERSION` of Karpenter that runs now")
	flags.StringVar(&a.request.NodeRole, "node-role", "",
		"the `NAME` or ARN of the Linux node role (default: the role that the controller may pass to EC2)")
	flags.StringVar(&a.request.Queue, "queue", "",
		"the `NAME` of the interruption queue (default: the queue that the controller may read)")
	flags.StringVar(&a.state, "state", "",
		"a `FILE` with the old Terraform state, used to print terraform state rm commands; - is stdin")
	a.newConfigFlag.addFlags(cmd)
	a.awsFlags.addFlags(cmd)
	return cmd
}

func (a *adoptCommand) checkFlags(cmd *cobra.Command, _ []string) (err error) {
	if a.request.Cluster == "" || a.version == "" {
		return errors.New("--cluster and --karpenter are required")
	}
	const fix = `use --karpenter %[1]s, and then set your own version and karpenter.treatAs: "%[1]s" in the config`
	if a.request.Karpenter, err = parseRelease(a.version, fix); err != nil {
		return fmt.Errorf("--karpenter: %w", err)
	}
	return errors.Join(a.awsFlags.checkFlags(cmd),
		refuseEmpty(cmd, "controller-role", "node-role", "queue", "state", "config"))
}

func (a *adoptCommand) run(cmd *cobra.Command) error {
	if err := a.checkFree(); err != nil {
		return err
	}
	if a.state != "" {
		content, err := readInput(cmd, a.state)
		if err != nil {
			return err
		}
		contents, err := state.Read(content)
		if err != nil {
			return fmt.Errorf("%s: %w", inputName(a.state), err)
		}
		a.request.State = &contents
	}
	return a.withAccount(cmd, "", func(ctx context.Context, client *account.Client) error {
		found, err := adopt.Find(ctx, client, a.request)
		if err != nil {
			return err
		}
		advice := bulletList("Notes", found.Notes()) + leftToDo(found.Steps(a.nextCommand()))
		found.Draft.Closing = "genhcl adopt printed this. Delete it after the last step.\n" + advice
		return a.writeConfig(cmd, found.Draft, bulletList("It imports", found.Found())+advice+
			"\nThe notes and the steps are also at the end of the config.\n")
	})
}
