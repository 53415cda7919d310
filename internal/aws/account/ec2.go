package account

import (
	"context"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"time"
)

// Filters are the filters of an EC2 call that lists resources. A resource matches if, for each filter, it has one of
// the filter's values.
type Filters []Filter

// Filter is one of [Filters]. Its name is EC2's, such as image-id or tag:Name.
type Filter struct {
	Name   string
	Values []string
}

// describe calls an EC2 action that lists resources, and decodes every page into output. form has any other parameters.
func (c *Client) describe(ctx context.Context, action string, filters Filters, form url.Values, output any) error {
	all := url.Values{}
	maps.Copy(all, form)
	for i, filter := range filters {
		prefix := fmt.Sprint("Filter.", i+1)
		all.Set(prefix+".Name", filter.Name)
		for j, value := range filter.Values {
			all.Set(fmt.Sprint(prefix, ".Value.", j+1), value)
		}
	}
	return explain(c.callQuery(ctx, ec2, action, all, output))
}

// Instance is an EC2 instance.
type Instance struct {
	ID       string          `xml:"instanceId"`
	Launched time.Time       `xml:"launchTime"`
	Groups   []SecurityGroup `xml:"groupSet>item"`
	TagKeys  []string        `xml:"tagSet>item>key"`
}

// HasAnyTag reports whether the instance has a tag with one of the keys.
func (i Instance) HasAnyTag(keys []string) bool {
	return slices.ContainsFunc(keys, func(key string) bool { return slices.Contains(i.TagKeys, key) })
}

// Instances returns a cluster's pending and running instances, whether a node group or Karpenter launched them.
func (c *Client) Instances(ctx context.Context, cluster string) ([]Instance, error) {
	var found struct {
		Instances []Instance `xml:"reservationSet>item>instancesSet>item"`
	}
	err := c.describe(ctx, "DescribeInstances", Filters{
		{"tag:kubernetes.io/cluster/" + cluster, []string{"owned", "shared"}},
		{"instance-state-name", []string{"pending", "running"}},
	}, url.Values{"MaxResults": {"500"}}, &found)
	if err != nil {
		return nil, err
	}
	return found.Instances, nil
}

// Image is an AMI.
type Image struct {
	ID   string `xml:"imageId"`
	Name string `xml:"name"`
	// Architecture is x86_64 or arm64.
	Architecture string `xml:"architecture"`
	// Created and Deprecated are times in RFC 3339. Deprecated may be empty, or in the future.
	Created    string `xml:"creationDate"`
	Deprecated string `xml:"deprecationTime"`
}

// Images returns the AMIs that match the filters, deprecated ones too. If owners are given, such as self or an
// account's ID, an AMI must belong to one of them.
func (c *Client) Images(ctx context.Context, filters Filters, owners ...string) ([]Image, error) {
	form := url.Values{"IncludeDeprecated": {"true"}}
	for i, owner := range owners {
		form.Set(fmt.Sprint("Owner.", i+1), owner)
	}
	var found struct {
		Images []Image `xml:"imagesSet>item"`
	}
	err := c.describe(ctx, "DescribeImages", filters, form, &found)
	return found.Images, err
}
