package infra

import (
	"github.com/genhcl/genhcl/infra/awsauth"
	"github.com/genhcl/genhcl/infra/chart"
	"github.com/genhcl/genhcl/infra/eks"
	"github.com/genhcl/genhcl/infra/fargate"
	"github.com/genhcl/genhcl/infra/iam"
	"github.com/genhcl/genhcl/infra/instanceprofile"
	"github.com/genhcl/genhcl/infra/nodeclass"
	"github.com/genhcl/genhcl/infra/nodepool"
	"github.com/genhcl/genhcl/infra/sqs"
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
	// Install has Terraform install Karpenter, with its pools. Without it no Helm release is made. See docs/install.md.
	Install *chart.Config `yaml:"install"`
	// NodeClasses maps each class's name to its spec. If a pool needs one called `default`, it is made. See docs/node-pools.md.
	NodeClasses map[string]nodeclass.Spec `yaml:"nodeClasses"`
	// NodePools maps each pool's name to its spec; `{}` will do. See docs/node-pools.md.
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
	return awsauth.Config{Access: n.Access, ApplyAWSAuth: n.ApplyAWSAuth, AWSAuth: n.AWSAuth}
}

func (c Config) shared() eks.Config {
	return eks.Config{Name: c.Name, Cluster: c.Cluster, Karpenter: c.Karpenter, IAM: c.IAM, Tags: c.Tags, Provider: c.Provider, Prefix: c.Prefix}
}
