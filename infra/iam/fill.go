package iam

import (
	"maps"
	"slices"
	"strings"

	"github.com/genhcl/genhcl/internal/aws/facts"
	"github.com/genhcl/genhcl/internal/karpenter/releases"
	"github.com/genhcl/genhcl/tf"
)

// inputs has the config values that turn a [releases.Grant] into a policy statement. They decide whether the grant
// applies, and replace the placeholders in its ARNs and conditions, such as {region}.
type inputs struct {
	writeProfiles bool
	// values has the value for each placeholder. A placeholder for a list, such as {nodeRoles}, must stand alone. A
	// placeholder for one item, such as {region}, may be part of a longer string.
	values map[string]tf.List
	// clusterARN is the value of [releases.ClusterARN] with its name in HCL. It may be unset.
	clusterARN tf.String
}

// document returns a statement for each grant that applies to the config.
func (in inputs) document(rows []*releases.Grant) Document {
	document := Document{Statements: make([]Statement, 0, len(rows))}
	for _, row := range rows {
		if row.WritesProfiles && !in.writeProfiles {
			continue
		}
		resources := in.fillAll(row.Resources)
		if resources.IsEmpty() {
			continue // the config does not have this resource, such as a queue
		}
		conditions := slices.Grow([]Condition(nil), len(row.When))
		for _, test := range row.When {
			conditions = append(conditions, Condition{test.Operator, in.fill(test.Key), in.fillAll(test.Values)})
		}
		document.Statements = append(document.Statements, Statement{
			Sid: row.Sid, Action: slices.Clone(row.Actions), Resource: resources, Condition: conditions, why: row.Why,
		})
	}
	return document
}

// fill replaces each placeholder in a template with its value.
func (in inputs) fill(template string) tf.String {
	if !strings.Contains(template, "{") {
		return tf.Text(template)
	}
	if template == releases.ClusterARN && !in.clusterARN.IsZero() {
		return in.clusterARN
	}
	pieces := make([]tf.String, 0, 12)
	for {
		text, rest, found := strings.Cut(template, "{")
		pieces = append(pieces, tf.Text(text))
		if !found {
			return tf.Concat(pieces...)
		}
		var name string
		name, template, _ = strings.Cut(rest, "}")
		value, _ := in.values[name].Items()
		pieces = append(pieces, value...)
	}
}

// fillAll replaces the placeholders in each template. If the first template is nothing but a placeholder, such as
// {nodeRoles}, fillAll returns that placeholder's list.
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

// maxARNPrefix is an upper limit for the length of an ARN without its resource name.
const maxARNPrefix = 64

// maxLengths has the maximum length of each placeholder's value.
var maxLengths = map[string]int{
	"partition":  facts.MaxPartition,
	"region":     facts.MaxRegion,
	"account":    12,
	"cluster":    facts.MaxClusterName,
	"nodeRoles":  maxARNPrefix + facts.MaxPath + facts.MaxRoleName,
	"queue":      maxARNPrefix + facts.MaxQueueName,
	"queueKey":   maxARNPrefix + facts.MaxKeyID,
	"volumeKeys": maxARNPrefix + facts.MaxKeyID,
	"parameters": unknownLength,
}

// atLongest returns inputs for measuring the largest possible policy: each expression is replaced by text of the
// maximum length that AWS allows. exact is true if there was no expression. A list that is a single expression counts
// as one item.
func (in inputs) atLongest() (longest inputs, exact bool) {
	longest, exact = in, true
	longest.clusterARN = tf.String{}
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
				items[i] = tf.Text(strings.Repeat("x", maxLengths[name]))
			}
		}
		longest.values[name] = tf.ListOf(items...)
	}
	return longest, exact
}
