package adopt

import (
	"context"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/genhcl/genhcl/internal/aws/account"
	"github.com/genhcl/genhcl/internal/aws/facts"
	"github.com/genhcl/genhcl/internal/aws/policyeval"
)

// install is the Karpenter install as it was found in AWS. profile, entry and queue are nil if they do not exist.
type install struct {
	cluster    account.Cluster
	controller *account.Role
	policies   []account.Policy
	// statements has the statements of all the controller's policies.
	statements []policyeval.Statement
	serviceAccount
	// associations returns the cluster's Pod Identity associations. It caches them, because reading each association
	// takes one API call.
	associations func() ([]account.Association, error)

	nodes *account.Role
	// nodeGroup is the name of a managed node group that also uses the node role, or empty.
	nodeGroup string
	profile   *account.Profile
	entry     *account.AccessEntry
	queue     *account.Queue

	notes []string
}

func (in *install) notef(format string, args ...any) {
	in.notes = append(in.notes, fmt.Sprintf(format, args...))
}

func find(ctx context.Context, client *account.Client, request Request) (in *install, err error) {
	in = &install{associations: sync.OnceValues(func() ([]account.Association, error) {
		return client.Associations(ctx, request.Cluster)
	})}
	if in.cluster, err = client.Cluster(ctx, request.Cluster); err != nil {
		return nil, err
	}
	if request.ControllerRole == "" {
		if request.ControllerRole, err = in.findController(ctx, client); err != nil {
			return nil, err
		}
	}
	if in.controller, err = client.Role(ctx, request.ControllerRole); err != nil {
		return nil, err
	}
	if in.policies, err = client.Policies(ctx, in.controller); err != nil {
		return nil, err
	}
	for _, p := range in.policies {
		in.statements = append(in.statements, p.Statements...)
	}
	if err := in.findIdentity(); err != nil {
		return nil, err
	}
	if err := in.findNodeRole(ctx, client, request); err != nil {
		return nil, err
	}
	if err := in.findProfile(ctx, client); err != nil {
		return nil, err
	}
	if err := in.findQueue(ctx, client, request); err != nil {
		return nil, err
	}
	in.entry, err = client.AccessEntry(ctx, in.cluster, in.nodes.ARN)
	return in, err
}

// exactARNs returns the resources on which the controller's policies allow an action, except wildcard patterns.
func (in *install) exactARNs(action string) []string {
	return slices.DeleteFunc(policyeval.AllowedResources(in.statements, action), func(resource string) bool {
		arn, isARN := facts.ParseARN(resource)
		return !isARN || !strings.HasPrefix(action, arn.Service+":") || strings.ContainsAny(resource, "*?$")
	})
}

// findNodeRole reads the role in --node-role, or else the only role on which the controller has iam:PassRole.
func (in *install) findNodeRole(ctx context.Context, client *account.Client, request Request) (err error) {
	name, passed := request.NodeRole, in.exactARNs("iam:PassRole")
	switch {
	case name != "":
	case len(passed) == 1:
		name = passed[0]
	case len(passed) == 0:
		return fmt.Errorf("cannot find the node role, because the policies of %s do not allow iam:PassRole on a "+
			"specific role; give --node-role", in.controller.Name)
	default:
		return fmt.Errorf("%s may pass several roles (iam:PassRole), so the node role is unclear; "+
			"set --node-role to the role of your Linux nodes: %s",
			in.controller.Name, strings.Join(passed, ", "))
	}
	if in.nodes, err = client.Role(ctx, name); err != nil {
		return fmt.Errorf("cannot read the node role (use --node-role to choose another): %w", err)
	}
	groups, err := client.NodeGroups(ctx, in.cluster.Name)
	for _, group := range groups {
		if path.Base(group.RoleARN) == in.nodes.Name {
			in.nodeGroup = group.Name
		}
	}
	return err
}

// generatedProfileName matches the instance profiles that EKS creates for a node group, and that Karpenter creates for
// a node class.
var generatedProfileName = regexp.MustCompile(`^eks-[0-9a-f-]{36}$|_\d{15,}$`)

// findProfile picks the node role's first instance profile that neither EKS nor Karpenter manages.
func (in *install) findProfile(ctx context.Context, client *account.Client) error {
	profiles, err := client.Profiles(ctx, in.nodes.Name)
	for _, p := range profiles {
		_, ofNodeClass := p.Tags["karpenter.k8s.aws/ec2nodeclass"]
		switch {
		case ofNodeClass || generatedProfileName.MatchString(p.Name):
		case in.profile == nil:
			in.profile = &p
		default:
			in.notef("The instance profile %s also contains the node role, and is not imported. "+
				"Keep the profile as long as a node class uses it.", p.Name)
		}
	}
	return err
}

// findQueue reads the queue in --queue, or else the queue on which the controller has sqs:ReceiveMessage.
func (in *install) findQueue(ctx context.Context, client *account.Client, request Request) (err error) {
	var names []string
	read := in.exactARNs("sqs:ReceiveMessage")
	switch {
	case request.Queue != "":
		names = []string{request.Queue}
	case len(read) > 1:
		return fmt.Errorf("%s may read several queues; set --queue to the name of Karpenter's queue: %s",
			in.controller.Name, strings.Join(read, ", "))
	case len(read) == 1:
		arn, _ := facts.ParseARN(read[0])
		if home, _ := facts.ParseARN(in.cluster.ARN); arn.Region != home.Region || arn.Account != home.Account {
			in.notef("The controller may read %s, but Karpenter looks for its queue in the cluster's region "+
				"and account. So the config has no queue.", read[0])
			return nil
		}
		names = []string{arn.Resource}
	case len(policyeval.AllowedResources(in.statements, "sqs:ReceiveMessage")) > 0:
		// The policy has a wildcard in place of the queue's name. Try the default names from Karpenter's CloudFormation
		// template and from the community Terraform module.
		names = []string{in.cluster.Name, "Karpenter-" + in.cluster.Name}
	}
	for _, name := range names {
		if in.queue, err = client.Queue(ctx, name); err != nil || in.queue != nil {
			return err
		}
	}
	if request.Queue != "" {
		return fmt.Errorf("there is no queue %q in %s, or you lack sqs:GetQueueUrl on it",
			request.Queue, client.Region)
	}
	if len(names) > 0 {
		in.notef("No queue called %s was found, so the config has no queue. If a queue exists, run again with "+
			"--queue NAME, and check that you have sqs:GetQueueUrl on it.", strings.Join(names, " or "))
	}
	return nil
}
