package sqs

import (
	"fmt"
	"slices"

	"github.com/genhcl/genhcl/infra/iam"
	"github.com/genhcl/genhcl/internal/aws/facts"
	awsscope "github.com/genhcl/genhcl/internal/aws/scope"
	"github.com/genhcl/genhcl/internal/terraform/naming"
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

const (
	allowRules  = "AllowOwnRules"
	denyOthers  = "DenyOtherSenders"
	denyHTTP    = "DenyPlainHTTP"
	sendMessage = "sqs:SendMessage"
)

// newPolicy returns the queue's policy. It lets genhcl's EventBridge rules send messages. It denies all other senders,
// unless a statement in the config allows sqs:SendMessage, because a forged message makes Karpenter drain a node.
func (i *Interruption) newPolicy(config Config) *Policy {
	rules := make([]tf.String, len(i.Rules))
	for n, rule := range i.Rules {
		rules[n] = i.scope.ARN("events", tf.Format("rule/%s", rule.Name))
	}
	ruleARNs := tf.ListOf(rules...).Named(awsscope.Labels(i.scope).Label("rule-arns"), naming.ARNComment)
	source := func(operator string) []iam.Condition {
		return []iam.Condition{{Operator: operator, Key: tf.Text("aws:SourceArn"), Values: ruleARNs}}
	}
	anyone := iam.Principal{Anyone: true}
	statements := []iam.Statement{
		{
			Sid: allowRules, Principal: iam.Service(i.scope.Principal("events")), Action: []string{sendMessage},
			Condition: source("ArnEquals"),
		},
		{ // Without this Deny, any role in the account could send messages if its own policy allowed it.
			Sid: denyOthers, Effect: iam.Deny, Principal: anyone, Action: []string{sendMessage},
			Condition: source("ArnNotEquals"),
		},
		{
			Sid: denyHTTP, Effect: iam.Deny, Principal: anyone, Action: []string{"sqs:*"},
			Condition: []iam.Condition{iam.When("Bool", "aws:SecureTransport", tf.Text("false"))},
		},
	}
	if slices.ContainsFunc(config.Statements, func(s iam.Statement) bool { return s.Allows(sendMessage) }) {
		// The Deny would override the user's statement.
		statements = slices.DeleteFunc(statements, func(s iam.Statement) bool { return s.Sid == denyOthers })
	}
	statements = append(statements, config.Statements...)
	for n, statement := range statements {
		if statement.Resource.IsEmpty() && statement.NotResource.IsEmpty() {
			statements[n].Resource = tf.ListOf(i.PlannedARN)
		}
	}
	policy := &Policy{
		Meta: i.scope.Meta("interruption"), QueueURL: i.Queue.URL(),
		Document: iam.Document{Statements: statements},
	}
	policy.Comment = "Limits who may send messages, because a forged message would make Karpenter drain a node."
	return policy
}

// checkLimits returns an error if a policy exceeds the limits of SQS. Terraform would find that out only at apply.
func checkLimits(policy iam.Document) error {
	var principals, conditions int
	for _, statement := range policy.Statements {
		for _, p := range []iam.Principal{statement.Principal, statement.NotPrincipal} {
			for _, list := range []tf.List{p.AWS, p.Service, p.Federated} {
				items, _ := list.Items()
				principals += len(items)
			}
		}
		conditions = max(conditions, len(statement.Condition))
	}
	for _, limit := range []struct {
		what         string
		got, allowed int
	}{
		{"statements, including genhcl's own", len(policy.Statements), facts.MaxQueueStatements},
		{"principals, including genhcl's own", principals, facts.MaxQueuePrincipals},
		{"conditions in one statement", conditions, facts.MaxQueueConditions},
	} {
		if limit.got > limit.allowed {
			return fmt.Errorf("the queue's policy would have %d %s, SQS allows %d",
				limit.got, limit.what, limit.allowed)
		}
	}
	size, exact := policy.Size()
	return facts.Fits("the queue's policy", size, exact, facts.MaxQueuePolicy, "use fewer or shorter statements")
}
