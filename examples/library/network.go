package main

import (
	"fmt"

	"github.com/genhcl/genhcl/tf"
)

// site is one region. name is the alias of the region's provider, and the prefix of its resources' labels.
type site struct{ name, region string }

func (s site) meta(label string) tf.Meta {
	return tf.Meta{Label: s.name + "_" + label, Provider: "aws." + s.name}
}

// To define your own resource type, write a struct that embeds tf.Meta and has a tag on each field.

type vpc struct {
	tf.Meta
	CIDR      string `tf:"cidr_block"`
	Hostnames bool   `tf:"enable_dns_hostnames"`
}

func (*vpc) TerraformType() string { return "aws_vpc" }

type subnet struct {
	tf.Meta
	VPC  tf.String `tf:"vpc_id"`
	CIDR string    `tf:"cidr_block"`
	Zone string    `tf:"availability_zone"`
}

func (*subnet) TerraformType() string { return "aws_subnet" }

// addNetwork adds a VPC with two private subnets, and returns the subnets' IDs.
// Real nodes also need a route to the internet, such as a NAT gateway.
func addNetwork(stack *tf.Stack, at site) tf.List {
	network := &vpc{Meta: at.meta("network"), CIDR: "10.0.0.0/16", Hostnames: true}
	stack.Add(network)
	var ids []tf.String
	for i, zone := range []string{"a", "b"} {
		private := &subnet{
			Meta: at.meta(zone),
			VPC:  tf.Ref(network, "id"),
			CIDR: fmt.Sprintf("10.0.%d.0/18", 64*i),
			Zone: at.region + zone,
		}
		stack.Add(private)
		ids = append(ids, tf.Ref(private, "id"))
	}
	return tf.ListOf(ids...)
}
