package infra

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/genhcl/genhcl/infra/awsauth"
	"github.com/genhcl/genhcl/infra/chart"
	"github.com/genhcl/genhcl/infra/iam"
	"github.com/genhcl/genhcl/infra/nodeclass"
	awsguard "github.com/genhcl/genhcl/internal/aws/guard"
	awsclass "github.com/genhcl/genhcl/internal/aws/nodeclass"
	awsscope "github.com/genhcl/genhcl/internal/aws/scope"
	"github.com/genhcl/genhcl/internal/karpenter/guard"
	"github.com/genhcl/genhcl/internal/karpenter/helm"
	"github.com/genhcl/genhcl/internal/karpenter/nodes"
	"github.com/genhcl/genhcl/internal/terraform/values"
	"github.com/genhcl/genhcl/internal/warning"
	"github.com/genhcl/genhcl/tf"
)

// guardNames adds the guards that stop a plan which would harm running nodes: one that changes the prefix, renames a
// role or an instance profile, or removes a part that the nodes need. Each guard compares the config with the values
// that the last apply stored in the state.
func (p *Parts) guardNames(config Config) {
	scope := p.Scope
	names := make(tf.Object, 0, 8)
	record := func(key string, value tf.String) { names = append(names, tf.Field{Key: tf.Text(key), Value: value}) }
	recordRole := func(key string, role *iam.Role) {
		// For a new role, record the path and name but not the account, which may be unknown at plan. The recorded
		// value then also changes if the user sets role.arn to the role that genhcl created, which would make Terraform
		// destroy that role.
		if role.Exists() {
			record(key, role.ARN())
		} else {
			record(key, tf.Concat(tf.Text(cmp.Or(role.Path, "/")), role.Name))
		}
	}
	record("cluster", tf.Format("%s/%s", scope.Region, scope.ClusterName))
	record(guard.AccountKey, scope.Account)
	recordRole("controller role", p.Controller.Role)
	for _, identity := range p.Nodes.All() {
		recordRole(guardKey(identity, "node role"), identity.Role)
		if profile := identity.Profile; profile != nil {
			name := tf.Concat(tf.Text(cmp.Or(profile.Path, "/")), profile.Name)
			record(guardKey(identity, "instance profile"), name)
		}
		if identity.Key != "" && identity.Access != awsauth.None { // another OS replaces the access entry or the row
			record(guardKey(identity, "os"), tf.Text(string(identity.OS)))
		}
	}
	if p.Fargate != nil {
		recordRole("Fargate role", p.Fargate.Role)
	}

	windows := p.Nodes.Windows
	parts := []guard.Part{
		{
			Key: "access entry", Present: p.Access.Mode == awsauth.AccessEntry,
			Loss: "nodes.access no longer is access-entry" + cutOff,
		},
		{
			Key: "instance profile", Present: p.Nodes.Profile != nil,
			Loss: "The config no longer has the instance profile" + cutOff,
		},
		{Key: "Windows", Present: windows != nil, Loss: "The config no longer has nodes.windows" + cutOff},
		{
			Key: "OIDC provider", Present: p.Controller.OIDCProvider != nil,
			Loss: "cluster.createOidcProvider is no longer set, so Terraform would delete the provider " +
				"that every IRSA role relies on. To keep it, first take it out of the state with terraform state rm.",
		},
	}
	if windows != nil {
		parts = append(parts, guard.Part{
			Key: "Windows instance profile", Present: windows.Profile != nil,
			Loss: "The config no longer has the Windows instance profile" + cutOff,
		})
	}
	if p.Access.Mode != awsauth.AccessEntry { // with an access entry, it is safe to remove the aws-auth rows
		rows := guard.Part{
			Key: "aws-auth rows", Present: p.Access.Applies, Loss: "nodes.applyAwsAuth is no longer true" + cutOff,
		}
		if p.Access.Applies && p.Access.Mode == awsauth.None { // only further roles get rows
			rows.Present, rows.Loss = false, "nodes.access is now none"+cutOff
		}
		parts = append(parts, rows)
	}
	roles, roleParts := p.furtherRoleGuards()
	parts = append(parts, roleParts...)
	p.applied = guard.NewRecord(awsscope.Names(scope), names, parts, config.Install, scope.Namespace)
	p.applied.Keep(awsscope.Names(scope), roles)
	cluster := tf.Format("%s/%s/%s/%s", tf.Text(config.Provider.Alias), scope.Region,
		config.Name.Or(scope.ClusterName), config.Controller.Role.Name.Or(tf.Text("")))
	p.prefixGuard = guard.Prefix(scope.Prefix, cluster.String())
}

// guardDestroy adds the guards that only AWS has. The release guard stops an unsafe change of Karpenter's version. The
// drain guard stops a destroy while Karpenter still has nodes; it runs after the pools are removed and before the
// controller is removed. The OIDC guard protects an OIDC provider that other roles still trust.
func (p *Parts) guardDestroy(set nodes.Set[nodeclass.Spec]) {
	scope, install := p.Scope, cmp.Or(p.Install, &chart.Install{})
	p.usesDefaultFamily = slices.ContainsFunc(slices.Collect(maps.Values(set.Classes)), awsclass.UsesDefaultFamily)
	release := awsguard.Release(scope, p.usesDefaultFamily)
	namespace, after := "", append(p.controllerDependencies(), p.applied)
	if install.Controller != nil {
		// The guard stores the new version in the state only after the controller's upgrade has succeeded.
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

var errUnpinned = warning.NoAMI.Errorf("names no AMI, and the default AMI is looked up only if Terraform installs " +
	"the pools; to apply this class in another way, set its amiSelectorTerms")

// guardPools adds the lookups that the installed node classes need: their default AMIs, and checks that their default
// subnets and security group are usable. It reports whether it added any lookups, because they need the aws_eks_cluster
// data source too. If Terraform does not install the pools, guardPools only warns about each class that names no AMI.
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
	// With install.pools: take-over, an existing class keeps its own selectors, so the defaults need no check.
	hasDefault := func(field string, ids tf.List) bool {
		if !ids.IsEmpty() || config.Install.Pools == chart.TakeOver {
			return false
		}
		isField := func(path []string) bool { return strings.HasPrefix(path[0], field) }
		return slices.ContainsFunc(p.objects, func(object nodes.Object) bool {
			return slices.ContainsFunc(object.Defaults, isField)
		})
	}
	added := pins.Resources()
	require := func(lookups []tf.Resource, condition tf.Condition) {
		lifecycle := &p.Install.Nodes.Lifecycle
		added = append(added, lookups...)
		lifecycle.Preconditions = append(lifecycle.Preconditions, condition)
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
