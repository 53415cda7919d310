package iam

import (
	"slices"

	"github.com/genhcl/genhcl/infra/eks"
	"github.com/genhcl/genhcl/internal/karpenter/releases"
	"github.com/genhcl/genhcl/release"
)

// group is a set of related permissions that makes up one of the controller's IAM policies, such as the ec2 policy.
//
// Never move an action to another group: Terraform updates policies in parallel, so the action could be missing for a
// moment during an upgrade. Never change a description either, because that replaces the policy.
type group struct {
	name        string
	description string
	grants      []releases.Grant
	// sizeField and sizeFix are for the error about a policy that is too large. sizeField is the key under controller
	// that makes the policy grow, or empty if there are several such keys. sizeFix tells the user what to do.
	sizeField, sizeFix string
}

func (g group) purpose() string { return "controller-" + g.name }

// grantsFor returns the grants of the group that release v needs.
func (g group) grantsFor(v release.Version) []*releases.Grant {
	rows := make([]*releases.Grant, 0, 16)
	for i := range g.grants {
		if v.In(g.grants[i].Releases) {
			rows = append(rows, &g.grants[i])
		}
	}
	return rows
}

// outgoingGrants returns the grants that the running release (from) needs, and the new release (to) does not have.
func outgoingGrants(from, to release.Version) (rows []*releases.Grant) {
	if from == to {
		return nil
	}
	for _, g := range groups {
		incoming := g.grantsFor(to)
		for _, row := range g.grantsFor(from) {
			if !isCovered(row, incoming) {
				rows = append(rows, row)
			}
		}
	}
	return rows
}

// HasGrantsOf reports whether the controller's role that is built for scope has all the permissions that another
// release needs.
func HasGrantsOf(scope *eks.Scope, other release.Version) bool {
	if scope.Err() != nil {
		return false
	}
	for _, g := range groups {
		granted := append(g.grantsFor(scope.Release), g.grantsFor(scope.UpgradeFrom)...)
		for _, row := range g.grantsFor(other) {
			for _, resource := range row.Resources {
				// Check one resource at a time, because releases spread resources over statements differently.
				single := releases.Grant{Actions: row.Actions, Resources: []string{resource}, When: row.When}
				if !isCovered(&single, granted) {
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
		sizeField: "passRoleArns", sizeFix: "cover several roles with one ARN that contains *",
	},
	{
		name: "base", description: "Lets Karpenter read its surroundings and its queue", grants: releases.BaseGrants,
		sizeFix: "list fewer nodes.ebsKmsKeyArns or controller.ssmParameterArns, " +
			"and grant the rest in controller.statements",
	},
}

// extraGroup is the policy for controller.statements.
var extraGroup = group{name: "extra", description: "Further permissions for Karpenter"}

// upgradeGroup is the policy for the permissions that only the release in karpenter.upgradeFrom needs.
var upgradeGroup = group{
	name: "upgrade", description: "What the outgoing release of Karpenter needs during an upgrade",
	sizeField: "passRoleArns", sizeFix: "cover several roles with one ARN that contains *",
}

// isCovered reports whether a single grant in others allows all of row's actions on all of row's resources, under the
// same conditions.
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
