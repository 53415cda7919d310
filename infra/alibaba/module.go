package alibaba

import (
	"cmp"
	"fmt"

	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/internal/karpenter/nodes"
	"github.com/genhcl/genhcl/internal/terraform/kinds"
	"github.com/genhcl/genhcl/internal/terraform/naming"
	"github.com/genhcl/genhcl/tf"
)

// NewModule is like [New], but builds the parts for [Parts.Module]. Each identifier of the cluster that config leaves
// out becomes a variable of the module.
//
// The argument own declares your variables, which the config's expressions refer to. If your variable has the same name
// as a variable that genhcl defines, the module gets a single variable, which cannot be null.
func NewModule(config Config, own ...tf.Variable) (*Parts, error) {
	module := kinds.ModuleConfig{
		Inputs: config.inputs(), Own: own, Provider: providerName, Alias: config.Provider.Alias,
		Install: config.Install,
	}
	return kinds.NewModule(module, func(v kinds.Variables) (*Parts, error) { return build(config, v) })
}

// Module returns a reusable module: the variables from [NewModule], the resources and the outputs, without a provider
// configuration. [tf.Stack.ModuleHCL] returns its files.
func (p *Parts) Module() *tf.Stack {
	outline := p.outline()
	outline.Readme.Cloud = moduleProvider
	return outline.Module()
}

// moduleProvider is the README's example.
const moduleProvider = `terraform {
  required_providers {
    alicloud = { source = "aliyun/alicloud" }
  }
}

provider "alicloud" {
  region = "cn-hangzhou"
}`

const moduleAbout = "# Karpenter %s on ACK\n\nThe RAM resources that Karpenter %[1]s needs for one cluster. The " +
	"alicloud provider\nthat the module gets must be for the cluster's account."

// moduleNeeds lists what a module's caller must have before the first apply.
func (c Config) moduleNeeds() []string {
	if key := c.Controller.AccessKey; key != nil {
		return []string{"The Secret `" + cmp.Or(c.Karpenter.Namespace, naming.DefaultNamespace) + "/" + key.SecretName +
			"`, with the controller's access key."}
	}
	return []string{"A cluster with RRSA turned on."}
}

// inputs lists the module's variables. Never rename a variable, because callers of the module set it by name.
func (c *Config) inputs() []kinds.Input {
	cluster, usesRole, shape := &c.Cluster, c.Controller.AccessKey == nil, check.ShapeOf
	var lacksSwitches, lacksGroups bool
	for _, class := range nodes.NewSet(c.NodePools, c.NodeClasses).Classes {
		lacksSwitches = lacksSwitches || class.VSwitchSelectorTerms == nil
		lacksGroups = lacksGroups || class.SecurityGroupSelectorTerms == nil
	}
	reserved := check.Shape{Pattern: reservedTagStart}
	return []kinds.Input{
		kinds.Text(&cluster.ID, "cluster_id", "The cluster's ID in ACK.", shape("ackid"),
			"must be the cluster's ID, which is c and hex digits"),
		kinds.Text(&cluster.Region, "region", "The cluster's region.", shape("alibabaregion"),
			"must be an Alibaba Cloud region such as cn-hangzhou"),
		kinds.Text(&cluster.OIDCProviderARN, "oidc_provider_arn",
			"The ram_oidc_provider_arn of the cluster's rrsa_metadata.", shape("rrsaproviderarn"),
			"must be of the form acs:ram::ACCOUNT:oidc-provider/NAME").If(usesRole),
		kinds.Text(&cluster.OIDCIssuer, "oidc_issuer", "The rrsa_oidc_issuer_url of the cluster's rrsa_metadata.",
			shape("issuerurl"), "must be one URL that starts with https://").If(usesRole),
		kinds.Text(&cluster.Endpoint, "cluster_endpoint", "The API server's URL inside the VPC.", shape("apiserver"),
			"must be a URL such as https://ADDRESS:6443").If(c.Install != nil),
		kinds.List(&c.Nodes.SubnetIDs, "subnet_ids", "The vSwitches in which nodes launch.", shape("vswitchids"),
			"must be one or more IDs that start with vsw-").If(lacksSwitches),
		kinds.List(&c.Nodes.SecurityGroupIDs, "security_group_ids",
			"The nodes' security group. Karpenter attaches only the first.", shape("securitygroupids"),
			"must be one or more IDs that start with sg-").If(lacksGroups),
		kinds.Text(&c.Name, "name", "The base of derived names.", shape("ramname"),
			"must be 1 to 64 letters, digits and -").Optional("it is the cluster's ID"),
		kinds.Tags(&c.Tags, maxTags, maxTagLength, maxTagLength,
			"!"+kinds.ShapeCondition("key", reserved)+" && !"+kinds.ShapeCondition("value", reserved),
			fmt.Sprintf("must be at most %d, with keys and values of up to %d characters that start with none of "+
				"aliyun, acs:, http:// and https://",
				maxTags, maxTagLength)),
	}
}
