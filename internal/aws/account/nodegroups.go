package account

import (
	"cmp"
	"context"
	"fmt"
	"net/url"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/eks"
	"github.com/aws/aws-sdk-go-v2/service/eks/types"
)

// NodeGroup is a managed node group.
type NodeGroup struct {
	Compute
	Labels, Tags map[string]string
	// Settings has every other field of the group, such as amiType and scalingConfig.
	Settings *Field
}

// NodeGroups describes a cluster's managed node groups.
func (c *Client) NodeGroups(ctx context.Context, cluster string) ([]NodeGroup, error) {
	pages := eks.NewListNodegroupsPaginator(c.eks, &eks.ListNodegroupsInput{ClusterName: &cluster})
	names, err := listAll(ctx, pages, func(page *eks.ListNodegroupsOutput) []string { return page.Nodegroups })
	return describeEach(names, err, func(name string) (NodeGroup, error) {
		output, err := c.eks.DescribeNodegroup(ctx,
			&eks.DescribeNodegroupInput{ClusterName: &cluster, NodegroupName: &name})
		return NewNodeGroup(name, orZero(orZero(output).Nodegroup)), err
	})
}

// NewNodeGroup converts EKS's description of a node group.
func NewNodeGroup(name string, g types.Nodegroup) NodeGroup {
	group := NodeGroup{Compute: Compute{name, aws.ToString(g.NodeRole), g.Subnets}, Labels: g.Labels, Tags: g.Tags}
	g.NodeRole, g.Subnets, g.Labels, g.Tags = nil, nil, nil, nil
	// These identify the group or report on it, and are not settings.
	g.ClusterName, g.NodegroupName, g.NodegroupArn, g.CreatedAt, g.ModifiedAt = nil, nil, nil, nil, nil
	g.Health, g.Resources = nil, nil
	group.Settings = fieldsOf(g)
	return group
}

// LaunchTemplate returns the data of the launch template that a node group names, in the version that the group uses.
// It returns nil for a group without a template of the user's.
func (c *Client) LaunchTemplate(ctx context.Context, group NodeGroup) (*Field, error) {
	template := group.Settings.At("launchTemplate")
	key, name, version := "LaunchTemplateId", template.Get("id"), cmp.Or(template.Get("version"), "$Default")
	if name == "" {
		key, name = "LaunchTemplateName", template.Get("name")
	}
	if name == "" {
		return nil, nil
	}
	var found struct {
		Data *Field `xml:"launchTemplateVersionSet>item>launchTemplateData"`
	}
	err := c.callQuery(ctx, ec2, "DescribeLaunchTemplateVersions",
		url.Values{key: {name}, "LaunchTemplateVersion.1": {version}}, &found)
	if err != nil {
		return nil, explain(err)
	} else if found.Data == nil {
		return nil, fmt.Errorf("EC2 has no version %s of the launch template %s", version, name)
	}
	return found.Data, nil
}

// ImageFields returns EC2's whole description of an AMI.
func (c *Client) ImageFields(ctx context.Context, id string) (*Field, error) {
	var found struct {
		Image *Field `xml:"imagesSet>item"`
	}
	if err := c.callQuery(ctx, ec2, "DescribeImages", url.Values{"ImageId.1": {id}}, &found); err != nil {
		return nil, explain(err)
	} else if found.Image == nil {
		return nil, fmt.Errorf("EC2 has no AMI %s", id)
	}
	return found.Image, nil
}
