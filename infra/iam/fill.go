package iam

import (
	"maps"
	"slices"
	"strings"

	"github.com/genhcl/genhcl/internal/aws/facts"
	"github.com/genhcl/genhcl/internal/karpenter/releases"
	"github.com/genhcl/genhcl/tf"
)

// inputs is what picks rows of the grants table, and fills them in.
type inputs struct {
	writeProfiles bool
	// values holds each {name}. A list stands alone; the others may be part of a text.
	values map[string]tf.List
}

func (in inputs) document(rows []*releases.Grant) Document {
	document := Document{Statements: make([]Statement, 0, len(rows))}
	for _, row := range rows {
		if row.WritesProfiles && !in.writeProfiles {
			continue
		}
		statement := Statement{Sid: row.Sid, Action: slices.Clone(row.Actions), Resource: in.fillAll(row.Resources), why: row.Why}
		if statement.Resource.IsEmpty() {
			continue // the config has no such thing
		}
		statement.Condition = slices.Grow(statement.Condition, len(row.When))
		for _, test := range row.When {
			statement.Condition = append(statement.Condition,
				Condition{Operator: test.Operator, Key: in.fill(test.Key), Values: in.fillAll(test.Values)})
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
	"partition":  facts.MaxPartition,
	"region":     facts.MaxRegion,
	"account":    12,
	"cluster":    facts.MaxClusterName,
	"nodeRoles":  longestARNPrefix + facts.MaxPath + facts.MaxRoleName,
	"queue":      longestARNPrefix + facts.MaxQueueName,
	"queueKey":   longestARNPrefix + facts.MaxKeyID,
	"volumeKeys": longestARNPrefix + facts.MaxKeyID,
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
