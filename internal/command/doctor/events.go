package doctor

import (
	"encoding/json"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/genhcl/genhcl/internal/aws/account"
	"github.com/genhcl/genhcl/internal/aws/facts"
	"github.com/genhcl/genhcl/internal/aws/policyeval"
	"github.com/genhcl/genhcl/internal/karpenter/releases"
)

// This file checks the way of an interruption notice: from an EventBridge rule into the queue.

const (
	undrained     = "nodes are interrupted without being drained"
	eventsService = "events.amazonaws.com"
)

// queueName returns errLeftOut if the config has no queue.
func (e *exam) queueName() (string, error) {
	switch interruption := e.parts.Interruption; {
	case interruption == nil:
		return "", errLeftOut
	case interruption.Queue == nil:
		return literal(interruption.Name, "the queue's name")
	default:
		return literal(interruption.Queue.Name, "the queue's name")
	}
}

// queue returns the interruption queue, or nil if it does not exist.
func (e *exam) queue() (*account.Queue, error) {
	name, err := e.queueName()
	if err != nil {
		return nil, err
	}
	return fromAWS(e, "queue", (*account.Client).QueueAttributes, name)
}

// queueFix returns how to repair the queue: with an apply if Terraform creates it, and otherwise by hand.
func (e *exam) queueFix(byHand string) string {
	if e.parts.Interruption.Queue != nil {
		return applyAgain
	}
	return byHand
}

func (e *exam) checkQueue() (string, error) {
	queue, err := e.queue()
	name, _ := e.queueName()
	switch {
	case queue != nil || err != nil:
		return "The queue " + name + " exists.", err
	case e.parts.Interruption.Queue == nil:
		return "", failf("Correct queue.arn.", "The queue %s does not exist, so %s.", name, undrained)
	}
	return e.missing("the queue "+name, undrained)
}

// rules returns the queue, and the rules that have it as a target.
func (e *exam) rules() (*account.Queue, []account.Rule, error) {
	queue, err := e.queue()
	if queue == nil {
		return nil, nil, orLeftOut(err)
	}
	rules, err := fromAWS(e, "rules", (*account.Client).RulesWithTarget, queue.ARN)
	return queue, rules, err
}

// event is a kind of event that Karpenter reads.
type event struct{ source, detailType string }

func (e *exam) events() (events []event) {
	for _, row := range releases.Events {
		if e.parts.Scope.Release.In(row.Releases) {
			events = append(events, event{row.Source, row.DetailType})
		}
	}
	return events
}

// isSentBy reports whether a rule's pattern matches the event's source and type. The error is set if the pattern
// compares those in another way than with a list of exact values.
func (ev event) isSentBy(rule account.Rule) (bool, error) {
	var pattern struct {
		Source     []string `json:"source"`
		DetailType []string `json:"detail-type"`
	}
	if json.Unmarshal([]byte(rule.Pattern), &pattern) != nil {
		return false, undecided{
			fmt.Sprintf("The rule %s has a pattern that genhcl cannot evaluate, and no other sends the event %q.",
				rule.Name, ev.detailType),
			"Test the pattern with aws events test-event-pattern.",
		}
	}
	admits := func(values []string, value string) bool { return values == nil || slices.Contains(values, value) }
	return admits(pattern.Source, ev.source) && admits(pattern.DetailType, ev.detailType), nil
}

func (e *exam) checkEventRules() (string, error) {
	queue, rules, err := e.rules()
	if err != nil {
		return "", err
	}
	var unsent []string
	var open error
	for _, ev := range e.events() {
		var doubt error
		sent, why := false, "no rule with the queue as its target"
		for _, rule := range rules {
			matches, err := ev.isSentBy(rule)
			switch {
			case matches && rule.Disabled:
				why = "the rule " + rule.Name + " is disabled"
			case matches:
				sent = true
			case err != nil && !rule.Disabled:
				doubt = err
			}
		}
		if !sent && doubt != nil {
			open = doubt
		} else if !sent {
			unsent = append(unsent, fmt.Sprintf("%s (%s)", ev.detailType, why))
		}
	}
	if unsent != nil {
		return "", failf(e.queueFix("Add or enable an EventBridge rule for each event, with the queue as its target."),
			"EventBridge does not send these events to the queue %s: %s.", queue.Name, strings.Join(unsent, "; "))
	}
	return "EventBridge sends each of Karpenter's events to the queue " + queue.Name + ".", open
}

// fromEventBridge returns the request that EventBridge makes for a rule, which may be "" if it is not known.
func fromEventBridge(action, ruleARN string) policyeval.Statement {
	request := policyeval.Statement{
		Effect: policyeval.Allow, Principal: policyeval.Principals{"Service": {eventsService}},
		Action:    policyeval.Strings{action},
		Condition: policyeval.Conditions{"Bool": {"aws:SecureTransport": {"true"}, "aws:PrincipalIsAWSService": {"true"}}},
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
		if (s.Resource == nil || slices.ContainsFunc(s.Resource, covers)) && !slices.ContainsFunc(s.NotResource, covers) {
			s.Resource, s.NotResource = nil, nil
			statements = append(statements, s)
		}
	}
	return statements
}

// allowedBy returns nil if a policy allows a request. Otherwise it returns refusal, or an error that says why the policy
// cannot be decided.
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
		return "", failf(fix, "The queue %s has no policy that lets EventBridge send to it, so %s.", queue.Name, undrained)
	}
	for _, ev := range e.events() {
		var refusals []error
		for _, rule := range rules {
			if sends, _ := ev.isSentBy(rule); sends && !rule.Disabled {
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
	case key.KeyState != "Enabled":
		return "", failf("Enable the key.", "The queue's KMS key %s is in the state %s, so %s.", id, key.KeyState, undrained)
	}
	for _, action := range []string{"kms:GenerateDataKey", "kms:Decrypt"} {
		err := allowedBy(statementsOn(key.Policy, key.ARN), fromEventBridge(action, ""), finding{
			fmt.Sprintf("The policy of the queue's KMS key %s does not allow %s to %s, so no event arrives, and %s.",
				id, action, eventsService, undrained),
			"Add the statement in docs/permissions.md#customer-keys to the key's policy.",
		})
		if err != nil {
			return "", err
		}
	}
	return "EventBridge may use the queue's KMS key.", nil
}
