package infra

import (
	"cmp"
	"slices"
	"strings"

	"github.com/genhcl/genhcl/infra/awsauth"
	"github.com/genhcl/genhcl/infra/eks"
	"github.com/genhcl/genhcl/infra/iam"
	"github.com/genhcl/genhcl/infra/problem"
	"github.com/genhcl/genhcl/internal/aws/facts"
	"github.com/genhcl/genhcl/internal/aws/rules"
	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/internal/karpenter/releases"
	"github.com/genhcl/genhcl/internal/warning"
	"github.com/genhcl/genhcl/tf"
)

// Warnings returns the settings in the config that are valid but likely to cause trouble, such as a Karpenter release
// with a known serious bug.
func (p *Parts) Warnings() []problem.Problem {
	if err := p.orZero().Scope.Err(); err != nil {
		return []problem.Problem{{Message: err.Error()}}
	}
	return slices.Clone(p.warnings)
}

func (c Config) warnings(scope *eks.Scope) check.Problems {
	warnings := check.Problems(scope.Warnings())
	region, _ := scope.Region.Literal()
	partition, _ := facts.PartitionOf(region)
	if partition.NoFargate && c.Fargate != nil {
		warnings.Warnf(warning.NotInPartition, "fargate",
			"AWS does not list EKS on Fargate as available in %s, so expect apply to fail", partition.Name)
	}
	if partition.NoPodIdentity && c.Controller.Identity == iam.PodIdentity {
		warnings.Warnf(warning.NotInPartition, "controller.identity",
			"AWS lists no endpoint for Pod Identity in %s, so expect the controller to get no credentials",
			partition.Name)
	}
	if c.Cluster.Isolated && scope.Release.In(releases.AlwaysCallsIAM) {
		warnings.Warnf(warning.BrokenRelease, "cluster.isolated",
			"Karpenter %s calls IAM when a node class is deleted, "+
				"so in an isolated cluster the deletion never finishes and destroy times out; use %s or later",
			scope.Release, releases.AlwaysCallsIAMFixedIn)
	}

	c.warnOfNodeRoles(&warnings, scope)
	editor := c.Nodes.AWSAuth
	editorIsSet := !editor.Binary.IsZero() || !editor.Kubeconfig.IsZero() || !editor.Context.IsZero()
	if editorIsSet && c.Nodes.ApplyAWSAuth == nil {
		warnings.Warnf(warning.UnusedKey, "nodes.awsAuth", "does nothing without nodes.applyAwsAuth: true")
	}
	if c.changesPoolKind(scope) {
		warnings.Warnf(warning.UpgradeEffects, "karpenter.version", "%s; keep the old pools when you apply "+
			"the output of genhcl manifests, because deleting the old pools drains every node", kindChanges)
	}
	if slices.ContainsFunc(c.Queue.Statements, func(s iam.Statement) bool { return s.Allows("sqs:SendMessage") }) {
		warnings.Warnf(warning.OpenQueue, "queue.statements", "a statement allows sqs:SendMessage, "+
			"so the queue does not deny other senders; anyone who may send a message can make Karpenter drain a node")
	}
	roles := c.roles()
	for _, role := range roles {
		warnings.Nest(role.field+".tags", rules.TagWarnings(role.Tags))
	}
	warnings.Nest("queue.tags", rules.TagWarnings(c.Queue.Tags))
	for _, node := range c.Nodes.all() {
		warnings.Nest(node.field+".instanceProfile.tags", rules.TagWarnings(node.InstanceProfile.Tags))
	}
	c.warnOfDataSources(&warnings, roles)
	return warnings
}

// warnOfNodeRoles adds the warnings about the node roles' instance profiles and access.
func (c Config) warnOfNodeRoles(warnings *check.Problems, scope *eks.Scope) {
	modes := map[awsauth.Mode]bool{}
	for _, node := range c.Nodes.all() {
		modes[cmp.Or(node.Access, c.Nodes.Access)] = true
		if node.field == windowsField {
			continue
		}
		if check.IsOff(node.InstanceProfile.Enabled) {
			warnings.Nest(node.field+".instanceProfile.enabled", c.noProfileWarning(scope))
		}
		if node.Role.ARN.IsZero() && node.Access == "" && c.Nodes.Access == awsauth.None && !c.Nodes.Role.ARN.IsZero() {
			warnings.Warnf(warning.NewRoleWithoutAccess, node.field, "is a new role, but takes access: none from "+
				"nodes.access, so nothing lets its nodes join the cluster; set its access to access-entry or "+
				"aws-auth, or to none if you give it access yourself")
		}
	}
	if check.IsOn(c.Nodes.ApplyAWSAuth) && modes[awsauth.AccessEntry] && !modes[awsauth.ConfigMap] {
		warnings.Warnf(warning.DoubleNodeAccess, "nodes.applyAwsAuth",
			"nodes get an access entry and a row in aws-auth; "+
				"once the entry exists, set this to false to remove the row")
	}
}

// noProfileWarning returns the warning for a role without an instance profile, unless Karpenter can make one.
func (c Config) noProfileWarning(scope *eks.Scope) error {
	switch {
	case !scope.Release.In(releases.CreatesProfiles):
		return warning.NoInstanceProfile.Errorf(
			"Karpenter makes instance profiles only from %s; on %s you must make a profile for the node role",
			releases.CreatesProfiles.Since, scope.Release)
	case c.Cluster.Isolated:
		return warning.NoInstanceProfile.Errorf(
			"Karpenter cannot reach IAM from an isolated cluster, so you must make a profile for the node role")
	case check.IsOff(c.Controller.ManageInstanceProfiles):
		return warning.NoInstanceProfile.Errorf(
			"controller.manageInstanceProfiles is false too, so you must make a profile for the node role")
	}
	return nil
}

// warnOfDataSources adds a warning for each value that comes from a data source, if a change of that value makes
// Terraform replace a resource.
func (c Config) warnOfDataSources(warnings *check.Problems, roles []roleAt) {
	add := func(value tf.String, field ...string) {
		if value.IsExpression() {
			warnings.Nest(strings.Join(field, "."), check.DataSourceWarning(value))
		}
	}
	addItems := func(items []tf.String, field ...string) {
		for i, item := range items {
			add(item, append(field, check.Index(i))...)
		}
	}
	add(c.Name, "name")
	add(c.Cluster.Name, "cluster.name")
	add(c.Cluster.Region, "cluster.region")
	add(c.Controller.PolicyNamePrefix, "controller.policyNamePrefix")
	add(c.Queue.Name, "queue.name")
	add(c.Queue.RuleNamePrefix, "queue.ruleNamePrefix")
	for _, node := range c.Nodes.all() {
		add(node.InstanceProfile.Name, node.field, "instanceProfile.name")
	}
	if fargate := c.Fargate; fargate != nil {
		add(fargate.Name, "fargate.name")
		add(fargate.SubnetIDs.Expression(), "fargate.subnetIds")
		subnets, _ := fargate.SubnetIDs.Items()
		addItems(subnets, "fargate.subnetIds")
	}
	for _, role := range roles {
		add(role.Name, role.field, "name")
		add(role.ARN, role.field, "arn")
		addItems(role.PolicyARNs, role.field, "policyArns")
	}
}
