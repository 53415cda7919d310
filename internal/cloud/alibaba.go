package cloud

import (
	"cmp"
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

// Alibaba is Alibaba Cloud's own Karpenter, on ACK.
var Alibaba = Definition[alibaba.Config, alibaba.ProviderConfig]{
	Cloud: &Cloud{
		Key: "alibaba", Name: "Alibaba Cloud", Releases: release.Alibaba().String(), Starter: alibabaStarter,
		Class: Class{APIVersion: "karpenter.alibabacloud.com/v1alpha1", Kind: "ECSNodeClass", Hash: "karpenter.sh/ecsnodeclass-hash"},
		Hints: map[string]string{
			"cluster.name":                         "is not a key for Alibaba Cloud, where cluster.id names the cluster; name, at the top level, is the base of derived names",
			"controller.accessKey.id":              accessKeyItself,
			"controller.accessKey.secret":          accessKeyItself,
			"controller.accessKey.accessKeyId":     accessKeyItself,
			"controller.accessKey.accessKeySecret": accessKeyItself,
			"terraform.provider.accessKey":         providerKeyItself,
			"terraform.provider.secretKey":         providerKeyItself,
			"nodes.vSwitchIds":                     "unknown key; the vSwitches go in subnetIds",
			"nodeClasses.*.userDataFile":           userDataFile,
			"nodeClasses.*.kubeletConfiguration":   "is a field of CloudPilot AI's Karpenter; this one ignores a class's kubelet settings, so remove it",
		},
	},
	build: buildAlibaba,
}

const (
	accessKeyItself   = "is a secret, and genhcl writes none to a file; put the access key in a Secret, and give secretName"
	providerKeyItself = "is a secret, and genhcl writes none to a file; give it to Terraform in the environment"
)

func alibabaStarter(region string) Starter {
	id := "c" + strings.Repeat("0", 32)
	region = cmp.Or(region, "cn-hangzhou")
	return Starter{
		// Without a context, Helm would take the current context's credentials to the internal endpoint.
		ToInstall: "install: {kubeconfig: ~/.kube/config, context: my-cluster}\nnodePools: {default: {}}\n" +
			"nodes: {subnetIds: [vsw-0example], securityGroupIds: [sg-0example]}",
		Settings: []Setting{
			{"cloud", "alibaba", ""},
			{"cluster.id", id, "put in your own values, from the cluster's page in ACK"},
			{"cluster.region", region, ""},
			{"cluster.oidcProviderArn", "acs:ram::1234567890123456:oidc-provider/ack-rrsa-" + id, "shown once RRSA is on"},
			{"cluster.oidcIssuer", fmt.Sprintf("https://oidc-ack-%s.oss-%[1]s.aliyuncs.com/%s", region, id), ""},
			{"cluster.endpoint", "https://192.168.0.10:6443", "the internal one"},
			{"karpenter.version", release.Alibaba().Newest().String(), "picks the chart"},
		},
	}
}

type onAlibaba struct {
	config *alibaba.Config
	parts  *alibaba.Parts
}

func buildAlibaba(config alibaba.Config, provider alibaba.ProviderConfig, request Request) (*Setup, error) {
	config.Provider, config.Prefix = provider, request.Prefix
	parts, err := newParts(config, request, alibaba.New, alibaba.NewModule)
	var problems check.Problems
	if problems.Nest("", err); request.Kind == Root && config.Install != nil && !hasKubeconfig(config.Install) {
		problems.Addf("install.kubeconfig", "is required in a root, since ACK has no command that prints a token; name the cluster's, such as ~/.kube/config")
	}
	if len(problems) > 0 {
		return nil, problems.Err()
	}
	return &Setup{
		Parts: parts, own: onAlibaba{&config, parts}, Install: parts.Install, installConfig: config.Install, Release: parts.Release(),
		ClusterName: config.Cluster.ID, Base: config.Name.Or(config.Cluster.ID), Region: config.Cluster.Region,
	}, nil
}

func (a onAlibaba) Policy() ([]byte, bool, error) {
	document, err := a.parts.Controller.Permissions().MarshalJSON()
	return document, true, err
}

func (a onAlibaba) rootOnly() map[string]bool {
	provider := a.config.Provider
	provider.Alias = ""
	return map[string]bool{"terraform.provider": !reflect.ValueOf(provider).IsZero(), "install.kubeconfig": hasKubeconfig(a.config.Install)}
}

func (a onAlibaba) holdings(s *Setup) Holdings {
	config, controller := a.config, a.parts.Controller
	h := Holdings{AccountKey: "cluster.oidcProviderArn as plain text", Realm: tf.Text("alibaba")}
	if controller.Role == nil {
		h.AccountKey = "terraform.provider.profile"
	}
	h.Account.Profile, _ = config.Provider.Profile.Literal()
	if arn, literal := config.Cluster.OIDCProviderARN.Or(config.Provider.AssumeRole.RoleARN).Literal(); literal {
		h.Account.ID, _, _ = strings.Cut(strings.TrimPrefix(arn, "acs:ram::"), ":")
	}
	h.named("the RAM policy", h.Realm, controller.Policy.Name, tf.String{}, "")
	if controller.Role != nil {
		h.named("the RAM role", h.Realm, controller.Role.Name, config.Controller.Role.Name, "controller.role.name")
	}
	h.release(s, config.Cluster.ID)
	h.ignoreCase("the RAM role")
	return h
}

func (a onAlibaba) steps(t todo) []string {
	var before, after []string
	if key := a.config.Controller.AccessKey; key != nil {
		before = append(before, fmt.Sprintf("Create the Secret %s/%s, with the access key under the\nkeys %s and %s. The controller needs it to start.",
			cmp.Or(a.config.Karpenter.Namespace, naming.DefaultNamespace), key.SecretName,
			cmp.Or(key.IDKeyName, naming.AlibabaIDKey), cmp.Or(key.SecretKeyName, naming.AlibabaSecretKey)))
		if key.User.IsZero() {
			after = append(after, "Attach the policy (output "+t.output("controller_policy_name")+") to the key's RAM user\n(controller.accessKey.user has apply do it).")
		}
	}
	if t.installs() {
		after = append(after, "Check that the controller's pod stays up: its chart has no probes, so apply\nsucceeds even if it exits.")
	}
	return slices.Concat(
		before, t.reach(true, ""),
		t.apply("Check that the root module's alicloud provider is for the cluster's account,\nand is version 1.252 or a later 1.x."),
		after, t.afterApply(withValues, "{kubeconfig: FILE}"),
	)
}
