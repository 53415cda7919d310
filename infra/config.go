package infra

import (
	"strings"

	"github.com/genhcl/genhcl/infra/awsauth"
	"github.com/genhcl/genhcl/infra/awschart"
	"github.com/genhcl/genhcl/infra/chart"
	"github.com/genhcl/genhcl/infra/eks"
	"github.com/genhcl/genhcl/infra/fargate"
	"github.com/genhcl/genhcl/infra/iam"
	"github.com/genhcl/genhcl/infra/instanceprofile"
	"github.com/genhcl/genhcl/infra/nodeclass"
	"github.com/genhcl/genhcl/infra/nodepool"
	"github.com/genhcl/genhcl/infra/sqs"
	"github.com/genhcl/genhcl/internal/aws"
	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/internal/helm"
	"github.com/genhcl/genhcl/release"
	"github.com/genhcl/genhcl/tf"
)

// Config describes Karpenter on one EKS cluster. Only the cluster and
// Karpenter.Version are required.
type Config struct {
	// Name is the base of derived names. The default is the cluster's name.
	Name tf.String `yaml:"name" validate:"omitempty,clustername"`
	// Cluster is the EKS cluster: its ARN, or its name and region.
	Cluster Cluster `yaml:"cluster"`
	// Karpenter says which release will run, and as whom.
	Karpenter Karpenter `yaml:"karpenter"`
	// Controller is the identity and permissions of Karpenter's pods.
	Controller iam.ControllerConfig `yaml:"controller"`
	// Queue is the interruption queue, with the rules that feed it.
	Queue sqs.Config `yaml:"queue"`
	// Fargate runs the controller on Fargate. Without it no profile is made.
	Fargate *fargate.Config `yaml:"fargate"`
	// Nodes is the identity of Karpenter's nodes, and how they join.
	Nodes Nodes `yaml:"nodes"`
	// IAM holds what an organisation asks of everything in IAM.
	IAM eks.IAMDefaults `yaml:"iam"`
	// Tags go on every resource that takes tags.
	Tags tf.Map `yaml:"tags" validate:"tags"`
	// Install has Terraform [install Karpenter](install.md), with its pools. Without it no Helm release is made.
	Install *chart.Config `yaml:"install"`
	// NodeClasses maps each [class](node-pools.md)'s name to its spec. If a pool needs one called `default`, it is made.
	NodeClasses map[string]nodeclass.Spec `yaml:"nodeClasses"`
	// NodePools maps each [pool](node-pools.md)'s name to its spec; `{}` will do.
	NodePools map[string]nodepool.Spec `yaml:"nodePools"`
	// Provider is terraform.provider in a config file.
	Provider eks.ProviderConfig
	// Prefix is terraform.prefix in a config file. Each cluster in a stack needs its own.
	Prefix string
}

// Cluster identifies the EKS cluster.
type Cluster = eks.Cluster

// Karpenter says which release of the controller will run, and as whom.
type Karpenter = eks.Karpenter

// Nodes configures the identity of Karpenter's nodes, and how they join.
type Nodes struct {
	// Role is the role of Linux nodes.
	Role iam.RoleConfig `yaml:"role"`
	// InstanceProfile is the profile that carries the role.
	InstanceProfile instanceprofile.ProfileConfig `yaml:"instanceProfile"`
	// CNIPolicy gives new node roles the VPC CNI's permissions. Turn it off if the CNI has
	// a role of its own, or is not used. The default is `true`.
	CNIPolicy *bool `yaml:"cniPolicy"`
	// SSMPolicy lets Systems Manager manage nodes that have a new role. The default is `true`.
	SSMPolicy *bool `yaml:"ssmPolicy"`
	// Windows adds a second role and profile, for Windows nodes. In a file, `true` will do.
	Windows *instanceprofile.WindowsConfig `yaml:"windows" load:"switch"`
	// Access is how nodes join. The default is `access-entry`, but with an existing role
	// you must choose.
	Access awsauth.Mode `yaml:"access" validate:"omitempty,oneof=access-entry aws-auth none"`
	// ApplyAWSAuth has apply add the nodes' rows to aws-auth, and destroy remove them.
	ApplyAWSAuth *bool `yaml:"applyAwsAuth"`
	// AWSAuth says how Terraform runs `genhcl aws-auth`.
	AWSAuth awsauth.EditorConfig `yaml:"awsAuth"`
	// SubnetIDs are for node classes that select no subnets. The default is those tagged
	// `karpenter.sh/discovery` with the cluster's name.
	SubnetIDs tf.List `yaml:"subnetIds" validate:"omitempty,subnetids"`
	// SecurityGroupIDs are for node classes that select no groups. The default is the cluster's own group.
	SecurityGroupIDs tf.List `yaml:"securityGroupIds" validate:"omitempty,securitygroupids"`
	// EBSKMSKeyARNs are the customer keys that encrypt the nodes' volumes, the account's
	// default EBS key included if it is one.
	EBSKMSKeyARNs tf.List `yaml:"ebsKmsKeyArns" validate:"keyarns"`
	// CreateSpotRole creates the service-linked role for spot. The whole account shares it:
	// apply fails if it exists, and destroy deletes it.
	CreateSpotRole bool `yaml:"createSpotRole"`
}

