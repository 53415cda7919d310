package scaffold

import (
	"context"
	"slices"

	"github.com/genhcl/genhcl/internal/aws/account"
	awsclass "github.com/genhcl/genhcl/internal/aws/nodeclass"
	"github.com/genhcl/genhcl/internal/karpenter/nodes"
)

const pinnedLater = "Terraform pins the current AMI when it first installs a class."

// pinAMI pins the default node class to the current AMI, or returns notes that say why it did not.
//
// With install.pools: take-over, an AMI in the config overrides the AMI of an existing node class, and that replaces
// the class's nodes. If the config names no AMI, the class keeps its own. So pinning is safe only when Karpenter is
// known to have no nodes.
func (c liveCluster) pinAMI(ctx context.Context, client *account.Client, d *Draft) (notes []string) {
	if c.instancesErr != nil {
		return []string{"The config names no security group and no AMI, " +
			"because the cluster's instances could not be read:\n" + c.instancesErr.Error() + "\n" +
			pinnedLater + " It stops if the nodes lack the cluster's primary security group."}
	}
	if slices.ContainsFunc(c.instances, isKarpenterNode) {
		return []string{"Karpenter already has nodes here. " +
			"The config names no AMI, since a new AMI would replace them.\n" +
			"To keep the existing roles and queue, use genhcl adopt instead."}
	}
	var lookUpCommands string
	class, err := awsclass.PinNow(c.newestKarpenter(), c.Kubernetes, func(parameter string) (string, error) {
		lookUpCommands += "\n  aws ssm get-parameter --region " + client.Region + " --name " + parameter
		return client.Parameter(ctx, parameter)
	})
	if err != nil {
		return []string{"The config names no AMI: " + err.Error() + "\n" + pinnedLater}
	}
	d.Set("nodeClasses."+nodes.DefaultClass, class,
		"Pinned to the current AMI for Kubernetes "+c.Kubernetes+". A change to it replaces the nodes.\n"+
			"To move to a newer AMI, and after each Kubernetes upgrade, look it up and write it here:"+lookUpCommands)
	return nil
}
