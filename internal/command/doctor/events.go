package doctor

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/genhcl/genhcl/internal/aws/account"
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
// compares those in another way than with a list of exact values, or lets only some of the events through.
func (ev event) isSentBy(rule account.Rule) (bool, error) {
	var pattern struct {
		Source            []string `json:"source"`
		DetailType        []string `json:"detail-type"`
		Detail, Resources json.RawMessage
		Or                json.RawMessage `json:"$or"`
	}
	admits := func(values []string, value string) bool { return values == nil || slices.Contains(values, value) }
	switch err := json.Unmarshal([]byte(rule.Pattern), &pattern); {
	case rule.Pattern == "": // the rule has a schedule
		return false, nil
	case err != nil:
	case !admits(pattern.Source, ev.source) || !admits(pattern.DetailType, ev.detailType):
		return false, nil
	// Karpenter reads only a few of AWS Health's events, so users rightly filter those by their detail.
	case pattern.Or == nil && pattern.Resources == nil && (pattern.Detail == nil || ev.source == "aws.health"):
		return true, nil
	}
	return false, undecided{
		fmt.Sprintf("The rule %s has a pattern that genhcl cannot evaluate, and no other sends the event %q.",
			rule.Name, ev.detailType),
		"Test the pattern with aws events test-event-pattern, and give --skip event-rules.",
	}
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
