package doctor

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/genhcl/genhcl/internal/aws/account"
	"github.com/genhcl/genhcl/internal/aws/facts"
	"github.com/genhcl/genhcl/internal/aws/policyeval"
)

// This file checks that the queue's policy and its KMS key let EventBridge send to the queue.

// fromEventBridge returns the request that EventBridge makes for a rule, which may be "" if it is not known.
func fromEventBridge(action, ruleARN string) policyeval.Statement {
	request := policyeval.Statement{
		Effect: policyeval.Allow, Principal: policyeval.Principals{"Service": {eventsService}},
		Action: policyeval.Strings{action},
		Condition: policyeval.Conditions{
			"Bool": {"aws:SecureTransport": {"true"}, "aws:PrincipalIsAWSService": {"true"}},
		},
	}
	if arn, known := facts.ParseARN(ruleARN); known {
		request.Condition["StringEquals"] = map[string]policyeval.Strings{
			"aws:SourceArn": {ruleARN}, "aws:SourceAccount": {arn.Account},
		}
	}
	return request
}

// statementsOn returns the statements of a resource's own policy that are about the resource. They have no Resource, so
// that they are compared by their principals.
func statementsOn(policy []policyeval.Statement, arn string) (statements []policyeval.Statement) {
	covers := func(pattern string) bool {
		matches, _ := path.Match(strings.ReplaceAll(pattern, "/", ":"), strings.ReplaceAll(arn, "/", ":"))
		return matches
	}
	for _, s := range policy {
		isNamed := s.Resource == nil || slices.ContainsFunc(s.Resource, covers)
		if isNamed && !slices.ContainsFunc(s.NotResource, covers) {
			s.Resource, s.NotResource = nil, nil
			statements = append(statements, s)
		}
	}
	return statements
}

// allowedBy returns nil if a policy allows a request. Otherwise it returns refusal, or an error that says why the
// policy cannot be decided.
func allowedBy(policy []policyeval.Statement, request policyeval.Statement, refusal finding) error {
	switch result := evaluate(policy, request); result.Verdict {
	case policyeval.Missing:
		return refusal
	case policyeval.Undecided:
		return undecided{
			sentence(fmt.Sprintf("Whether EventBridge is allowed %s cannot be decided: %s", request.Actions(),
				result.Reason)),
			"Read that statement, and check that it lets " + eventsService + " through.",
		}
	default:
		return nil
	}
}

func (e *exam) checkQueuePolicy() (string, error) {
	queue, rules, err := e.rules()
	if err != nil {
		return "", err
	}
	policy := statementsOn(queue.Policy, queue.ARN)
	fix := e.queueFix("Allow sqs:SendMessage to the service " + eventsService + " in the queue's policy.")
	if len(policy) == 0 {
		return "",
			failf(fix, "The queue %s has no policy that lets EventBridge send to it, so %s.", queue.Name, undrained)
	}
	for _, ev := range e.events() {
		var refusals []error
		for _, rule := range rules {
			if sends, doubt := ev.isSentBy(rule); (sends || doubt != nil) && !rule.Disabled {
				refusals = append(refusals, allowedBy(policy, fromEventBridge("sqs:SendMessage", rule.ARN), finding{
					fmt.Sprintf("The policy of the queue %s does not let the rule %s send to it, so %s.",
						queue.Name, rule.Name, undrained), fix,
				}))
			}
		}
		if refusals != nil && !slices.Contains(refusals, nil) { // one rule for each event is enough
			return "", refusals[0]
		}
	}
	return "The policy of the queue " + queue.Name + " lets its rules send to it.", nil
}

// checkQueueKey checks the KMS key that encrypts the queue or, before the queue exists, the key in the config.
func (e *exam) checkQueueKey() (string, error) {
	queue, err := e.queue()
	var id string
	switch {
	case queue != nil:
		id = queue.Attributes["KmsMasterKeyId"]
	case err == nil:
		id, err = literal(e.config.Queue.KMSKeyARN, "queue.kmsKeyArn")
	}
	if id == "" {
		return "", orLeftOut(err)
	}
	key, err := fromAWS(e, "key", (*account.Client).Key, id)
	switch {
	case isNotFound(err):
		return "", failf("Correct queue.kmsKeyArn.", "The queue's KMS key %s does not exist, so %s.", id, undrained)
	case err != nil:
		return "", err
	case key.KeyManager == "AWS":
		return "", failf("Encrypt the queue with SQS's own key (SSE-SQS), or with a customer key.",
			"The queue's KMS key %s is managed by AWS, and does not let EventBridge use it, so no event arrives, "+
				"and %s.", id, undrained)
	case key.KeyState != "Enabled":
		return "",
			failf("Enable the key.", "The queue's KMS key %s is in the state %s, so %s.", id, key.KeyState, undrained)
	}
	for _, action := range []string{"kms:GenerateDataKey", "kms:Decrypt"} {
		err := allowedBy(statementsOn(key.Policy, key.ARN), fromEventBridge(action, ""), finding{
			fmt.Sprintf("The policy of the queue's KMS key %s does not allow %s to %s, so no event arrives, and %s.",
				id, action, eventsService, undrained),
			"Add the statement in docs/reference/permissions.md#customer-keys to the key's policy.",
		})
		if err != nil {
			return "", err
		}
	}
	return "EventBridge may use the queue's KMS key.", nil
}
