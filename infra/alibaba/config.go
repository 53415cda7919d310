package alibaba

import (
	"cmp"

	"github.com/genhcl/genhcl/infra/chart"
	"github.com/genhcl/genhcl/infra/nodepool"
	"github.com/genhcl/genhcl/internal/terraform/naming"
	"github.com/genhcl/genhcl/tf"
)

// Config describes Karpenter on one ACK cluster. genhcl looks nothing up, so the config must have all of the cluster's
// values.
type Config struct {
	// Name is the text that resource names are derived from. The default is the cluster's ID.
	Name tf.String `yaml:"name" validate:"omitempty,ramname"`
	// Cluster is the ACK cluster.
	Cluster Cluster `yaml:"cluster"`
	// Karpenter sets the Karpenter version, and the controller's namespace and service account.
	Karpenter Karpenter `yaml:"karpenter"`
	// Controller configures the identity of Karpenter's pods.
	Controller ControllerConfig `yaml:"controller"`
	// Nodes sets the default network of Karpenter's nodes.
	Nodes Nodes `yaml:"nodes"`
	// Tags are added to the controller's role and policy.
	Tags tf.Map `yaml:"tags" validate:"alibabatags"`
	// Install makes Terraform install Karpenter and its pools with Helm. Without it, no Helm release is created. See
	// docs/how-to/configure-the-controller.md.
	Install *chart.Config `yaml:"install" validate:"-"`
	// NodeClasses maps each ECSNodeClass's name to its spec. If a pool needs the class `default` and you define none,
	// genhcl creates it.
	NodeClasses map[string]NodeClass `yaml:"nodeClasses"`
	// NodePools maps each pool's name to its spec. An empty spec, `{}`, gets the defaults. See
	// docs/how-to/configure-node-pools.md.
	NodePools map[string]nodepool.Spec `yaml:"nodePools"`
	// Provider is terraform.provider in a config file.
	Provider ProviderConfig `validate:"-"`
	// Prefix is terraform.prefix in a config file. Each cluster in a stack needs a different prefix.
	Prefix string
	// Variables is terraform.variables in a config file. A variable gets its validation, and a type and a description
	// if it has none, from the fields that use it. [Parts.Root], [Parts.Fragment] and [Parts.Module] declare them.
	Variables []tf.Variable
}

// Cluster describes the ACK cluster.
type Cluster struct {
	// ID is the cluster's ID, not its name.
	ID tf.String `yaml:"id" validate:"required,ackid"`
	// Region is the cluster's region, such as `cn-hangzhou`.
	Region tf.String `yaml:"region" validate:"required,alibabaregion"`
	// OIDCProviderARN is the ARN of the OIDC provider that ACK registered for RRSA (RAM Roles for Service Accounts).
	// Required unless `controller.accessKey` is set.
	OIDCProviderARN tf.String `yaml:"oidcProviderArn" validate:"omitempty,rrsaproviderarn"`
	// OIDCIssuer is the issuer URL of the cluster's OIDC provider. Required unless `controller.accessKey` is set.
	OIDCIssuer tf.String `yaml:"oidcIssuer" validate:"omitempty,issuerurl"`
	// Endpoint is the API server's URL inside the VPC. Required to install the chart.
	Endpoint tf.String `yaml:"endpoint" validate:"omitempty,apiserver"`
}

// Karpenter says which release of Karpenter will run, and in which namespace and service account.
type Karpenter struct {
	// Version is the version of Karpenter for Alibaba Cloud, such as `0.2.4`. With `install`, it must include the
	// patch. It has no default.
	Version string `yaml:"version" validate:"required,release"`
	// TreatAs lets you use a release that is newer than genhcl knows, by treating it as this minor, such as `"0.2"`.
	// The chart is still installed at `version`. See docs/reference/config-file.md#a-release-that-genhcl-does-not-know.
	TreatAs string `yaml:"treatAs" validate:"omitempty,minor"`
	// Namespace is the namespace of the controller's pods. The default is `kube-system`.
	Namespace string `yaml:"namespace" validate:"omitempty,namespace"`
	// ServiceAccount is the service account of the controller's pods. The default is `karpenter`.
	ServiceAccount string `yaml:"serviceAccount" validate:"omitempty,serviceaccount"`
}

// ControllerConfig configures the identity of Karpenter's pods.
type ControllerConfig struct {
	// Role configures the RAM role that the controller's pods assume through RRSA.
	Role RoleConfig `yaml:"role"`
	// AccessKey names the Secret that you create with a RAM user's access key, to use instead of a role. Never put the
	// key itself here. See docs/how-to/set-up-alibaba-cloud.md#an-access-key.
	AccessKey *AccessKey `yaml:"accessKey"`
}

// RoleConfig configures the controller's role.
type RoleConfig struct {
	// Name is the role's name. The default is derived from the top-level `name`, or from the cluster's ID.
	Name tf.String `yaml:"name" validate:"omitempty,ramname"`
}

// AccessKey names a Secret in the controller's namespace.
type AccessKey struct {
	// SecretName is the Secret's name.
	SecretName string `yaml:"secretName" validate:"required,secretname"`
	// IDKeyName is the key in the Secret that contains the AccessKey ID. The default is `id`.
	IDKeyName string `yaml:"idKeyName" validate:"omitempty,secretkey"`
	// SecretKeyName is the key in the Secret that contains the AccessKey secret. The default is `secret`.
	SecretKeyName string `yaml:"secretKeyName" validate:"omitempty,secretkey"`
	// User is the RAM user who owns the access key. genhcl attaches the controller's policy to this user. If you leave
	// it out, attach the policy yourself.
	User tf.String `yaml:"user" validate:"omitempty,ramuser"`
}

// withDefaults returns a copy with the default names filled in.
func (a AccessKey) withDefaults() AccessKey {
	a.IDKeyName = cmp.Or(a.IDKeyName, naming.AlibabaIDKey)
	a.SecretKeyName = cmp.Or(a.SecretKeyName, naming.AlibabaSecretKey)
	return a
}

// Nodes sets the default network of Karpenter's nodes. A node class can override it.
type Nodes struct {
	// SubnetIDs are the vSwitches for node classes without `vSwitchSelectorTerms`. The vSwitches decide which zones the
	// nodes launch in.
	SubnetIDs tf.List `yaml:"subnetIds" validate:"omitempty,vswitchids"`
	// SecurityGroupIDs are the security groups for node classes without `securityGroupSelectorTerms`. Karpenter
	// attaches only the first group.
	SecurityGroupIDs tf.List `yaml:"securityGroupIds" validate:"omitempty,securitygroupids"`
}
