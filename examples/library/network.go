package main

import (
	"fmt"

	"github.com/genhcl/genhcl/tf"
)

// site is a region, and the alias of the provider for it.
type site struct{ name, region string }

func (s site) meta(label string) tf.Meta {
	return tf.Meta{Label: s.name + "_" + label, Provider: "aws." + s.name}
}

// A resource of your own is a struct with tags.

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

// addNetwork returns the IDs of two private subnets. Real nodes need a route out too.
func addNetwork(stack *tf.Stack, at site) tf.List {
	network := &vpc{Meta: at.meta("network"), CIDR: "10.0.0.0/16", Hostnames: true}
	stack.Add(network)
	var ids []tf.String
	for i, zone := range []string{"a", "b"} {
		private := &subnet{Meta: at.meta(zone), VPC: tf.Ref(network, "id"), CIDR: fmt.Sprintf("10.0.%d.0/18", 64*i), Zone: at.region + zone}
		stack.Add(private)
		ids = append(ids, tf.Ref(private, "id"))
	}
	return tf.ListOf(ids...)
}
