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

// ARN returns a Terraform reference to the policy's ARN.
func (p *Policy) ARN() tf.String { return tf.Ref(p, "arn") }

// groupPolicy is one of the controller's policies, with the document that a config produces for it.
type groupPolicy struct {
	group
	document Document
}

// policies returns the controller's policy documents, and an error for each one that exceeds IAM's size limit. If a
// value is a Terraform expression, the size is computed with the longest text that the value could be.
func (c ControllerConfig) policies(scope *eks.Scope, targets Targets) ([]groupPolicy, error) {
	actual := inputs{
		writeProfiles: !check.IsOff(c.ManageInstanceProfiles),
		clusterARN:    clusterARN(scope),
		values: map[string]tf.List{
			"partition":  listOfOne(scope.Partition),
			"region":     listOfOne(scope.Region),
			"account":    listOfOne(scope.Account),
			"cluster":    listOfOne(scope.ClusterName),
			"nodeRoles":  tf.ConcatLists(targets.NodeRoleARNs, c.PassRoleARNs),
			"queue":      listOfOne(targets.QueueARN),
			"queueKey":   listOfOne(targets.QueueKMSKeyARN),
			"volumeKeys": orDummyARN(targets.EBSKMSKeyARNs, scope, "kms", "key"),
			"parameters": orDummyARN(c.SSMParameterARNs, scope, "ssm", "parameter"),
		},
	}
	longest, exact := actual.atLongest()
	if !exact && !targets.LongestNodeRoleARNs.IsEmpty() {
		longest.values["nodeRoles"] = tf.ConcatLists(targets.LongestNodeRoleARNs, c.PassRoleARNs)
		longest, _ = longest.atLongest()
	}

	policies := make([]groupPolicy, 0, len(groups))
	var problems check.Problems
	sizeOf := func(rows []*releases.Grant, document Document) int {
		if !exact {
			document = longest.document(rows)
		}
		size, _ := document.Size()
		return size
	}
	add := func(g group, rows []*releases.Grant) int {
		policy := groupPolicy{g, actual.document(rows)}
		size := sizeOf(rows, policy.document)
		policies = append(policies, policy)
		if c.Policy != Inline {
			name := "the " + g.purpose() + " policy"
			field, fix := g.sizeField, g.sizeFix
			if field == "passRoleArns" && c.PassRoleARNs.IsEmpty() {
				field, fix = "", "list fewer nodes.roles, or give them shorter paths and names"
			}
			problems.Nest(field, facts.Fits(name, size, exact, facts.MaxManagedPolicy, fix))
		}
		return size
	}
	total := 0
	for _, g := range groups {
		size := add(g, g.grantsFor(scope.Release))
		if c.Policy == Inline && scope.UpgradeFrom != scope.Release {
			// The upgrade policy is added while this policy still has the old release's statements. So count the old or
			// the new size, whichever is larger.
			old := g.grantsFor(scope.UpgradeFrom)
			size = max(size, sizeOf(old, actual.document(old)))
		}
		total += size
	}
	if rows := outgoingGrants(scope.UpgradeFrom, scope.Release); len(actual.document(rows).Statements) > 0 {
		total += add(upgradeGroup, rows)
	}
	if len(c.Statements) > 0 {
		extra := groupPolicy{extraGroup, Document{Statements: slices.Clone(c.Statements)}}
		size, known := extra.document.Size()
		policies, total, exact = append(policies, extra), total+size, exact && known
	}
	if c.Policy == Inline {
		const name = "the role's inline policies together"
		problems.Nest("policy", facts.Fits(name, total, exact, facts.MaxInlinePolicies, "use managed policies"))
	}
	return policies, problems.Err()
}

// listOfOne returns a list that contains only value, or an empty list if value is unset.
func listOfOne(value tf.String) tf.List {
	if value.IsZero() {
		return tf.List{}
	}
	return tf.ListOf(value)
}

// orDummyARN returns arns, with a fallback for an expression that turns out to be an empty list, because IAM rejects a
// statement with no resource. The fallback is an ARN in an account that does not exist.
func orDummyARN(arns tf.List, scope *eks.Scope, service, kind string) tf.List {
	if arns.IsEmpty() {
		return arns
	}
	dummy := tf.Format("arn:%s:"+service+":%s:000000000000:"+kind+"/none", scope.Partition, scope.Region)
	return arns.Or(tf.ListOf(dummy))
}
