package iam

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/genhcl/genhcl/infra/eks"
	"github.com/genhcl/genhcl/internal/aws"
	"github.com/genhcl/genhcl/release"
	"github.com/genhcl/genhcl/tf"
)

// Policy is an aws_iam_policy.
type Policy struct {
	tf.Meta
	Name        tf.String         `tf:"name"`
	Description string            `tf:"description"`
	Document    Document          `tf:"policy"`
	Tags        map[string]string `tf:"tags"`
}

// TerraformType implements [tf.Resource].
func (*Policy) TerraformType() string { return "aws_iam_policy" }

// ARN refers to the policy's ARN.
func (p *Policy) ARN() tf.String { return tf.Ref(p, "arn") }

// policy makes the group's managed policy, and measures it: a plan does not, so
// one that is too large would fail only at apply.
func (g group) policy(scope *eks.Scope, targets Targets) (*Policy, error) {
	values := placeholders{
		"partition":   tf.Text(scope.Partition),
		"region":      tf.Text(scope.Region),
		"account":     scope.Account,
		"cluster":     scope.ClusterName,
		"nodeRoleArn": targets.NodeRoleARN,
		"queueArn":    targets.QueueARN,
	}
	largest, err := g.document(scope.Release, values.atLongest()).MarshalJSON()
	if err != nil {
		return nil, err
	}
	if len(largest) > aws.MaxManagedPolicy {
		return nil, fmt.Errorf("the %s policy can reach %d characters, IAM allows %d; shorten the node role's path",
			g.purpose, len(largest), aws.MaxManagedPolicy)
	}
	return &Policy{
		Meta:        scope.Meta(g.purpose),
		Name:        scope.Name(tf.String{}, g.purpose, aws.MaxPolicyName),
		Description: g.description,
		Document:    g.document(scope.Release, values),
		Tags:        scope.Tags(),
	}, nil
}

func (g group) document(version release.Version, values placeholders) Document {
	var document Document
	for _, row := range g.grants {
		if !row.releases.Contains(version) || (row.needsQueue && values["queueArn"].IsZero()) {
			continue
		}
		statement := Statement{Sid: row.sid, Actions: slices.Clone(row.actions), Resources: values.fillAll(row.resources)}
		for _, test := range row.when {
			statement.Conditions = append(statement.Conditions,
				Condition{Operator: test.operator, Key: values.fill(test.key), Values: values.fillAll(test.values)})
		}
		document.Statements = append(document.Statements, statement)
	}
	return document
}

// placeholders gives the value of each {name} in the grants table.
type placeholders map[string]tf.String

func (p placeholders) fill(template string) tf.String {
	var pieces []tf.String
	for {
		text, rest, found := strings.Cut(template, "{")
		pieces = append(pieces, tf.Text(text))
		if !found {
			return tf.Concat(pieces...)
		}
		var name string
		name, template, _ = strings.Cut(rest, "}")
		pieces = append(pieces, p[name])
	}
}

func (p placeholders) fillAll(templates []string) []tf.String {
	filled := make([]tf.String, len(templates))
	for i, template := range templates {
		filled[i] = p.fill(template)
	}
	return filled
}

// longestARNPrefix is more than the part of any ARN before its resource.
const longestARNPrefix = 64

var longestValues = map[string]int{
	"account":     12,
	"cluster":     aws.MaxClusterName,
	"nodeRoleArn": longestARNPrefix + aws.MaxPath + aws.MaxRoleName,
	"queueArn":    longestARNPrefix + aws.MaxQueueName,
}

// atLongest replaces each value that only Terraform will know by the longest
// that AWS allows in its place.
func (p placeholders) atLongest() placeholders {
	worst := maps.Clone(p)
	for name, value := range p {
		if value.IsExpression() {
			worst[name] = tf.Text(strings.Repeat("x", longestValues[name]))
		}
	}
	return worst
}
