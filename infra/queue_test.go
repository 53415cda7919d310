package infra_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/genhcl/genhcl/infra/sqs"
	"github.com/genhcl/genhcl/internal/testkit"
	"github.com/genhcl/genhcl/release"
	"github.com/genhcl/genhcl/tf"
)

func TestOnlyTheGeneratedRulesMaySendToTheQueueAndOnlyOverTLS(t *testing.T) {
	for _, minor := range []string{"1.9", "1.10"} {
		resources := resourcesOf(t, everyPart(prod, minor))
		queue := resources["aws_sqs_queue.karpenter_interruption"]
		assert.Equal(t, true, queue["sqs_managed_sse_enabled"])

		var rules testkit.Strings
		for _, name := range resources.Texts("aws_cloudwatch_event_rule.", "name") {
			rules = append(rules, "arn:aws:events:eu-west-1:111122223333:rule/"+name)
		}
		policy := resources.Policy(t, "aws_sqs_queue_policy.karpenter_interruption").Statement
		require.Len(t, policy, 3)
		for i, want := range []struct {
			effect, principal, action string
			when                      testkit.Conditions
		}{
			{
				"Allow", `{"Service":"events.amazonaws.com"}`, "sqs:SendMessage",
				testkit.Conditions{"ArnEquals": {"aws:SourceArn": rules}},
			},
			{"Deny", `"*"`, "sqs:SendMessage", testkit.Conditions{"ArnNotEquals": {"aws:SourceArn": rules}}},
			{"Deny", `"*"`, "sqs:*", testkit.Conditions{"Bool": {"aws:SecureTransport": {"false"}}}},
		} {
			assert.Equal(t, want.effect, policy[i].Effect)
			assert.JSONEq(t, want.principal, string(policy[i].Principal))
			assert.Equal(t, testkit.Strings{want.action}, policy[i].Action)
			assert.Equal(t, want.when, policy[i].Condition)
			queueARN := "arn:aws:sqs:eu-west-1:111122223333:" + queue.Text("name")
			assert.Equal(t, testkit.Strings{queueARN}, policy[i].Resource)
		}
	}
}

func TestWithoutAQueueNothingMentionsOne(t *testing.T) {
	for _, minor := range release.Minors() {
		config := everyPart(prod, minor)
		config.Queue.Enabled = new(false)
		output := string(render(t, config))
		for _, word := range []string{"sqs", "cloudwatch_event", "queue_"} {
			assert.NotContains(t, output, word, minor)
		}
	}
}

func TestTheControllerIsGivenTheQueueThatWasNamed(t *testing.T) {
	const arn = "arn:aws:sqs:eu-west-1:111122223333:Shared_Events"
	for created, queue := range map[bool]sqs.Config{
		true:  {Name: tf.Text("Shared_Events")},
		false: {ARN: tf.Text(arn)},
	} {
		config := everyPart(prod, "1.14")
		config.Queue = queue
		resources := resourcesOf(t, config)
		grants := resources.GrantsOf(t, "sqs:")
		require.Len(t, grants, 3)
		for _, grant := range grants {
			assert.Equal(t, arn, grant.Resource)
		}
		all := strings.Join(resources.Addresses(""), " ")
		assert.Equal(t, created, strings.Contains(all, "aws_sqs_"))
		assert.Equal(t, created, strings.Contains(all, "aws_cloudwatch_event_"))
	}
}

func TestAnExistingQueuesOutputsComeFromItsARN(t *testing.T) {
	config := everyPart(testkit.Partitions[1], "1.14")
	config.Queue.ARN = tf.Text("arn:aws-cn:sqs:cn-northwest-1:123456789012:shared")
	outputs := outputsOf(t, config)
	assert.Equal(t, `"shared"`, outputs["queue_name"])
	assert.Equal(t, `"arn:aws-cn:sqs:cn-northwest-1:123456789012:shared"`, outputs["queue_arn"])
	assert.Equal(t, `"https://sqs.cn-northwest-1.amazonaws.com.cn/123456789012/shared"`, outputs["queue_url"])
}
