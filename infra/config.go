package infra

import (
	"strings"

	"github.com/genhcl/genhcl/infra/awsauth"
	"github.com/genhcl/genhcl/infra/eks"
	"github.com/genhcl/genhcl/infra/fargate"
	"github.com/genhcl/genhcl/infra/iam"
	"github.com/genhcl/genhcl/infra/instanceprofile"
	"github.com/genhcl/genhcl/infra/sqs"
	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/tf"
)

// Config describes Karpenter on one EKS cluster. Only the cluster and
// Karpenter.Version are required.
type Config struct {
	// Name is the base of derived names. The default is the cluster's name.
	Name       tf.String            `yaml:"name"`
	Cluster    Cluster              `yaml:"cluster"`
	Karpenter  Karpenter            `yaml:"karpenter"`
	Controller iam.ControllerConfig `yaml:"controller"`
	Queue      sqs.Config           `yaml:"queue"`
	// Fargate runs the controller on Fargate. Nil makes no profile.
	Fargate *fargate.Config `yaml:"fargate"`
	Nodes   Nodes           `yaml:"nodes"`
	// Tags go on every resource that takes tags.
	Tags map[string]string `yaml:"tags"`
}

// Cluster identifies the EKS cluster.
type Cluster = eks.Cluster

// Karpenter says which release of the controller will run, and as whom.
type Karpenter = eks.Karpenter

// Nodes configures the identity of Karpenter's nodes, and how they join.
type Nodes struct {
	Role            iam.RoleConfig                `yaml:"role"`
	InstanceProfile instanceprofile.ProfileConfig `yaml:"instanceProfile"`
	// Access defaults to [awsauth.AccessEntry].
	Access awsauth.Mode `yaml:"access"`
}

func (n Nodes) identity() instanceprofile.Config {
	return instanceprofile.Config{Role: n.Role, InstanceProfile: n.InstanceProfile}
}

func (n Nodes) access() awsauth.Config { return awsauth.Config{Access: n.Access} }

// Problem is one thing wrong with one field of a [Config]. Its Path holds the
// field's config keys, and its Message the rule and the way out.
type Problem = check.Problem

// Problems is the error that [New] returns: every mistake in a [Config].
type Problems = check.Problems

// check finds every mistake, whatever else is wrong, and makes the scope.
func (c Config) check() (*eks.Scope, error) {
	var problems Problems
	scope, err := eks.NewScope(eks.Config{Name: c.Name, Cluster: c.Cluster, Karpenter: c.Karpenter, Tags: c.Tags})
	problems.Nest("", err)
	problems.Nest("controller", c.Controller.Validate())
	problems.Nest("queue", c.Queue.Validate(c.Cluster))
	if c.Fargate != nil {
		problems.Nest("fargate", c.Fargate.Validate())
	}
	problems.Nest("nodes", c.Nodes.identity().Validate())
	problems.Nest("nodes", c.Nodes.access().Validate())
	problems.Nest("", c.distinctRoles())
	return scope, problems.Err()
}

// distinctRoles finds roles given one name. IAM ignores case and path.
func (c Config) distinctRoles() error {
	var problems Problems
	owners := map[string]string{}
	claim := func(part string, role iam.RoleConfig) {
		name := strings.ToLower(role.Name.String())
		if owner, taken := owners[name]; taken && name != "" {
			problems.Addf(part+".role.name", "%q is also %s.role.name; each role needs a name of its own, ignoring case", role.Name, owner)
		}
		owners[name] = part
	}
	claim("controller", c.Controller.Role)
	claim("nodes", c.Nodes.Role)
	if c.Fargate != nil {
		claim("fargate", c.Fargate.Role)
	}
	return problems.Err()
}
