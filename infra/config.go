package infra

import (
	"maps"
	"slices"

	"github.com/genhcl/genhcl/infra/awsauth"
	"github.com/genhcl/genhcl/infra/chart"
	"github.com/genhcl/genhcl/infra/eks"
	"github.com/genhcl/genhcl/infra/fargate"
	"github.com/genhcl/genhcl/infra/iam"
	"github.com/genhcl/genhcl/infra/instanceprofile"
	"github.com/genhcl/genhcl/infra/nodeclass"
	"github.com/genhcl/genhcl/infra/nodeoverlay"
	"github.com/genhcl/genhcl/infra/nodepool"
	"github.com/genhcl/genhcl/infra/sqs"
	"github.com/genhcl/genhcl/tf"
)

// Config describes Karpenter on one EKS cluster. Only the cluster and
// Karpenter.Version are required.
type Config struct {
	// Name is the name from which the names of the AWS resources are derived. The default is the cluster's name.
	Name tf.String `yaml:"name" validate:"omitempty,clustername"`
	// Cluster is the EKS cluster: its ARN, or its name and region.
	Cluster Cluster `yaml:"cluster"`
	// Karpenter sets the Karpenter version, and the controller's namespace and service account.
	Karpenter Karpenter `yaml:"karpenter"`
	// Controller configures the IAM role and permissions of Karpenter's pods.
	Controller iam.ControllerConfig `yaml:"controller"`
	// Queue configures the interruption queue, and the EventBridge rules that send events to it.
	Queue sqs.Config `yaml:"queue"`
	// Fargate creates a Fargate profile that runs the controller. By default there is no profile.
	Fargate *fargate.Config `yaml:"fargate"`
	// Nodes configures the IAM role of Karpenter's nodes, and how the nodes join the cluster.
	Nodes Nodes `yaml:"nodes"`
	// IAM has the settings that apply to every IAM role and policy.
	IAM eks.IAMDefaults `yaml:"iam"`
	// Tags are added to every resource that supports tags.
	Tags tf.Map `yaml:"tags" validate:"tags"`
	// Install makes Terraform install Karpenter and its pools with Helm. Without it, no Helm release is created. See
	// docs/how-to/configure-the-controller.md.
	Install *chart.Config `yaml:"install"`
	// NodeClasses maps the name of each node class to its spec. If a pool needs a class named `default` and there is
	// none, genhcl adds it. See docs/how-to/configure-node-pools.md.
	NodeClasses map[string]nodeclass.Spec `yaml:"nodeClasses"`
	// NodePools maps each pool's name to its spec. An empty spec, `{}`, gets the defaults. See
	// docs/how-to/configure-node-pools.md.
	NodePools map[string]nodepool.Spec `yaml:"nodePools"`
	// NodeOverlays maps each overlay's name to its spec. An overlay changes the price or the resources that Karpenter
	// assumes for some instance types, and turns on the feature gate `nodeOverlay`. Needs Karpenter 1.7 or later.
	// See docs/how-to/choose-instance-types.md#overlays.
	NodeOverlays map[string]nodeoverlay.Spec `yaml:"nodeOverlays"`
	// Provider configures the AWS provider. In a config file it is terraform.provider.
	Provider eks.ProviderConfig
	// Prefix is the start of every resource's Terraform label, and must differ between the clusters in one stack. In a
	// config file it is terraform.prefix.
	Prefix string
	// Variables is terraform.variables in a config file. A variable gets its validation, and a type and a description
	// if it has none, from the fields that use it. [Parts.Root], [Parts.Fragment] and [Parts.Module] declare them.
	Variables []tf.Variable
}

// Cluster identifies the EKS cluster.
type Cluster = eks.Cluster

// Karpenter says which release of Karpenter will run, and in which namespace and service account.
type Karpenter = eks.Karpenter

