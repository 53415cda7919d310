package account

import (
	"context"
	"encoding/xml"
	"fmt"
	"net/http"
	"net/url"
)

// Instance is an EC2 instance.
type Instance struct {
	Groups  []SecurityGroup `xml:"groupSet>item"`
	TagKeys []string        `xml:"tagSet>item>key"`
}

// SecurityGroup is a group of an [Instance].
type SecurityGroup struct {
	ID   string `xml:"groupId"`
	Name string `xml:"groupName"`
}

// Instances describes a cluster's pending and running instances: managed, self-managed and Karpenter's.
func (a *Account) Instances(ctx context.Context, cluster string) ([]Instance, error) {
	form := url.Values{
		"Action": {"DescribeInstances"}, "Version": {"2016-11-15"}, "MaxResults": {"500"},
		"Filter.1.Name": {"tag:kubernetes.io/cluster/" + cluster}, "Filter.1.Value.1": {"owned"}, "Filter.1.Value.2": {"shared"},
		"Filter.2.Name": {"instance-state-name"}, "Filter.2.Value.1": {"pending"}, "Filter.2.Value.2": {"running"},
	}
	return byToken(func(token *string) ([]Instance, *string, error) {
		if token != nil {
			form.Set("NextToken", *token)
		}
		answer, err := a.send(ctx, signedCall{
			service: "ec2", action: "DescribeInstances", body: form.Encode(),
			header: http.Header{"Content-Type": {"application/x-www-form-urlencoded"}},
		})
		if err != nil {
			return nil, nil, explain(err)
		}
		var page struct {
			XMLName   xml.Name   `xml:"DescribeInstancesResponse"`
			Instances []Instance `xml:"reservationSet>item>instancesSet>item"`
			Next      *string    `xml:"nextToken"`
		}
		if err := xml.Unmarshal(answer, &page); err != nil {
			return nil, nil, fmt.Errorf("ec2:DescribeInstances: %w", err)
		}
		return page.Instances, page.Next, nil
	})
}
