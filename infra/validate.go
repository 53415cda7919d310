package infra

import (
	"strings"

	"github.com/genhcl/genhcl/infra/eks"
	"github.com/genhcl/genhcl/infra/iam"
	"github.com/genhcl/genhcl/internal/aws/facts"
	awsscope "github.com/genhcl/genhcl/internal/aws/scope"
	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/internal/karpenter/helm"
	"github.com/genhcl/genhcl/release"
	"github.com/genhcl/genhcl/tf"
)

// validateAcrossParts reports the errors that involve more than one part.
func (c Config) validateAcrossParts(scope *eks.Scope) error {
	var problems check.Problems
	if c.Fargate != nil && c.Controller.Identity == iam.PodIdentity {
		problems.Addf("controller.identity", "pods on Fargate cannot use Pod Identity, and would get no credentials; "+
			"use irsa, or remove fargate")
	}
	version := scope.Release
	problems.Nest("karpenter.version", helm.CheckVersion(c.Install, version))
	problems.Nest("nodes", check.Fields(c.Nodes, "SubnetIDs", "SecurityGroupIDs", "EBSKMSKeyARNs").Err())
	problems.Nest("nodes.ebsKmsKeyArns", check.Items(c.Nodes.EBSKMSKeyARNs, awsscope.Location(scope).Check))
	problems.Nest("", c.validateDistinctNames())
	if c.changesPoolKind(scope) && helm.InstallsPools(c.Install) {
		problems.Addf("karpenter.upgradeFrom",
			"%s, so this apply would delete the running pools and drain every node; "+
				"set install.pools to skip, as docs/how-to/upgrade-karpenter.md shows", kindChanges)
	}
	return problems.Err()
}

const kindChanges = "pools are Provisioners before 0.32 and NodePools from then on"

// changesPoolKind reports whether an upgrade or rollback changes the config's pools from Provisioners to NodePools, or
// back.
func (c Config) changesPoolKind(scope *eks.Scope) bool {
	if len(c.NodePools)+len(c.NodeClasses) == 0 {
		return false
	}
	return (scope.UpgradeFrom.API() == release.Alpha) != (scope.Release.API() == release.Alpha)
}

// roleAt is a role's config, with its key in the config.
type roleAt struct {
	field string
	iam.RoleConfig
}

// roles returns every role in the config, new or existing.
func (c Config) roles() []roleAt {
	roles := []roleAt{{"controller.role", c.Controller.Role}}
	for _, node := range c.Nodes.all() {
		roles = append(roles, roleAt{node.roleField, node.Role})
	}
	if c.Fargate != nil {
		roles = append(roles, roleAt{"fargate.role", c.Fargate.Role})
	}
	return roles
}

// validateDistinctNames returns an error if two roles, or two instance profiles, have the same name. IAM ignores case
// and paths when it compares names.
func (c Config) validateDistinctNames() error {
	var problems check.Problems
	owners := map[string]string{}
	claim := func(kind, field string, name tf.String) {
		key := kind + " " + strings.ToLower(name.String())
		if owner, taken := owners[key]; taken && name.String() != "" {
			problems.Addf(field, "%q is also in %s; each %s needs a name of its own, and IAM ignores case",
				name, owner, kind)
		}
		owners[key] = field
	}
	for _, role := range c.roles() {
		if role.ARN.IsZero() {
			claim("role", role.field+".name", role.Name)
		} else if role.ARN.Err() == nil {
			claim("role", role.field+".arn", facts.RoleNameIn(role.ARN))
		}
	}
	for _, node := range c.Nodes.all() {
		claim("profile", node.field+".instanceProfile.name", node.InstanceProfile.Name)
	}
	return problems.Err()
}
