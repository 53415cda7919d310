package cloud

import (
	"cmp"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/genhcl/genhcl/infra/alibaba"
	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/internal/terraform/naming"
	"github.com/genhcl/genhcl/release"
	"github.com/genhcl/genhcl/tf"
)

// alibabaCloud is Alibaba Cloud's Karpenter provider, on its managed Kubernetes service (ACK).
type alibabaCloud struct {
	File[alibaba.Config, alibaba.ProviderConfig]
	*alibaba.Parts
}

var alibabaInfo = Info{
	Key: "alibaba", Name: "Alibaba Cloud", Releases: release.Alibaba().String(),
	Class: Class{
		APIVersion: "karpenter.alibabacloud.com/v1alpha1", Kind: "ECSNodeClass",
		HashPrefix: "karpenter.sh/ecsnodeclass-hash",
	},
	Hints: map[string]string{
		"controller.accessKey.id":              accessKeyHint,
		"controller.accessKey.secret":          accessKeyHint,
		"controller.accessKey.accessKeyId":     accessKeyHint,
		"controller.accessKey.accessKeySecret": accessKeyHint,
		"terraform.provider.accessKey":         providerKeyHint,
		"terraform.provider.secretKey":         providerKeyHint,
		"nodes.vSwitchIds":                     "unknown key; the vSwitches go in subnetIds",
		"nodeClasses.*.userDataFile":           userDataFileHint,
		"nodeClasses.*.kubeletConfiguration": "is a field of CloudPilot AI's Karpenter; " +
			"Alibaba Cloud's own Karpenter ignores a class's kubelet settings, so remove it",
		"cluster.name": "is not a key for Alibaba Cloud, where cluster.id names the cluster; " +
			"to choose what resource names are derived from, set name at the top level",
	},
}

const (
	secretHint      = "is a secret, and genhcl never writes secrets to a file; "
	accessKeyHint   = secretHint + "put the access key in a Kubernetes Secret, and set secretName to the Secret's name"
	providerKeyHint = secretHint + "remove it, and set it in the alicloud provider's environment variable"
)

func (*alibabaCloud) Info() *Info { return &alibabaInfo }

func (*alibabaCloud) New() Cloud { return &alibabaCloud{} }

func (*alibabaCloud) Starter(region string) Starter {
	id := "c" + strings.Repeat("0", 32)
	region = cmp.Or(region, "cn-hangzhou")
	providerARN := "acs:ram::1234567890123456:oidc-provider/ack-rrsa-" + id
	return Starter{
		// Without install.context, Helm would send the current context's credentials to the internal endpoint.
		ToInstall: "install: {kubeconfig: ~/.kube/config, context: my-cluster}\nnodePools: {default: {}}\n" +
			"nodes: {subnetIds: [vsw-0example], securityGroupIds: [sg-0example]}",
		Settings: []Setting{
			{"cloud", "alibaba", ""},
			{"cluster.id", id, "put in your own values, from the cluster's page in ACK"},
			{"cluster.region", region, ""},
			{"cluster.oidcProviderArn", providerARN, "shown once RRSA is on"},
			{"cluster.oidcIssuer", fmt.Sprintf("https://oidc-ack-%s.oss-%[1]s.aliyuncs.com/%s", region, id), ""},
			{"cluster.endpoint", "https://192.168.0.10:6443", "the internal endpoint"},
			{"karpenter.version", release.Alibaba().Newest().String(), "picks the chart"},
		},
	}
}

