package account

import (
	"context"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/sqs"
	"github.com/aws/aws-sdk-go-v2/service/sqs/types"

	"github.com/genhcl/genhcl/internal/aws/policyeval"
)

// Queue is an SQS queue.
type Queue struct {
	Name, URL, ARN string
	// The keys of Attributes are the names that SQS uses, such as MessageRetentionPeriod.
	Attributes, Tags map[string]string
	Policy           []policyeval.Statement
	// Rules lists the rules of the default event bus that send events to the queue.
	Rules []Rule
}

// Queue returns the queue with this name, or nil if there is none.
func (c *Client) Queue(ctx context.Context, name string) (*Queue, error) {
	q, err := c.QueueAttributes(ctx, name)
	if q == nil {
		return nil, err
	}
	tagged, err := c.sqs.ListQueueTags(ctx, &sqs.ListQueueTagsInput{QueueUrl: &q.URL})
	if err != nil {
		return nil, explain(err)
	}
	q.Tags = userTags(tagged.Tags)
	q.Rules, err = c.RulesWithTarget(ctx, q.ARN)
	return q, err
}

// QueueAttributes is like [Client.Queue], but does not read the queue's tags and rules.
func (c *Client) QueueAttributes(ctx context.Context, name string) (*Queue, error) {
	located, err := c.sqs.GetQueueUrl(ctx, &sqs.GetQueueUrlInput{QueueName: &name})
	if isNotFound(err) {
		return nil, nil
	} else if err != nil {
		return nil, explain(err)
	}
	described, err := c.sqs.GetQueueAttributes(ctx, &sqs.GetQueueAttributesInput{
		QueueUrl: located.QueueUrl, AttributeNames: []types.QueueAttributeName{types.QueueAttributeNameAll},
	})
	if err != nil {
		return nil, explain(err)
	}
	q := &Queue{
		Name: name, URL: aws.ToString(located.QueueUrl), ARN: described.Attributes["QueueArn"],
		Attributes: described.Attributes,
	}
	if document := q.Attributes["Policy"]; document != "" {
		if q.Policy, err = policyeval.Parse("the queue's policy", document); err != nil {
			return nil, err
		}
	}
	return q, nil
}
