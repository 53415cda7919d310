package account

import (
	"context"
	"net/url"
)

// Instance is an EC2 instance.
type Instance struct {
	Groups  []SecurityGroup `xml:"groupSet>item"`
	TagKeys []string        `xml:"tagSet>item>key"`
}

// SecurityGroup is a security group that is attached to an [Instance].
type SecurityGroup struct {
	ID   string `xml:"groupId"`
	Name string `xml:"groupName"`
}

// Instances returns a cluster's pending and running instances, whether a node group or Karpenter launched them.
func (c *Client) Instances(ctx context.Context, cluster string) ([]Instance, error) {
	var found struct {
		Instances []Instance `xml:"reservationSet>item>instancesSet>item"`
	}
	err := c.callQuery(ctx, ec2, "DescribeInstances", url.Values{
		"MaxResults":       {"500"},
		"Filter.1.Name":    {"tag:kubernetes.io/cluster/" + cluster},
		"Filter.1.Value.1": {"owned"}, "Filter.1.Value.2": {"shared"},
		"Filter.2.Name":    {"instance-state-name"},
		"Filter.2.Value.1": {"pending"}, "Filter.2.Value.2": {"running"},
	}, &found)
	if err != nil {
		return nil, explain(err)
	}
	return found.Instances, nil
}
