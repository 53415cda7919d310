package awsproxy

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/genhcl/genhcl/internal/testkit"
	"github.com/genhcl/genhcl/test/karpenter/internal/moto"
)

type queue struct {
	URL    string
	Policy string
	Key    string `json:"KmsMasterKeyId"`
}

// queue returns the queue with an ARN. It is empty if there is none.
func (p *Proxy) queue(arn string) (queue, error) {
	type attributesRequest struct {
		QueueURL       string `json:"QueueUrl"`
		AttributeNames []string
	}
	url := p.Moto.URL + "/" + moto.Account + "/" + arn[strings.LastIndex(arn, ":")+1:]
	reply, err := moto.JSON[struct{ Attributes queue }](p.Moto, "AmazonSQS.GetQueueAttributes",
		attributesRequest{url, []string{"All"}})
	if moto.HasStatus(err, http.StatusBadRequest) {
		return queue{}, nil
	}
	reply.Attributes.URL = url
	return reply.Attributes, err
}

type event struct {
	Version    string            `json:"version"`
	Source     string            `json:"source"`
	DetailType string            `json:"detail-type"`
	Account    string            `json:"account"`
	Region     string            `json:"region"`
	Time       time.Time         `json:"time"`
	Detail     map[string]string `json:"detail"`
}

// matches evaluates a rule's pattern. It knows only lists of exact values for the source and the detail type.
func (e event) matches(pattern string) (bool, error) {
	var lists map[string][]string
	if err := json.Unmarshal([]byte(pattern), &lists); err != nil {
		return false, fmt.Errorf("cannot evaluate the pattern %s: %w", pattern, err)
	}
	fields := map[string]string{"source": e.Source, "detail-type": e.DetailType}
	for name, values := range lists {
		if !slices.Contains(values, fields[name]) {
			return false, nil
		}
	}
	return true, nil
}

// Interrupt publishes EC2's warning that it will take a spot instance back. moto cannot deliver events, so this does
// what EventBridge does. The error says why no queue got the event.
func (p *Proxy) Interrupt(instanceID string) error {
	e := event{
		"0", "aws.ec2", "EC2 Spot Instance Interruption Warning", moto.Account, p.Moto.Region, time.Now(),
		map[string]string{"instance-id": instanceID, "instance-action": "terminate"},
	}
	rules, err := moto.JSON[struct {
		Rules []struct{ Name, ARN, State, EventPattern string }
	}](p.Moto, "AWSEvents.ListRules", struct{}{})
	if err != nil {
		return err
	}
	for _, rule := range rules.Rules {
		matches, err := e.matches(rule.EventPattern)
		if err != nil {
			return err
		}
		targets, err := moto.JSON[struct{ Targets []struct{ ARN string } }](p.Moto, "AWSEvents.ListTargetsByRule",
			map[string]string{"Rule": rule.Name})
		if err != nil {
			return err
		}
		if matches && rule.State == "ENABLED" && len(targets.Targets) > 0 {
			return p.deliver(e, rule.ARN, targets.Targets[0].ARN)
		}
	}
	return fmt.Errorf("no rule sends the event %s to a queue", e.DetailType)
}

// deliver sends an event to a queue, if the queue's policy admits the rule and its key admits EventBridge.
func (p *Proxy) deliver(e event, ruleARN, queueARN string) error {
	q, err := p.queue(queueARN)
	if err != nil {
		return err
	}
	requests := []testkit.Request{request("sqs:SendMessage", queueARN, keys{"aws:SourceArn": {ruleARN}})}
	if q.Key != "" {
		requests = append(requests, request("kms:GenerateDataKey", q.Key), request("kms:Decrypt", q.Key))
	}
	for _, r := range requests {
		own, err := p.resourcePolicy(r)
		if err != nil {
			return err
		}
		if !own.allows(r, principal{"Service", "events.amazonaws.com"}) {
			return fmt.Errorf("the policy of %s does not allow %s to the rule %s", r.Resource, r.Action, ruleARN)
		}
	}
	body, err := json.Marshal(e)
	if err != nil {
		return err
	}
	_, err = moto.JSON[struct{}](p.Moto, "AmazonSQS.SendMessage",
		map[string]string{"QueueUrl": q.URL, "MessageBody": string(body)})
	return err
}
