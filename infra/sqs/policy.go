package sqs

import (
	"slices"

	"github.com/genhcl/genhcl/infra/iam"
	"github.com/genhcl/genhcl/tf"
)

// Policy is an aws_sqs_queue_policy.
type Policy struct {
	tf.Meta
	QueueURL tf.String    `tf:"queue_url"`
	Document iam.Document `tf:"policy"`
}

// TerraformType implements [tf.Resource].
func (*Policy) TerraformType() string { return "aws_sqs_queue_policy" }

// newPolicy admits our own rules and nothing else: a forged message makes
// Karpenter drain a node.
func (i *Interruption) newPolicy() *Policy {
	rules := make([]tf.String, len(i.Rules))
	for n, rule := range i.Rules {
		rules[n] = i.scope.ARN("events", tf.Format("rule/%s", rule.Name))
	}
	anyone := iam.Principal{Type: "*"}
	statements := []iam.Statement{
		{
			Sid:        "AllowOwnRules",
			Principal:  iam.Service(i.scope.Principal("events")),
			Actions:    []string{"sqs:SendMessage"},
			Conditions: []iam.Condition{iam.When("ArnEquals", "aws:SourceArn", rules...)},
		},
		{
			// Otherwise any role of the account could send by its own policy.
			Sid: "DenyOtherSenders", Deny: true,
			Principal:  anyone,
			Actions:    []string{"sqs:SendMessage"},
			Conditions: []iam.Condition{iam.When("ArnNotEquals", "aws:SourceArn", slices.Clone(rules)...)},
		},
		{
			Sid: "DenyPlainHTTP", Deny: true,
			Principal:  anyone,
			Actions:    []string{"sqs:*"},
			Conditions: []iam.Condition{iam.When("Bool", "aws:SecureTransport", tf.Text("false"))},
		},
	}
	for n := range statements {
		statements[n].Resources = []tf.String{i.PlannedARN}
	}
	return &Policy{Meta: i.scope.Meta("interruption"), QueueURL: i.Queue.URL(), Document: iam.Document{Statements: statements}}
}
