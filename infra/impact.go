package infra

import (
	"strings"

	"github.com/genhcl/genhcl/infra/impact"
	awschart "github.com/genhcl/genhcl/internal/aws/chart"
	"github.com/genhcl/genhcl/internal/aws/compat"
	awsguard "github.com/genhcl/genhcl/internal/aws/guard"
	awsscope "github.com/genhcl/genhcl/internal/aws/scope"
	"github.com/genhcl/genhcl/internal/karpenter/drift"
	"github.com/genhcl/genhcl/internal/karpenter/releases"
	"github.com/genhcl/genhcl/tf"
)

// Impact returns what happens to running nodes, and to permissions, if p is applied to a cluster that has old. If old
// is nil, the cluster is new. If p is nil, the cluster is removed.
func (p *Parts) Impact(old *Parts) impact.Report {
	fields := nodeRoleFields(old, p)
	before, after := old.forDrift(fields), p.forDrift(fields)
	report := drift.Compare(before, after)
	if p.built() && old.built() {
		report.Permissions = append(p.permissionChanges(old, fields), p.statementChanges(old, fields)...)
		if old.Scope.Release != p.Scope.Release {
			report.Hazards = append(awsguard.ReleaseAdvice(p.Scope, p.usesDefaultFamily, old.Scope.Release),
				compat.Hazards(old.Scope.Release, p.Scope.Release)...)
		}
		// The old config needs the freeze too, since the new controller starts before the pools change.
		if len(report.Hazards) > 0 && before.Frozen() && after.Frozen() {
			for i, hazard := range report.Hazards {
				report.Hazards[i] = strings.TrimSuffix(hazard, releases.FreezeAdvice)
			}
		}
	}
	return report
}

func (p *Parts) built() bool { return p.orZero().Scope.Err() == nil }

// defaultKeys is [drift.Cluster.DefaultKeys].
var defaultKeys = map[string]string{
	"subnetSelectorTerms": "nodes.subnetIds", "securityGroupSelectorTerms": "nodes.securityGroupIds",
	"role": "nodes.role", "instanceProfile": "nodes.instanceProfile",
}

// forDrift describes the config to package drift. roleFields is the result of [nodeRoleFields].
func (p *Parts) forDrift(roleFields []string) drift.Cluster {
	if !p.built() {
		return drift.Cluster{}
	}
	scope := p.Scope
	c := drift.Cluster{
		Release: scope.Release, Objects: p.objects, Pools: p.pools, Overlays: p.overlays,
		ClassRules: &releases.EC2ClassDrift,
		Install:    p.install, Gate: awschart.DriftGate(p.install, scope.Release), Kubernetes: scope.Kubernetes,
		Guarded: []tf.String{scope.ClusterName}, DefaultKeys: defaultKeys, Variables: p.variables,
	}
	c.Settings = append(p.clusterSettings(), c.InstallSettings(scope.Prefix, scope.Namespace)...)
	all := p.nodeIdentities(roleFields)
	for _, identity := range all {
		c.Guarded = append(c.Guarded, identity.role.Name, identity.profile.Name)
		c.Settings = append(c.Settings, p.identitySettings(identity, all)...)
	}
	return c
}

// clusterSettings returns the settings that say which cluster the nodes are in.
func (p *Parts) clusterSettings() []drift.Setting {
	scope, cluster := p.Scope, p.config.Cluster
	keyOf := func(key string, value tf.String) string {
		if value.IsZero() {
			return "cluster.arn"
		}
		return key
	}
	var account, authority tf.String
	if id, _ := awsscope.Account(scope); id != "" {
		account = tf.Text(id)
	}
	accountKey := "cluster.arn"
	switch {
	case !cluster.ARN.IsZero():
	case !cluster.OIDCProviderARN.IsZero():
		accountKey = "cluster.oidcProviderArn"
	case !p.config.Provider.AssumeRole.RoleARN.IsZero():
		accountKey = "terraform.provider.assumeRole.roleArn"
	}
	bundle, hashesBundle := awschart.CABundle(p.install), impact.None
	if scope.Release.In(releases.CABundleDrift) {
		hashesBundle = impact.Replace
		if bundle.IsZero() {
			authority = cluster.CertificateAuthority
		}
	}
	const hashed = ", and Karpenter replaces every node when the certificate authority that it gives them changes"
	return []drift.Setting{
		drift.ClusterSetting(keyOf("cluster.name", cluster.Name), scope.ClusterName),
		drift.ClusterSetting(keyOf("cluster.region", cluster.Region), scope.Region),
		drift.ClusterSetting(accountKey, account),
		{
			Key: "install.values.settings.clusterCABundle", Value: bundle, Effect: hashesBundle, Why: hashed,
			Drifts: true,
		},
		{
			Key: "cluster.certificateAuthority", Value: authority, Effect: impact.MayReplace, Why: hashed,
			Drifts: true, Optional: true,
		},
	}
}
