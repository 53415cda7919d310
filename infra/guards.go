package infra

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/genhcl/genhcl/infra/awsauth"
	"github.com/genhcl/genhcl/infra/chart"
	"github.com/genhcl/genhcl/infra/iam"
	"github.com/genhcl/genhcl/infra/instanceprofile"
	"github.com/genhcl/genhcl/infra/nodeclass"
	awsguard "github.com/genhcl/genhcl/internal/aws/guard"
	awsclass "github.com/genhcl/genhcl/internal/aws/nodeclass"
	awsscope "github.com/genhcl/genhcl/internal/aws/scope"
	"github.com/genhcl/genhcl/internal/karpenter/guard"
	"github.com/genhcl/genhcl/internal/karpenter/helm"
	"github.com/genhcl/genhcl/internal/karpenter/nodes"
	"github.com/genhcl/genhcl/internal/terraform/values"
	"github.com/genhcl/genhcl/tf"
)

// guardNames adds the guards that record the prefix, the names and the parts that running nodes rely on.
func (p *Parts) guardNames(config Config) {
	scope := p.Scope
	values := tf.Object{}.With("cluster", tf.Format("%s/%s", scope.Region, scope.ClusterName)).With(guard.AccountKey, scope.Account)
	role := func(key string, role *iam.Role) {
		// A new role's value has no account, which may be unknown at plan. It also differs from the role's own ARN.
		value := role.ARN()
		if !role.Exists() {
			value = tf.Concat(tf.Text(cmp.Or(role.Path, "/")), role.Name)
		}
		values = values.With(key, value)
	}
	identity := func(start string, of *instanceprofile.Identity) {
		role(start+"node role", of.Role)
		if profile := of.Profile; profile != nil {
			values = values.With(start+"instance profile", tf.Concat(tf.Text(cmp.Or(profile.Path, "/")), profile.Name))
		}
	}
	role("controller role", p.Controller.Role)
	identity("", &p.Nodes.Identity)
	windows := p.Nodes.Windows
	if windows != nil {
		identity("Windows ", windows)
	}
	if p.Fargate != nil {
		role("Fargate role", p.Fargate.Role)
	}

	const cutOff = ", so running nodes would lose their credentials or their place in the cluster."
	parts := []guard.Part{
		{Key: "access entry", Present: p.Access.Mode == awsauth.AccessEntry, Loss: "nodes.access no longer is access-entry" + cutOff},
		{Key: "instance profile", Present: p.Nodes.Profile != nil, Loss: "The config no longer has the instance profile" + cutOff},
		{Key: "Windows", Present: windows != nil, Loss: "The config no longer has nodes.windows" + cutOff},
		{Key: "OIDC provider", Present: p.Controller.OIDCProvider != nil, Loss: "cluster.createOidcProvider is no longer set, so Terraform " +
			"would delete the provider that every IRSA role relies on. To keep it, first take it out of the state with terraform state rm."},
	}
	if windows != nil {
		parts = append(parts, guard.Part{
			Key: "Windows instance profile", Present: windows.Profile != nil, Loss: "The config no longer has the Windows instance profile" + cutOff,
		})
	}
	if p.Access.Mode != awsauth.AccessEntry { // with an entry the rows may go
		parts = append(parts, guard.Part{Key: "aws-auth rows", Present: p.Access.Applies, Loss: "nodes.applyAwsAuth is no longer true" + cutOff})
	}
	p.applied = guard.NewApplied(awsscope.Names(scope), values, parts, config.Install, scope.Namespace)
	cluster := tf.Format("%s/%s/%s/%s", tf.Text(config.Provider.Alias), scope.Region, config.Name.Or(scope.ClusterName),
		config.Controller.Role.Name.Or(tf.Text("")))
	p.prefixGuard = guard.Prefix(scope.Prefix, cluster.String())
}

// guardDestroy adds the guards that only AWS has, and puts them between the controller and its pools.
func (p *Parts) guardDestroy(set nodes.Set[nodeclass.Spec]) {
	scope, install := p.Scope, cmp.Or(p.Install, &chart.Install{})
	release := awsguard.Release(scope, slices.ContainsFunc(slices.Collect(maps.Values(set.Classes)), awsclass.HasUsualFamily))
	namespace, after := "", append(p.needs(), p.applied)
	if install.Controller != nil {
		// The record of the release changes only once the upgrade has succeeded.
		namespace, after = scope.Namespace, []tf.Component{install.Controller}
		release.After = after
	}
	drain := awsguard.Drain(scope, namespace)
	drain.After, drain.DependsOn = after, []tf.Resource{release}
	if install.Nodes != nil {
		install.Nodes.After = append(install.Nodes.After, guard.List{drain})
	}
	p.guards = guard.List{release, drain}
	if controller := p.Controller; controller.OIDCProvider != nil {
		p.oidcGuard = awsguard.OIDCProvider(scope, controller)
		controller.Role.After = append(controller.Role.After, guard.List{p.oidcGuard})
	}
}

var errUnpinned = errors.New("names no AMI, and only Terraform's own install of the pools can look one up; " +
	"to apply this class in another way, give it amiSelectorTerms")

// guardPools adds what the installed classes need looked up: their AMIs, and whether their default network is right.
func (p *Parts) guardPools(config Config, pins *awsclass.Pins) (readsCluster bool) {
	if !helm.InstallsPools(config.Install) || p.Install.Nodes == nil {
		for _, object := range p.objects {
			if !object.AMIPin.IsZero() {
				name := values.Text(values.Get(object.Manifest, "metadata", "name"))
				p.warnings.At([]string{"nodeClasses", name}, errUnpinned)
			}
		}
		return false
	}
	// A class that is taken over keeps its own selectors.
	hasDefault := func(field string, ids tf.List) bool {
		return ids.IsEmpty() && config.Install.Pools != chart.TakeOver && slices.ContainsFunc(p.objects, func(object nodes.Object) bool {
			return slices.ContainsFunc(object.Defaults, func(path []string) bool { return strings.HasPrefix(path[0], field) })
		})
	}
	added := pins.Resources()
	require := func(lookups []tf.Resource, condition tf.Condition) {
		lifecycle := &p.Install.Nodes.Lifecycle
		added, lifecycle.Preconditions = append(added, lookups...), append(lifecycle.Preconditions, condition)
	}
	if hasDefault("subnetSelector", config.Nodes.SubnetIDs) {
		require(awsguard.Subnets(p.Scope, awsclass.DiscoveryTag, config.Install.DependsOn))
	}
	if hasDefault("securityGroupSelector", config.Nodes.SecurityGroupIDs) {
		require(awsguard.SecurityGroup(p.Scope, config.Install.DependsOn))
	}
	p.Install.Guards = append(p.Install.Guards, added...)
	return len(added) > 0
}