func (a *alibabaCloud) build(c *Cluster, variables []tf.Variable) (err error) {
	config := &a.Config
	config.Provider, config.Prefix = a.Terraform.Provider, a.Terraform.Output.Prefix
	config.Variables = a.Terraform.Output.declared()
	if c.Kind == Module {
		a.Parts, err = alibaba.NewModule(*config, variables...)
	} else {
		a.Parts, err = alibaba.New(*config)
	}
	var problems check.Problems
	problems.Nest("", err)
	if c.Kind == Root && config.Install != nil && !hasKubeconfig(config.Install) {
		problems.Addf("install.kubeconfig", "is required in a root module, since ACK has no command that prints "+
			"a token; set it to the cluster's kubeconfig file, such as ~/.kube/config")
	}
	if len(problems) > 0 {
		return problems.Err()
	}
	c.Release, c.install, c.installConfig = a.Release(), a.Install, config.Install
	c.ClusterName, c.Base, c.Region = config.Cluster.ID, config.Name.Or(config.Cluster.ID), config.Cluster.Region
	return nil
}

// OnAlibaba is like [Cluster.OnAWS], for Alibaba Cloud.
func (c *Cluster) OnAlibaba() (alibaba.Config, *alibaba.Parts, bool) {
	if a, ok := c.Cloud.(*alibabaCloud); ok {
		return a.Config, a.Parts, true
	}
	return alibaba.Config{}, nil, false
}

func (a *alibabaCloud) Policy() (json.Marshaler, bool, error) {
	return a.Controller.Permissions(), true, nil
}

func (a *alibabaCloud) rootOnlyKeys() map[string]bool {
	provider := a.Config.Provider
	provider.Alias = "" // Modules and fragments use the alias too.
	return map[string]bool{"terraform.provider": !reflect.ValueOf(provider).IsZero()}
}

func (a *alibabaCloud) claims(c *Cluster) Claims {
	config, role, everywhere := &a.Config, a.Controller.Role, tf.Text("alibaba")
	claims := Claims{AccountKey: "cluster.oidcProviderArn to a literal value", IDScope: everywhere}
	if role == nil {
		claims.AccountKey = "terraform.provider.profile"
	}
	claims.Account.Profile, _ = config.Provider.Profile.Literal()
	if arn, literal := config.Cluster.OIDCProviderARN.Or(config.Provider.AssumeRole.RoleARN).Literal(); literal {
		claims.Account.ID, _, _ = strings.Cut(strings.TrimPrefix(arn, "acs:ram::"), ":")
	}
	claims.addNamed("the RAM policy", everywhere, a.Controller.Policy.Name, tf.String{}, "")
	if role != nil {
		claims.addNamed("the RAM role", everywhere, role.Name, config.Controller.Role.Name, "controller.role.name")
	}
	claims.addHelmRelease(c, config.Cluster.ID)
	claims.ignoreCase("the RAM role")
	return claims
}

func (a *alibabaCloud) steps(r run) []string {
	var before, after []string
	key := a.Config.Controller.AccessKey
	if key != nil && r.isNew(helmRelease, key.SecretName, "alicloud_ram_role", "alicloud_ram_user_policy_attachment") {
		before = append(before, fmt.Sprintf(
			"Create the Secret %s/%s, with the access key's ID in\nthe entry %s and its secret in the entry %s. "+
				"The controller needs it to start.",
			cmp.Or(a.Config.Karpenter.Namespace, naming.DefaultNamespace), key.SecretName,
			cmp.Or(key.IDKeyName, naming.AlibabaIDKey), cmp.Or(key.SecretKeyName, naming.AlibabaSecretKey)))
		if key.User.IsZero() {
			after = append(after, "Attach the policy (output "+r.outputName("controller_policy_name")+
				") to the key's RAM user\n(or set controller.accessKey.user, and Terraform attaches it).")
		}
	}
	if r.installsController() {
		after = append(after, "Check that the controller's pod stays up: its chart has no probes, so apply\n"+
			"succeeds even if the controller exits.")
	}
	helm := r.helmAccessSteps("") // The step for a missing kubeconfig is empty, because build requires a kubeconfig.
	return r.aroundApply(slices.Concat(before, helm),
		"Check that the root module's alicloud provider is for the cluster's account,\n"+
			"and is version 1.252 or a later 1.x.",
		slices.Concat(after, r.installSteps(installWithValues, "{kubeconfig: FILE}")))
}
