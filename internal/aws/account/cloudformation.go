package account

import (
	"context"
	"net/url"
)

// StackResource is a resource that a CloudFormation stack owns.
type StackResource struct {
	Stack      string `xml:"-"`
	LogicalID  string `xml:"LogicalResourceId"`
	PhysicalID string `xml:"PhysicalResourceId"`
	Type       string `xml:"ResourceType"`
}

// StackResources finds the stack that owns the resource with this physical ID, and returns all resources of the stack.
// It returns nil if no stack in the region owns the resource.
func (c *Client) StackResources(ctx context.Context, physicalID string) ([]StackResource, error) {
	var owner struct {
		Stack string `xml:"DescribeStackResourcesResult>StackResources>member>StackName"`
	}
	form := url.Values{"PhysicalResourceId": {physicalID}}
	err := c.callQuery(ctx, cloudFormation, "DescribeStackResources", form, &owner)
	if isNotFound(err) {
		return nil, nil
	} else if err != nil || owner.Stack == "" {
		return nil, explain(err)
	}
	// DescribeStackResources returns at most 100 resources and has no next page, so the list needs a second call.
	return listByToken(func(token string) ([]StackResource, string, error) {
		var page struct {
			Resources []StackResource `xml:"ListStackResourcesResult>StackResourceSummaries>member"`
			NextToken string          `xml:"ListStackResourcesResult>NextToken"`
		}
		form := url.Values{"StackName": {owner.Stack}, "NextToken": {token}}
		err := c.callQuery(ctx, cloudFormation, "ListStackResources", form, &page)
		for i := range page.Resources {
			page.Resources[i].Stack = owner.Stack
		}
		return page.Resources, page.NextToken, err
	})
}
