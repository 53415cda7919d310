package iam

import (
	"slices"

	"github.com/genhcl/genhcl/infra/eks"
	"github.com/genhcl/genhcl/internal/karpenter/releases"
	"github.com/genhcl/genhcl/release"
)

// group is one policy of the controller. Terraform updates policies in parallel,
// so an action that changed group could be missing for a moment in an upgrade:
// none ever does. A new description replaces a policy: keep these.
type group struct {
	name        string
	description string
	grants      []releases.Grant
	// grownBy is the key, if it is the controller's, that can make the policy too large.
	grownBy, wayOut string
}

func (g group) purpose() string { return "controller-" + g.name }

func (g group) rows(v release.Version) []*releases.Grant {
	rows := make([]*releases.Grant, 0, 16)
	for i := range g.grants {
		if v.In(g.grants[i].Releases) {
			rows = append(rows, &g.grants[i])
		}
	}
	return rows
}

// outgoing returns the rows of one release that no row of another release covers.
func outgoing(from, to release.Version) (rows []*releases.Grant) {
	if from == to {
		return nil
	}
	for _, g := range groups {
		incoming := g.rows(to)
		for _, row := range g.rows(from) {
			if !isCovered(row, incoming) {
				rows = append(rows, row)
			}
		}
	}
	return rows
}

// HasGrantsOf reports whether the controller's role, as a scope has it, allows all that another release needs.
func HasGrantsOf(scope *eks.Scope, other release.Version) bool {
	if scope.Err() != nil {
		return false
	}
	for _, g := range groups {
		held := append(g.rows(scope.Release), g.rows(scope.UpgradeFrom)...)
		for _, row := range g.rows(other) {
			for _, resource := range row.Resources { // which another release may group otherwise
				single := releases.Grant{Actions: row.Actions, Resources: []string{resource}, When: row.When}
				if !isCovered(&single, held) {
					return false
				}
			}
		}
	}
	return true
}

var groups = []group{
	{name: "ec2", description: "Lets Karpenter launch, tag and terminate nodes", grants: releases.EC2Grants},
	{
		name: "iam", description: "Lets Karpenter give nodes their role", grants: releases.IAMGrants,
		grownBy: "passRoleArns", wayOut: "cover several roles with one ARN that holds *",
	},
	{
		name: "base", description: "Lets Karpenter read its surroundings and its queue", grants: releases.BaseGrants,
		wayOut: "list fewer nodes.ebsKmsKeyArns or controller.ssmParameterArns, and grant the rest in controller.statements",
	},
}

// extraGroup holds the user's statements.
var extraGroup = group{name: "extra", description: "Further permissions for Karpenter"}

// upgradeGroup holds what only the release of karpenter.upgradeFrom needs.
var upgradeGroup = group{
	name: "upgrade", description: "What the outgoing release of Karpenter needs during an upgrade",
	grownBy: "passRoleArns", wayOut: "cover several roles with one ARN that holds *",
}

// isCovered reports whether one of the others allows all of a row's actions on all of its resources, under the same
// conditions.
func isCovered(row *releases.Grant, others []*releases.Grant) bool {
	sameCondition := func(a, b releases.Condition) bool {
		return a.Operator == b.Operator && a.Key == b.Key && slices.Equal(a.Values, b.Values)
	}
	return slices.ContainsFunc(others, func(other *releases.Grant) bool {
		return isSubset(row.Actions, other.Actions) && isSubset(row.Resources, other.Resources) &&
			slices.EqualFunc(row.When, other.When, sameCondition)
	})
}

func isSubset(some, all []string) bool {
	return !slices.ContainsFunc(some, func(item string) bool { return !slices.Contains(all, item) })
}
