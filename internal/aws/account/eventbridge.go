package account

import (
	"context"
	"encoding/json"
)

// Rule is an EventBridge rule.
type Rule struct {
	Name, ARN string
	// Pattern is the event pattern, in JSON.
	Pattern  string
	Disabled bool
	// Sources lists the event sources in the rule's pattern. It is empty unless they are all plain strings.
	Sources []string
	// Targets is the number of the rule's targets.
	Targets int
}

// RulesWithTarget returns the rules of the default event bus that send events to the target.
func (c *Client) RulesWithTarget(ctx context.Context, targetARN string) ([]Rule, error) {
	listed, err := c.listInEventBridge(ctx, "ListRuleNamesByTarget", map[string]string{"TargetArn": targetARN})
	return describeEach(listed.RuleNames, err, func(name string) (Rule, error) { return c.rule(ctx, name) })
}

func (c *Client) rule(ctx context.Context, name string) (Rule, error) {
	var described struct{ ARN, EventPattern, State string }
	if err := c.callJSON(ctx, eventBridge, "DescribeRule", map[string]string{"Name": name}, &described); err != nil {
		return Rule{}, err
	}
	var pattern struct{ Source []string }
	if json.Unmarshal([]byte(described.EventPattern), &pattern) != nil {
		pattern.Source = nil
	}
	listed, err := c.listInEventBridge(ctx, "ListTargetsByRule", map[string]string{"Rule": name})
	return Rule{
		Name: name, ARN: described.ARN, Pattern: described.EventPattern, Disabled: described.State == "DISABLED",
		Sources: pattern.Source, Targets: len(listed.Targets),
	}, err
}

// listing is the response of an EventBridge action that lists rules or targets.
type listing struct {
	RuleNames []string
	Targets   []struct{}
	NextToken string
}

// listInEventBridge calls an action that lists rules or targets, and returns the items of every page.
func (c *Client) listInEventBridge(ctx context.Context, action string, input map[string]string) (listing, error) {
	var all listing
	for {
		var page listing
		err := c.callJSON(ctx, eventBridge, action, input, &page)
		all.RuleNames = append(all.RuleNames, page.RuleNames...)
		all.Targets = append(all.Targets, page.Targets...)
		if err != nil || page.NextToken == "" {
			return all, err
		}
		input["NextToken"] = page.NextToken
	}
}
