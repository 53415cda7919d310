package iam

import (
	"maps"
	"slices"
	"strings"

	"github.com/genhcl/genhcl/infra/eks"
	"github.com/genhcl/genhcl/internal/aws"
	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/release"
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
			"nodeRoles":  tf.Join(targets.NodeRoleARNs, c.PassRoleARNs),
			"queue":      one(targets.QueueARN),
			"queueKey":   one(targets.QueueKeyARN),
			"volumeKeys": orNothing(targets.VolumeKeyARNs, scope, "kms", "key"),
			"parameters": orNothing(c.SSMParameterARNs, scope, "ssm", "parameter"),
		},
	}
	longest, exact := given.atLongest()

	var (
		policies []filled
		problems check.Problems
		total    int
	)
	sizeOf := func(rows []*grant, document Document) int {
		if !exact {
			document = longest.document(rows)
		}
		size, _ := document.Size()
		return size
	}
	add := func(g group, rows []*grant) int {
		policy := filled{g, given.document(rows)}
		size := sizeOf(rows, policy.document)
		if policies = append(policies, policy); c.Policy != Inline {
			problems.Nest(g.grownBy, fits("the "+g.purpose()+" policy", size, exact, aws.MaxManagedPolicy, g.wayOut))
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
		problems.Nest("policy", fits("the role's inline policies together", total, exact, aws.MaxInlinePolicies, "use managed policies"))
	}
	return policies, problems.Err()
}

// Needs returns the permissions of a release for any cluster, as one document. It has {partition},
// {region}, {account}, {cluster}, {nodeRoleArn} and {queueArn} in place of their values.
func Needs(v release.Version) Document {
	in := inputs{writeProfiles: true, values: map[string]tf.List{
		"nodeRoles": tf.TextList("{nodeRoleArn}"), "queue": tf.TextList("{queueArn}"), "queueKey": {}, "volumeKeys": {}, "parameters": {},
	}}
	for _, name := range []string{"partition", "region", "account", "cluster"} {
		in.values[name] = tf.TextList("{" + name + "}")
	}
	var rows []*grant
	for _, g := range groups {
		rows = append(rows, g.rows(v)...)
	}
	return in.document(rows)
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

// inputs is what picks rows of the grants table, and fills them in.
type inputs struct {
	writeProfiles bool
	// values holds each {name}. A list stands alone; the others may be part of a text.
	values map[string]tf.List
}

func (in inputs) document(rows []*grant) Document {
	document := Document{Statements: make([]Statement, 0, len(rows))}
	for _, row := range rows {
		if row.writesProfiles && !in.writeProfiles {
			continue
		}
		statement := Statement{Sid: row.sid, Action: slices.Clone(row.actions), Resource: in.fillAll(row.resources), why: row.why}
		if statement.Resource.IsEmpty() {
			continue // the config has no such thing
		}
		statement.Condition = slices.Grow(statement.Condition, len(row.when))
		for _, test := range row.when {
			statement.Condition = append(statement.Condition,
				Condition{Operator: test.operator, Key: in.fill(test.key), Values: in.fillAll(test.values)})
		}
		document.Statements = append(document.Statements, statement)
	}
	return document
}

func (in inputs) fill(template string) tf.String {
	pieces := make([]tf.String, 0, 12)
	for {
		text, rest, found := strings.Cut(template, "{")
		if !found && len(pieces) == 0 {
			return tf.Text(text)
		}
		if pieces = append(pieces, tf.Text(text)); !found {
			return tf.Concat(pieces...)
		}
		var name string
		name, template, _ = strings.Cut(rest, "}")
		value, _ := in.values[name].Items()
		pieces = append(pieces, value...)
	}
}

func (in inputs) fillAll(templates []string) tf.List {
	if first := templates[0]; first[0] == '{' {
		if list, ok := in.values[strings.Trim(first, "{}")]; ok {
			return list
		}
	}
	items := make([]tf.String, 0, 8)
	for _, template := range templates {
		items = append(items, in.fill(template))
	}
	return tf.ListOf(items...)
}

// longestARNPrefix is more than the part of any ARN before its resource.
const longestARNPrefix = 64

var longestValues = map[string]int{
	"partition":  aws.MaxPartition,
	"region":     aws.MaxRegion,
	"account":    12,
	"cluster":    aws.MaxClusterName,
	"nodeRoles":  longestARNPrefix + aws.MaxPath + aws.MaxRoleName,
	"queue":      longestARNPrefix + aws.MaxQueueName,
	"queueKey":   longestARNPrefix + aws.MaxKeyID,
	"volumeKeys": longestARNPrefix + aws.MaxKeyID,
	"parameters": unknownLength,
}

// atLongest replaces each value that only Terraform will know by the longest that
// AWS allows in its place, and reports whether there was none. A list that is one
// expression counts as one value.
func (in inputs) atLongest() (longest inputs, exact bool) {
	longest, exact = in, true
	for name, list := range in.values {
		items, known := list.Items()
		if known && !slices.ContainsFunc(items, tf.String.IsExpression) {
			continue
		}
		if exact {
			longest.values, exact = maps.Clone(in.values), false
		}
		if !known {
			items = append(items, list.Expression())
		}
		for i, item := range items {
			if item.IsExpression() {
				items[i] = tf.Text(strings.Repeat("x", longestValues[name]))
			}
		}
		longest.values[name] = tf.ListOf(items...)
	}
	return longest, exact
}
