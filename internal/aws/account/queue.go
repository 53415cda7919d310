package account

import (
	"context"
	"encoding/json"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/eventbridge"
	eventtypes "github.com/aws/aws-sdk-go-v2/service/eventbridge/types"
	"github.com/aws/aws-sdk-go-v2/service/sqs"
	"github.com/aws/aws-sdk-go-v2/service/sqs/types"

	"github.com/genhcl/genhcl/internal/aws/policyeval"
)

// Queue is an SQS queue.
type Queue struct {
	Name, URL, ARN string
	// Attributes are by SQS's own names, such as MessageRetentionPeriod.
	Attributes, Tags map[string]string
	Policy           []policyeval.Statement
	// Rules are those of the default bus that send to it.
	Rules []Rule
}

// Rule is an EventBridge rule.
type Rule struct {
	Name string
	// Sources is empty unless its pattern lists them as plain text.
	Sources []string
	Targets int
}

// Queue returns nil if there is none of that name.
func (a *Account) Queue(ctx context.Context, name string) (*Queue, error) {
	located, err := a.sqs.GetQueueUrl(ctx, &sqs.GetQueueUrlInput{QueueName: &name})
	if isAbsent(err) {
		return nil, nil
	} else if err != nil {
		return nil, explain(err)
	}
	described, err := a.sqs.GetQueueAttributes(ctx,
		&sqs.GetQueueAttributesInput{QueueUrl: located.QueueUrl, AttributeNames: []types.QueueAttributeName{types.QueueAttributeNameAll}})
	if err != nil {
		return nil, explain(err)
	}
	tagged, err := a.sqs.ListQueueTags(ctx, &sqs.ListQueueTagsInput{QueueUrl: located.QueueUrl})
	if err != nil {
		return nil, explain(err)
	}
	q := &Queue{Name: name, URL: aws.ToString(located.QueueUrl), ARN: described.Attributes["QueueArn"], Attributes: described.Attributes, Tags: ownTags(tagged.Tags)}
	if document := q.Attributes["Policy"]; document != "" {
		if q.Policy, err = policyeval.Parse("the queue's policy", document); err != nil {
			return nil, err
		}
	}
	names, err := byToken(func(token *string) ([]string, *string, error) {
		page, err := a.events.ListRuleNamesByTarget(ctx, &eventbridge.ListRuleNamesByTargetInput{TargetArn: &q.ARN, NextToken: token})
		return orZero(page).RuleNames, orZero(page).NextToken, err
	})
	q.Rules, err = each(names, err, func(name string) (Rule, error) { return a.rule(ctx, name) })
	return q, err
}

func (a *Account) rule(ctx context.Context, name string) (Rule, error) {
	described, err := a.events.DescribeRule(ctx, &eventbridge.DescribeRuleInput{Name: &name})
	if err != nil {
		return Rule{}, err
	}
	var pattern struct{ Source []string }
	if json.Unmarshal([]byte(aws.ToString(described.EventPattern)), &pattern) != nil {
		pattern.Source = nil
	}
	targets, err := byToken(func(token *string) ([]eventtypes.Target, *string, error) {
		page, err := a.events.ListTargetsByRule(ctx, &eventbridge.ListTargetsByRuleInput{Rule: &name, NextToken: token})
		return orZero(page).Targets, orZero(page).NextToken, err
	})
	return Rule{name, pattern.Source, len(targets)}, err
}

// byToken is [all] for a call that has no paginator in the SDK.
func byToken[Item any](page func(token *string) (items []Item, next *string, err error)) (items []Item, err error) {
	for token := (*string)(nil); ; {
		more, next, err := page(token)
		if items, token = append(items, more...), next; err != nil || aws.ToString(next) == "" {
			return items, err
		}
	}
}
