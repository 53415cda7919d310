package account

import (
	"context"
	"net/url"
)

// Stack is a CloudFormation stack.
type Stack struct {
	Name      string          `xml:"DescribeStackResourcesResult>StackResources>member>StackName"`
	Resources []StackResource `xml:"ListStackResourcesResult>StackResourceSummaries>member"`
}

// StackResource is a resource that a [Stack] owns.
type StackResource struct {
	LogicalID  string `xml:"LogicalResourceId"`
	PhysicalID string `xml:"PhysicalResourceId"`
	Type       string `xml:"ResourceType"`
}

// StackOf returns the stack that owns the resource with this physical ID, with all the stack's resources. It returns
// an empty Stack if no stack in the region owns the resource.
func (c *Client) StackOf(ctx context.Context, physicalID string) (stack Stack, err error) {
	form := url.Values{"PhysicalResourceId": {physicalID}}
	err = c.callQuery(ctx, cloudFormation, "DescribeStackResources", form, &stack)
	if isNotFound(err) {
		return Stack{}, nil
	}
	// DescribeStackResources returns at most 100 resources and has no next page, so the list needs a second call.
	if err == nil && stack.Name != "" {
		err = c.callQuery(ctx, cloudFormation, "ListStackResources", url.Values{"StackName": {stack.Name}}, &stack)
	}
	return stack, explain(err)
}
