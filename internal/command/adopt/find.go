package adopt

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/genhcl/genhcl/internal/aws/account"
	"github.com/genhcl/genhcl/internal/aws/facts"
	"github.com/genhcl/genhcl/internal/aws/policyeval"
	"github.com/genhcl/genhcl/internal/lazy"
)

// install is what was found. What may be absent is then nil.
type install struct {
	cluster    account.Cluster
	controller *account.Role
	policies   []account.Policy
	// statements are those of all the policies.
	statements []policyeval.Statement
	serviceAccount
	// associations reads the cluster's, at most once: each costs a call.
	associations func() ([]account.Association, error)

	nodes *account.Role
	// nodeGroup is a managed node group that has the same role, if one does.
	nodeGroup string
	profile   *account.Profile
	entry     *account.AccessEntry
	queue     *account.Queue

	notes []string
}

func (in *install) notef(format string, args ...any) {
	in.notes = append(in.notes, fmt.Sprintf(format, args...))
}

func find(ctx context.Context, aws *account.Account, request Request) (in *install, err error) {
	in = &install{associations: sync.OnceValues(func() ([]account.Association, error) { return aws.Associations(ctx, request.Cluster) })}
	if in.cluster, err = aws.Cluster(ctx, request.Cluster); err != nil {
		return nil, err
	}
	if request.ControllerRole == "" {
		if request.ControllerRole, err = in.findController(ctx, aws); err != nil {
			return nil, err
		}
	}
	if in.controller, err = aws.Role(ctx, request.ControllerRole); err != nil {
		return nil, err
	}
	if in.policies, err = aws.Policies(ctx, in.controller); err != nil {
		return nil, err
	}
	for _, p := range in.policies {
		in.statements = append(in.statements, p.Statements...)
	}
	if err := in.findIdentity(); err != nil {
		return nil, err
	}
	if err := in.findNodeRole(ctx, aws, request); err != nil {
		return nil, err
	}
	if err := in.findProfile(ctx, aws); err != nil {
		return nil, err
	}
	if err := in.findQueue(ctx, aws, request); err != nil {
		return nil, err
	}
	in.entry, err = aws.AccessEntry(ctx, in.cluster, in.nodes.ARN)
	return in, err
}

// spelledOut returns the ARNs, with no wildcard, on which the controller may do an action.
func (in *install) spelledOut(action string) []string {
	return slices.DeleteFunc(policyeval.Named(in.statements, action), func(resource string) bool {
		arn, isARN := facts.ParseARN(resource)
		return !isARN || !strings.HasPrefix(action, arn.Service+":") || strings.ContainsAny(resource, "*?$")
	})
}

func (in *install) findNodeRole(ctx context.Context, aws *account.Account, request Request) (err error) {
	name := request.NodeRole
	switch passed := in.spelledOut("iam:PassRole"); {
	case name != "":
	case len(passed) == 1:
		name = passed[0]
	case len(passed) == 0:
		return fmt.Errorf("the policies of %s name no one role that it may pass to nodes; give --node-role", in.controller.Name)
	default:
		return fmt.Errorf("%s may pass several roles; give that of Linux nodes as --node-role: %s", in.controller.Name, strings.Join(passed, ", "))
	}
	if in.nodes, err = aws.Role(ctx, name); err != nil {
		return fmt.Errorf("the node role, which --node-role can name: %w", err)
	}
	groups, err := aws.NodeGroups(ctx, in.cluster.Name)
	for _, group := range groups {
		if path.Base(group.RoleARN) == in.nodes.Name {
			in.nodeGroup = group.Name
		}
	}
	return err
}

// madeByOthers matches the names of the profiles that EKS makes for a node group, and Karpenter for a class.
var madeByOthers = lazy.Regexp(`^eks-[0-9a-f-]{36}$|_\d{15,}$`)

func (in *install) findProfile(ctx context.Context, aws *account.Account) error {
	profiles, err := aws.Profiles(ctx, in.nodes.Name)
	for _, p := range profiles {
		_, ofClass := p.Tags["karpenter.k8s.aws/ec2nodeclass"]
		switch {
		case ofClass || madeByOthers.MatchString(p.Name):
		case in.profile == nil:
			in.profile = &p
		default:
			in.notef("The instance profile %s holds the node role too, and is left to its owner. Keep it while a node class names it.", p.Name)
		}
	}
	return err
}

func (in *install) findQueue(ctx context.Context, aws *account.Account, request Request) (err error) {
	var names []string
	switch read := in.spelledOut("sqs:ReceiveMessage"); {
	case request.Queue != "":
		names = []string{request.Queue}
	case len(read) > 1:
		return fmt.Errorf("%s may read several queues; give the name of Karpenter's as --queue: %s", in.controller.Name, strings.Join(read, ", "))
	case len(read) == 1:
		arn, _ := facts.ParseARN(read[0])
		if home, _ := facts.ParseARN(in.cluster.ARN); arn.Region != home.Region || arn.Account != home.Account {
			in.notef("The controller may read %s, but Karpenter looks for its queue in the cluster's region and account. The config has none.", read[0])
			return nil
		}
		names = []string{arn.Resource}
	case len(policyeval.Named(in.statements, "sqs:ReceiveMessage")) > 0:
		names = []string{in.cluster.Name, "Karpenter-" + in.cluster.Name} // upstream's and the community module's
	}
	for _, name := range names {
		if in.queue, err = aws.Queue(ctx, name); err != nil || in.queue != nil {
			return err
		}
	}
	if request.Queue != "" {
		return fmt.Errorf("there is no queue %q in %s, or you lack sqs:GetQueueUrl on it", request.Queue, aws.Region)
	}
	if len(names) > 0 {
		in.notef("No queue called %s was found, so the config has none. If there is one, run again with --queue NAME, and sqs:GetQueueUrl on it.", strings.Join(names, " or "))
	}
	return nil
}
