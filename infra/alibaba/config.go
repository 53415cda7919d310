package alibaba

import (
	"cmp"
	"strings"

	"github.com/genhcl/genhcl/infra/chart"
	"github.com/genhcl/genhcl/infra/nodepool"
	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/internal/terraform/naming"
	"github.com/genhcl/genhcl/tf"
)

// Config describes Karpenter on one ACK cluster. Nothing is looked up.
type Config struct {
	// Name is the base of derived names. The default is the cluster's ID.
	Name tf.String `yaml:"name" validate:"omitempty,ramname"`
	// Cluster is the ACK cluster.
	Cluster Cluster `yaml:"cluster"`
	// Karpenter says which release will run, and as whom.
	Karpenter Karpenter `yaml:"karpenter"`
	// Controller is the identity of Karpenter's pods.
	Controller ControllerConfig `yaml:"controller"`
	// Nodes says where Karpenter's nodes launch.
	Nodes Nodes `yaml:"nodes"`
	// Tags go on the controller's role and policy.
	Tags tf.Map `yaml:"tags" validate:"alibabatags"`
	// Install has Terraform install Karpenter, with its pools. Without it no Helm release is made. See docs/install.md.
	Install *chart.Config `yaml:"install" validate:"-"`
	// NodeClasses maps each ECSNodeClass's name to its spec. If a pool needs one called `default`, it is made.
	NodeClasses map[string]NodeClass `yaml:"nodeClasses"`
	// NodePools maps each pool's name to its spec; `{}` will do. See docs/node-pools.md.
	NodePools map[string]nodepool.Spec `yaml:"nodePools"`
	// Provider is terraform.provider in a config file.
	Provider ProviderConfig `validate:"-"`
	// Prefix is terraform.prefix in a config file. Each cluster in a stack needs its own.
	Prefix string
}

// Cluster describes the ACK cluster.
type Cluster struct {
	// ID is the cluster's ID, not its name.
	ID tf.String `yaml:"id" validate:"required,ackid"`
	// Region is its region, such as `cn-hangzhou`.
	Region tf.String `yaml:"region" validate:"required,alibabaregion"`
	// OIDCProviderARN is the provider that ACK registered for RRSA. It is required without an access key.
	OIDCProviderARN tf.String `yaml:"oidcProviderArn" validate:"omitempty,rrsaproviderarn"`
	// OIDCIssuer is that provider's URL, and is required with it.
	OIDCIssuer tf.String `yaml:"oidcIssuer" validate:"omitempty,issuerurl"`
	// Endpoint is the API server's URL inside the VPC. The chart needs it.
	Endpoint tf.String `yaml:"endpoint" validate:"omitempty,apiserver"`
}

// Karpenter says which release of the controller will run, and as whom.
type Karpenter struct {
	// Version is that of Karpenter for Alibaba Cloud, such as `0.2.4`; `install` needs the patch. It has no default.
	Version string `yaml:"version" validate:"required,release"`
	// TreatAs is for a release newer than genhcl knows: take this minor's facts, such as `"0.2"`.
	// The chart keeps the version that you give. See docs/config.md#a-release-that-genhcl-does-not-know.
	TreatAs string `yaml:"treatAs" validate:"omitempty,minor"`
	// Namespace holds the controller's pods. The default is `kube-system`.
	Namespace string `yaml:"namespace" validate:"omitempty,namespace"`
	// ServiceAccount is what the pods run as. The default is `karpenter`.
	ServiceAccount string `yaml:"serviceAccount" validate:"omitempty,serviceaccount"`
}

// ControllerConfig configures the identity of Karpenter's pods.
type ControllerConfig struct {
	// Role is the RAM role that they assume through RRSA.
	Role RoleConfig `yaml:"role"`
	// AccessKey names your Secret with a RAM user's key, in place of the role. It never takes the key.
	// See docs/alibaba.md#an-access-key.
	AccessKey *AccessKey `yaml:"accessKey"`
}

