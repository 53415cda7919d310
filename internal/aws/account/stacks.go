package account

import (
	"context"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/cloudformation"
	"github.com/aws/aws-sdk-go-v2/service/cloudformation/types"
)

// StackResource is something that a CloudFormation stack owns.
type StackResource struct{ Stack, LogicalID, PhysicalID, Type string }

// StackWith returns the resources of the stack that owns a thing, or none if no stack of the region does.
func (a *Account) StackWith(ctx context.Context, physicalID string) ([]StackResource, error) {
	found, err := a.stacks.DescribeStackResources(ctx, &cloudformation.DescribeStackResourcesInput{PhysicalResourceId: &physicalID})
	if isAbsent(err) || (err == nil && len(found.StackResources) == 0) {
		return nil, nil
	} else if err != nil {
		return nil, explain(err)
	}
	// That answer ends at 100 resources, and has no next page.
	stack := found.StackResources[0].StackName
	listed, err := all(ctx, cloudformation.NewListStackResourcesPaginator(a.stacks, &cloudformation.ListStackResourcesInput{StackName: stack}),
		func(page *cloudformation.ListStackResourcesOutput) []types.StackResourceSummary {
			return page.StackResourceSummaries
		})
	return each(listed, err, func(r types.StackResourceSummary) (StackResource, error) {
		return StackResource{aws.ToString(stack), aws.ToString(r.LogicalResourceId), aws.ToString(r.PhysicalResourceId), aws.ToString(r.ResourceType)}, nil
	})
}
