package live

import (
	"context"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/eventbridge"
	"github.com/aws/aws-sdk-go-v2/service/sqs"
	"github.com/aws/aws-sdk-go-v2/service/sqs/types"

	"github.com/genhcl/genhcl/internal/policy"
)

// Queue is an SQS queue.
type Queue struct {
	Name, URL, ARN string
	// Attributes are by SQS's own names, such as MessageRetentionPeriod.
	Attributes, Tags map[string]string
	Policy           []policy.Statement
	// Rules are those of the default bus that send to it.
	Rules []string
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
		if q.Policy, err = policy.Parse("the queue's policy", document); err != nil {
			return nil, err
		}
	}
	// The SDK has no paginator for this.
	for request := (eventbridge.ListRuleNamesByTargetInput{TargetArn: &q.ARN}); ; {
		page, err := a.events.ListRuleNamesByTarget(ctx, &request)
		if err != nil {
			return nil, explain(err)
		}
		q.Rules = append(q.Rules, page.RuleNames...)
		if request.NextToken = page.NextToken; aws.ToString(page.NextToken) == "" {
			return q, nil
		}
	}
}
