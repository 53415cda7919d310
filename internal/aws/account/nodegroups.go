package account

import (
	"context"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/eks"
)

// NodeGroups describes a cluster's managed node groups.
func (c *Client) NodeGroups(ctx context.Context, cluster string) ([]Compute, error) {
	pages := eks.NewListNodegroupsPaginator(c.eks, &eks.ListNodegroupsInput{ClusterName: &cluster})
	names, err := listAll(ctx, pages, func(page *eks.ListNodegroupsOutput) []string { return page.Nodegroups })
	return describeEach(names, err, func(name string) (Compute, error) {
		output, err := c.eks.DescribeNodegroup(ctx,
			&eks.DescribeNodegroupInput{ClusterName: &cluster, NodegroupName: &name})
		group := orZero(orZero(output).Nodegroup)
		return Compute{name, aws.ToString(group.NodeRole), group.Subnets}, err
	})
}
