package alibaba

import (
	"fmt"

	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/internal/karpenter/nodes"
	"github.com/genhcl/genhcl/internal/terraform/kinds"
	"github.com/genhcl/genhcl/tf"
)

// NewModule is [New] for [Parts.Module]. What config leaves out of the cluster's
// identifiers becomes a variable.
//
// own declares the variables that the config's expressions refer to. One that is named
// like the module's own is that input, and then cannot be left null.
func NewModule(config Config, own ...tf.Variable) (*Parts, error) {
	module := kinds.ModuleConfig{
		Inputs: config.inputs(), Own: own, Provider: providerName, Alias: config.Provider.Alias, Install: config.Install,
	}
	return kinds.NewModule(module, func(variables []tf.Variable) (*Parts, error) { return build(config, variables) })
}

// Module returns a reusable module: the variables of [NewModule], the parts and the outputs,
// and no provider. [tf.Stack.ModuleHCL] gives its files.
func (p *Parts) Module() *tf.Stack { return p.outline().Module() }

const moduleAbout = "# Karpenter %s on ACK\n\n" +
	"The RAM resources that Karpenter %[1]s needs for one cluster. The alicloud provider\n" +
	"that the module gets must be for the cluster's account."

// inputs lists the variables, whose names are a promise to the module's callers.
func (c *Config) inputs() []kinds.Input {
	cluster, usesRole, shape := &c.Cluster, c.Controller.AccessKey == nil, check.ShapeOf
	var lacksSwitches, lacksGroups bool
	for _, class := range nodes.NewSet(c.NodePools, c.NodeClasses).Classes {
		lacksSwitches, lacksGroups = lacksSwitches || class.VSwitchSelectorTerms == nil, lacksGroups || class.SecurityGroupSelectorTerms == nil
	}
	reserved := check.Shape{Pattern: reservedTagStart}
	return []kinds.Input{
		kinds.Text(&cluster.ID, "cluster_id", "The cluster's ID in ACK.", shape("ackid"), "must be the cluster's ID, which is c and hex digits"),
		kinds.Text(&cluster.Region, "region", "The cluster's region.", shape("alibabaregion"), "must be an Alibaba Cloud region such as cn-hangzhou"),
		kinds.Text(&cluster.OIDCProviderARN, "oidc_provider_arn", "The ram_oidc_provider_arn of the cluster's rrsa_metadata.", shape("rrsaproviderarn"),
			"must be of the form acs:ram::ACCOUNT:oidc-provider/NAME").If(usesRole),
		kinds.Text(&cluster.OIDCIssuer, "oidc_issuer", "The rrsa_oidc_issuer_url of the cluster's rrsa_metadata.", shape("issuerurl"),
			"must be one URL that starts with https://").If(usesRole),
		kinds.Text(&cluster.Endpoint, "cluster_endpoint", "The API server's URL inside the VPC.", shape("apiserver"),
			"must be a URL such as https://ADDRESS:6443").If(c.Install != nil),
		kinds.List(&c.Nodes.SubnetIDs, "subnet_ids", "The vSwitches in which nodes launch.", shape("vswitchids"),
			"must be one or more IDs that start with vsw-").If(lacksSwitches),
		kinds.List(&c.Nodes.SecurityGroupIDs, "security_group_ids", "The nodes' security group. Karpenter attaches only the first.", shape("securitygroupids"),
			"must be one or more IDs that start with sg-").If(lacksGroups),
		kinds.Text(&c.Name, "name", "The base of derived names.", shape("ramname"), "must be 1 to 64 letters, digits and -").Optional("it is the cluster's ID"),
		kinds.Tags(&c.Tags, maxTags, maxTagLength, maxTagLength, "!"+kinds.Fits("key", reserved)+" && !"+kinds.Fits("value", reserved),
			fmt.Sprintf("must be at most %d, with keys and values of up to %d characters that start with none of aliyun, acs:, http:// and https://",
				maxTags, maxTagLength)),
	}
}
