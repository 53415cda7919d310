package account

import (
	"context"
	"encoding/json"
)

// Rule is an EventBridge rule.
type Rule struct {
	Name string
	// Sources lists the event sources in the rule's pattern. It is empty unless they are all plain strings.
	Sources []string
	// Targets is the number of the rule's targets.
	Targets int
}

// rulesWithTarget returns the rules of the default event bus that send events to the target.
func (c *Client) rulesWithTarget(ctx context.Context, targetARN string) ([]Rule, error) {
	names, err := listByToken(func(token string) ([]string, string, error) {
		var page struct {
			RuleNames []string
			NextToken string
		}
		input := map[string]string{"TargetArn": targetARN, "NextToken": token}
		err := c.callJSON(ctx, eventBridge, "ListRuleNamesByTarget", input, &page)
		return page.RuleNames, page.NextToken, err
	})
	return describeEach(names, err, func(name string) (Rule, error) { return c.rule(ctx, name) })
}

func (c *Client) rule(ctx context.Context, name string) (Rule, error) {
	var described struct{ EventPattern string }
	if err := c.callJSON(ctx, eventBridge, "DescribeRule", map[string]string{"Name": name}, &described); err != nil {
		return Rule{}, err
	}
	var pattern struct{ Source []string }
	if json.Unmarshal([]byte(described.EventPattern), &pattern) != nil {
		pattern.Source = nil
	}
	targets, err := listByToken(func(token string) ([]struct{}, string, error) {
		var page struct {
			Targets   []struct{}
			NextToken string
		}
		input := map[string]string{"Rule": name, "NextToken": token}
		err := c.callJSON(ctx, eventBridge, "ListTargetsByRule", input, &page)
		return page.Targets, page.NextToken, err
	})
	return Rule{name, pattern.Source, len(targets)}, err
}
