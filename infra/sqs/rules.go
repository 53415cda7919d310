package sqs

import (
	"github.com/genhcl/genhcl/infra/eks"
	"github.com/genhcl/genhcl/internal/aws/facts"
	awsscope "github.com/genhcl/genhcl/internal/aws/scope"
	"github.com/genhcl/genhcl/internal/karpenter/releases"
	"github.com/genhcl/genhcl/tf"
)

// Pattern is an EventBridge event pattern that matches one kind of event.
type Pattern struct {
	Source     string
	DetailType string
}

// TerraformValue implements [tf.Marshaler].
func (p Pattern) TerraformValue() tf.Value {
	return tf.JSON(tf.Object{}.With("source", tf.TextList(p.Source)).With("detail-type", tf.TextList(p.DetailType)))
}

// Rule is an aws_cloudwatch_event_rule on the default bus.
type Rule struct {
	tf.Meta
	Name        tf.String `tf:"name"`
	Description string    `tf:"description"`
	Pattern     Pattern   `tf:"event_pattern"`
	Tags        tf.Map    `tf:"tags"`
}

// TerraformType implements [tf.Resource].
func (*Rule) TerraformType() string { return "aws_cloudwatch_event_rule" }

func newRules(scope *eks.Scope, prefix tf.String) []*Rule {
	var rules []*Rule
	for _, event := range releases.Events {
		if scope.Release.In(event.Releases) || scope.UpgradeFrom.In(event.Releases) {
			name := awsscope.NameWithPrefix(scope, prefix, event.Purpose, event.Purpose, "rule", facts.MaxRuleName)
			rules = append(rules, &Rule{
				Meta:        scope.Meta(event.Purpose),
				Name:        name,
				Description: "Tells Karpenter of each " + event.DetailType,
				Pattern:     Pattern{event.Source, event.DetailType},
				Tags:        scope.Tags(),
			})
		}
	}
	return rules
}

// Target is an aws_cloudwatch_event_target.
type Target struct {
	tf.Meta
	Rule tf.String `tf:"rule"`
	ID   string    `tf:"target_id"`
	ARN  tf.String `tf:"arn"`
}

// TerraformType implements [tf.Resource].
func (*Target) TerraformType() string { return "aws_cloudwatch_event_target" }

func (i *Interruption) newTarget(rule *Rule) *Target {
	return &Target{
		Meta: tf.Meta{
			Label: rule.Label, Provider: rule.Provider,
			// EventBridge drops an event that the queue rejects, so create the queue's policy first.
			DependsOn: []tf.Resource{i.Policy},
			// AWS cannot delete a rule that has a target, so replacing the rule must replace the target too.
			Lifecycle: tf.Lifecycle{ReplaceTriggeredBy: []tf.String{tf.Ref(rule, "arn")}},
		},
		Rule: tf.Ref(rule, "name"),
		ID:   "karpenter-interruption",
		ARN:  i.Queue.ARN(),
	}
}
