package scaffold

import (
	"context"
	"slices"

	"github.com/genhcl/genhcl/internal/aws/account"
	awsclass "github.com/genhcl/genhcl/internal/aws/nodeclass"
	"github.com/genhcl/genhcl/internal/karpenter/nodes"
)

const pinnedLater = "Terraform pins the current AMI when it first installs a class."

// pinAMI writes the current AMI into the default class, or returns notes that say why it did not.
//
// Under install.pools: take-over, a live class keeps what the config leaves out, and gets what the config names.
// So a pin is safe only if Karpenter is known to have no nodes.
func (s surroundings) pinAMI(ctx context.Context, aws *account.Account, d *Draft) (notes []string) {
	if s.instancesUnknown != nil {
		return []string{"The config names no security group and no AMI, because the cluster's instances could not be read:\n" +
			s.instancesUnknown.Error() + "\n" + pinnedLater + " It stops if the nodes lack the cluster's primary security group."}
	}
	if slices.ContainsFunc(s.instances, isKarpenters) {
		return []string{"Karpenter already has nodes here. The config names no AMI, since a new AMI would replace them.\n" +
			"To keep the existing roles and queue, use genhcl adopt instead."}
	}
	var lookUp string
	class, err := awsclass.PinNow(s.karpenter(), s.Kubernetes, func(parameter string) (string, error) {
		lookUp += "\n  aws ssm get-parameter --region " + aws.Region + " --name " + parameter
		return aws.Parameter(ctx, parameter)
	})
	if err != nil {
		return []string{"The config names no AMI: " + err.Error() + "\n" + pinnedLater}
	}
	d.Set("nodeClasses."+nodes.DefaultClass, class,
		"Pinned to the current AMI for Kubernetes "+s.Kubernetes+". A change to it replaces the nodes.\n"+
			"To move to a newer AMI, and after each Kubernetes upgrade, look it up and write it here:"+lookUp)
	return nil
}
