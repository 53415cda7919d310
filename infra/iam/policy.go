package iam

import (
	"slices"

	"github.com/genhcl/genhcl/infra/eks"
	"github.com/genhcl/genhcl/internal/aws/facts"
	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/internal/karpenter/releases"
	"github.com/genhcl/genhcl/tf"
)

// Policy is an aws_iam_policy.
type Policy struct {
	tf.Meta
	Name        tf.String `tf:"name"`
	Path        string    `tf:"path"`
	Description string    `tf:"description"`
	Document    Document  `tf:"policy"`
	Tags        tf.Map    `tf:"tags"`
}

// TerraformType implements [tf.Resource].
func (*Policy) TerraformType() string { return "aws_iam_policy" }

// ARN refers to the policy's ARN.
func (p *Policy) ARN() tf.String { return tf.Ref(p, "arn") }

// filled is a group with the statements that one config gives it.
type filled struct {
	group
	document Document
}

// policies makes the controller's documents, and measures them.
func (c ControllerConfig) policies(scope *eks.Scope, targets Targets) ([]filled, error) {
	given := inputs{
		writeProfiles: !check.IsOff(c.ManageInstanceProfiles),
		values: map[string]tf.List{
			"partition":  one(scope.Partition),
			"region":     one(scope.Region),
			"account":    one(scope.Account),
			"cluster":    one(scope.ClusterName),
			"nodeRoles":  tf.ConcatLists(targets.NodeRoleARNs, c.PassRoleARNs),
			"queue":      one(targets.QueueARN),
			"queueKey":   one(targets.QueueKMSKeyARN),
			"volumeKeys": orNothing(targets.EBSKMSKeyARNs, scope, "kms", "key"),
			"parameters": orNothing(c.SSMParameterARNs, scope, "ssm", "parameter"),
		},
	}
	longest, exact := given.atLongest()

	var (
		policies []filled
		problems check.Problems
		total    int
	)
	sizeOf := func(rows []*releases.Grant, document Document) int {
		if !exact {
			document = longest.document(rows)
		}
		size, _ := document.Size()
		return size
	}
	add := func(g group, rows []*releases.Grant) int {
		policy := filled{g, given.document(rows)}
		size := sizeOf(rows, policy.document)
		if policies = append(policies, policy); c.Policy != Inline {
			problems.Nest(g.grownBy, facts.Fits("the "+g.purpose()+" policy", size, exact, facts.MaxManagedPolicy, g.wayOut))
		}
		return size
	}
	for _, g := range groups {
		size := add(g, g.rows(scope.Release))
		if c.Policy == Inline && scope.UpgradeFrom != scope.Release { // the old form is still there when the upgrade's policy comes
			old := g.rows(scope.UpgradeFrom)
			size = max(size, sizeOf(old, given.document(old)))
		}
		total += size
	}
	if rows := outgoing(scope.UpgradeFrom, scope.Release); len(given.document(rows).Statements) > 0 {
		total += add(upgradeGroup, rows)
	}
	if len(c.Statements) > 0 {
		extra := filled{extraGroup, Document{Statements: slices.Clone(c.Statements)}}
		size, known := extra.document.Size()
		policies, total, exact = append(policies, extra), total+size, exact && known
	}
	if c.Policy == Inline {
		problems.Nest("policy", facts.Fits("the role's inline policies together", total, exact, facts.MaxInlinePolicies, "use managed policies"))
	}
	return policies, problems.Err()
}

// one returns a list of value alone, or of nothing if it is unset.
func one(value tf.String) tf.List {
	if value.IsZero() {
		return tf.List{}
	}
	return tf.ListOf(value)
}

// orNothing keeps a statement legal if its list is an expression that turns out
// empty. The ARN that it then names is in an account that does not exist.
func orNothing(arns tf.List, scope *eks.Scope, service, kind string) tf.List {
	if arns.IsEmpty() {
		return arns
	}
	return arns.Or(tf.ListOf(tf.Format("arn:%s:"+service+":%s:000000000000:"+kind+"/none", scope.Partition, scope.Region)))
}