func (n Nodes) identity() instanceprofile.Config {
	return instanceprofile.Config{
		Role: n.Role, InstanceProfile: n.InstanceProfile, CNIPolicy: n.CNIPolicy, SSMPolicy: n.SSMPolicy,
		Windows: n.Windows, CreateSpotRole: n.CreateSpotRole,
	}
}

func (n Nodes) access() awsauth.Config {
	return awsauth.Config{Access: n.Access, Apply: n.ApplyAWSAuth, Editor: n.AWSAuth}
}

// Problem is one thing wrong with one field of a [Config]. Its Path holds the
// field's config keys, and its Message the rule and the way out.
type Problem = check.Problem

// Problems is the error that [New] returns: every mistake in a [Config].
type Problems = check.Problems

func (c Config) shared() eks.Config {
	return eks.Config{Name: c.Name, Cluster: c.Cluster, Karpenter: c.Karpenter, IAM: c.IAM, Tags: c.Tags, Provider: c.Provider, Prefix: c.Prefix}
}

// acrossParts finds the mistakes that no one part can.
func (c Config) acrossParts() error {
	var problems Problems
	if c.Fargate != nil && c.Controller.Identity == iam.PodIdentity {
		problems.Addf("controller.identity", "pods on Fargate cannot use Pod Identity, and would get no credentials; use irsa, or remove fargate")
	}
	version, _ := release.Parse(c.Karpenter.Version)
	problems.Nest("karpenter.version", helm.CheckVersion(c.Install, version, version.String()+".0"))
	problems.Nest("nodes", check.Fields(c.Nodes, "SubnetIDs", "SecurityGroupIDs", "EBSKMSKeyARNs").Err())
	problems.Nest("nodes.ebsKmsKeyArns", check.Items(c.Nodes.EBSKMSKeyARNs, c.Cluster.CheckARN))
	problems.Nest("", c.distinctNames())
	if c.swapsPoolKind() && helm.Installs(c.Install) && c.Install.Pools != chart.Skip {
		problems.Addf("karpenter.upgradeFrom", "%s, and installing the new kind would delete the old, which drains every node; "+
			"take the pools out of Terraform's state and set install.pools to skip first, as docs/upgrading.md shows", kindChanges)
	}
	return problems.Err()
}

const kindChanges = "pools are Provisioners before 0.32 and NodePools from then on"

// swapsPoolKind reports an upgrade, or a rollback, after which the pools are other objects.
func (c Config) swapsPoolKind() bool {
	if c.Karpenter.UpgradeFrom == "" || len(c.NodePools)+len(c.NodeClasses) == 0 {
		return false
	}
	from, to := c.Karpenter.Releases()
	return (from.API() == release.Alpha) != (to.API() == release.Alpha)
}

// withinParts finds each part's mistakes without building it, and so whatever else is wrong.
func (c Config) withinParts() error {
	var problems Problems
	shared, nodes := c.shared(), c.Nodes
	if c.Fargate != nil {
		problems.Nest("fargate", c.Fargate.Validate(shared))
	}
	problems.Nest("controller", c.Controller.Validate(shared))
	problems.Nest("queue", c.Queue.Validate(shared))
	existing := !nodes.Role.ARN.IsZero() || (nodes.Windows != nil && !nodes.Windows.Role.ARN.IsZero())
	problems.Nest("nodes", nodes.identity().Validate(shared))
	problems.Nest("nodes", nodes.access().Validate(existing))
	if c.Install != nil {
		problems.Nest("install", awschart.Validate(*c.Install, shared))
	}
	_, _, err := c.objects(nil, nil)
	problems.Nest("", err)
	return problems.Err()
}

type roleAt struct {
	field string
	iam.RoleConfig
}

// roles returns every role that the config asks for.
func (c Config) roles() []roleAt {
	roles := []roleAt{{"controller.role", c.Controller.Role}, {"nodes.role", c.Nodes.Role}}
	if c.Nodes.Windows != nil {
		roles = append(roles, roleAt{"nodes.windows.role", c.Nodes.Windows.Role})
	}
	if c.Fargate != nil {
		roles = append(roles, roleAt{"fargate.role", c.Fargate.Role})
	}
	return roles
}

// distinctNames finds roles, or profiles, given one name. IAM ignores case and path.
func (c Config) distinctNames() error {
	var problems Problems
	owners := map[string]string{}
	claim := func(kind, field string, name tf.String) {
		key := kind + " " + strings.ToLower(name.String())
		if owner, taken := owners[key]; taken && name.String() != "" {
			problems.Addf(field, "%q is also in %s; each %s needs a name of its own, ignoring case", name, owner, kind)
		}
		owners[key] = field
	}
	for _, role := range c.roles() {
		if role.ARN.IsZero() {
			claim("role", role.field+".name", role.Name)
		} else if role.ARN.Err() == nil {
			claim("role", role.field+".arn", aws.RoleNameIn(role.ARN))
		}
	}
	if windows := c.Nodes.Windows; windows != nil {
		claim("profile", "nodes.instanceProfile.name", c.Nodes.InstanceProfile.Name)
		claim("profile", "nodes.windows.instanceProfile.name", windows.InstanceProfile.Name)
	}
	return problems.Err()
}