// Nodes configures the IAM role of Karpenter's nodes, and how the nodes join the cluster.
type Nodes struct {
	// Role is the IAM role of Linux nodes.
	Role iam.RoleConfig `yaml:"role"`
	// InstanceProfile is the instance profile for the role of Linux nodes.
	InstanceProfile instanceprofile.ProfileConfig `yaml:"instanceProfile"`
	// CNIPolicy gives the VPC CNI's permissions to the node roles that genhcl creates. Turn it off if the CNI has its
	// own role, or is not used. The default is `true`.
	CNIPolicy *bool `yaml:"cniPolicy"`
	// SSMPolicy gives Systems Manager's permissions to the node roles that genhcl creates. The default is `true`.
	SSMPolicy *bool `yaml:"ssmPolicy"`
	// Windows adds a second role and instance profile, for Windows nodes. In a config file, `true` uses the defaults.
	Windows *instanceprofile.WindowsConfig `yaml:"windows" load:"switch"`
	// Roles are further node roles, each with its own instance profile, policies and access to the cluster. A node
	// class chooses one by its key, with `nodeRole`. See docs/how-to/give-nodes-access.md#several-node-roles.
	Roles map[string]instanceprofile.RoleConfig `yaml:"roles"`
	// Access is how the cluster lets the nodes join. The default is `access-entry`. With an existing role there is no
	// default, and this key is required.
	Access awsauth.Mode `yaml:"access" validate:"omitempty,oneof=access-entry aws-auth none"`
	// ApplyAWSAuth makes apply add the node roles to the aws-auth ConfigMap, and destroy remove them.
	ApplyAWSAuth *bool `yaml:"applyAwsAuth"`
	// AWSAuth says how Terraform runs `genhcl aws-auth`.
	AWSAuth awsauth.EditorConfig `yaml:"awsAuth"`
	// SubnetIDs are the subnets for node classes that have no subnet selector. The default is the subnets whose tag
	// `karpenter.sh/discovery` is the cluster's name.
	SubnetIDs tf.List `yaml:"subnetIds" validate:"omitempty,subnetids"`
	// SecurityGroupIDs are the security groups for node classes that have no security group selector. The default is
	// the cluster's security group.
	SecurityGroupIDs tf.List `yaml:"securityGroupIds" validate:"omitempty,securitygroupids"`
	// EBSKMSKeyARNs are the customer managed KMS keys that encrypt the nodes' volumes. Include the account's default
	// EBS key if it is customer managed.
	EBSKMSKeyARNs tf.List `yaml:"ebsKmsKeyArns" validate:"keyarns"`
	// CreateSpotRole creates the service-linked role for spot instances. The whole account shares that role: apply
	// fails if it already exists, and destroy deletes it.
	CreateSpotRole bool `yaml:"createSpotRole"`
}

func (n Nodes) identityConfig() instanceprofile.Config {
	return instanceprofile.Config{
		Role: n.Role, InstanceProfile: n.InstanceProfile, CNIPolicy: n.CNIPolicy, SSMPolicy: n.SSMPolicy,
		Windows: n.Windows, Roles: n.Roles, Access: n.Access, CreateSpotRole: n.CreateSpotRole,
	}
}

func (n Nodes) accessConfig() awsauth.Config {
	config := awsauth.Config{Access: n.Access, ApplyAWSAuth: n.ApplyAWSAuth, AWSAuth: n.AWSAuth}
	config.RoleAccess = make(map[string]awsauth.Mode, len(n.Roles))
	for key, role := range n.Roles {
		config.RoleAccess[key] = role.Access
	}
	return config
}

const windowsField = "nodes.windows"

// nodeRoleAt is the config of one node role. field and roleField are as in [instanceprofile.Identity].
type nodeRoleAt struct {
	field, roleField string
	instanceprofile.RoleConfig
}

// all returns the config of every node role as the user wrote it, in the order of [instanceprofile.Nodes.All].
func (n Nodes) all() []nodeRoleAt {
	type config = instanceprofile.RoleConfig
	all := []nodeRoleAt{{"nodes", "nodes.role", config{Role: n.Role, InstanceProfile: n.InstanceProfile}}}
	if w := n.Windows; w != nil {
		windows := config{Role: w.Role, InstanceProfile: w.InstanceProfile}
		all = append(all, nodeRoleAt{windowsField, windowsField + ".role", windows})
	}
	for _, key := range slices.Sorted(maps.Keys(n.Roles)) {
		all = append(all, nodeRoleAt{"nodes.roles." + key, "nodes.roles." + key, n.Roles[key]})
	}
	return all
}

func (c Config) scopeConfig() eks.Config {
	return eks.Config{
		Name: c.Name, Cluster: c.Cluster, Karpenter: c.Karpenter, IAM: c.IAM,
		Tags: c.Tags, Provider: c.Provider, Prefix: c.Prefix,
	}
}