// RoleConfig configures the controller's role.
type RoleConfig struct {
	// Name is derived by default.
	Name tf.String `yaml:"name" validate:"omitempty,ramname"`
}

// AccessKey names a Secret in the controller's namespace.
type AccessKey struct {
	// SecretName is its name.
	SecretName string `yaml:"secretName" validate:"required,secretname"`
	// IDKeyName is the name of its key that holds the access key's ID. The default is `id`.
	IDKeyName string `yaml:"idKeyName" validate:"omitempty,secretkey"`
	// SecretKeyName is the name of its key that holds the access key's secret. The default is `secret`.
	SecretKeyName string `yaml:"secretKeyName" validate:"omitempty,secretkey"`
	// User is the RAM user whose key it is, and gets the policy. Without it, attach the policy yourself.
	User tf.String `yaml:"user" validate:"omitempty,ramuser"`
}

// filled returns the reference with its defaults.
func (a AccessKey) filled() AccessKey {
	a.IDKeyName, a.SecretKeyName = cmp.Or(a.IDKeyName, naming.AlibabaIDKey), cmp.Or(a.SecretKeyName, naming.AlibabaSecretKey)
	return a
}

// Nodes says where Karpenter's nodes launch, unless their class does.
type Nodes struct {
	// SubnetIDs are the vSwitches of node classes that select none. They decide the zones.
	SubnetIDs tf.List `yaml:"subnetIds" validate:"omitempty,vswitchids"`
	// SecurityGroupIDs are for node classes that select no group. Karpenter attaches only the first.
	SecurityGroupIDs tf.List `yaml:"securityGroupIds" validate:"omitempty,securitygroupids"`
}

func (c Config) validate() check.Problems {
	problems := check.Struct(c)
	problems.Nest("terraform.provider", c.Provider.validate())
	if key := c.Controller.AccessKey; key == nil {
		problems.Refuse(map[string]bool{"cluster.oidcProviderArn": c.Cluster.OIDCProviderARN.IsZero(), "cluster.oidcIssuer": c.Cluster.OIDCIssuer.IsZero()},
			"is required for the role's trust; turn on RRSA in the cluster, which then shows it, or set controller.accessKey")
	} else {
		problems.Refuse(map[string]bool{"controller.role": !c.Controller.Role.Name.IsZero()}, "is not made, since there is an access key; remove one")
		if filled := key.filled(); filled.IDKeyName == filled.SecretKeyName {
			problems.Addf("controller.accessKey.secretKeyName", "names the key that holds the ID; each needs its own")
		}
	}
	return problems
}

func (c Config) warnings() (warnings check.Problems) {
	id, known := c.Cluster.ID.Literal()
	if arn, literal := c.Cluster.OIDCProviderARN.Literal(); known && literal && !strings.HasSuffix(arn, "/ack-rrsa-"+id) {
		warnings.Addf("cluster.oidcProviderArn", "does not end in ack-rrsa-%s, as ACK's own does; with another, the controller gets no credentials", id)
	}
	if issuer, literal := c.Cluster.OIDCIssuer.Literal(); known && literal && !strings.HasSuffix(issuer, id) {
		warnings.Addf("cluster.oidcIssuer", "does not end in the cluster's ID; RAM compares it letter for letter, so give it as ACK shows it")
	}
	if groups, _ := c.Nodes.SecurityGroupIDs.Items(); len(groups) > 1 {
		warnings.Addf("nodes.securityGroupIds", firstGroupOnly)
	}
	warnings.Nest("name", check.DataSourceWarning(c.Name))
	warnings.Nest("cluster.id", check.DataSourceWarning(c.Cluster.ID))
	warnings.Nest("cluster.region", check.DataSourceWarning(c.Cluster.Region))
	warnings.Nest("controller.role.name", check.DataSourceWarning(c.Controller.Role.Name))
	if key := c.Controller.AccessKey; key != nil {
		warnings.Nest("controller.accessKey.user", check.DataSourceWarning(key.User))
	}
	return warnings
}
