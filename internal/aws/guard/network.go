package guard

import (
	"github.com/genhcl/genhcl/infra/eks"
	awsscope "github.com/genhcl/genhcl/internal/aws/scope"
	"github.com/genhcl/genhcl/tf"
)

// search is a data source, such as aws_subnets, that lists the IDs of the resources that match some EC2 filters.
type search struct {
	tf.Meta
	Filters []filter `tf:"filter,block"`

	kind string
}

type filter struct {
	Name   tf.String `tf:"name"`
	Values tf.List   `tf:"values"`
}

func (s *search) TerraformType() string { return "data." + s.kind }

func (s *search) count() tf.String { return tf.Call("length", tf.Ref(s, "ids")) }

// newSearch returns a search that waits for the resources in install.dependsOn, which may create the subnets and the
// node groups.
func newSearch(scope *eks.Scope, kind, purpose string, dependsOn []string, filters ...filter) *search {
	s := &search{Meta: scope.Meta(purpose), Filters: filters, kind: kind}
	s.DependsOnAddresses = dependsOn
	return s
}

// clusterName returns the cluster's name from the cluster's data source. The name is unknown until the cluster exists,
// so Terraform delays a search that uses it until apply.
func clusterName(scope *eks.Scope) tf.String { return tf.Ref(scope.Lookup(), "id") }

func (s *search) found() tf.String { return tf.NotEqual(s.count(), tf.Number(0)) }

// Subnets returns a data source that finds the subnets on which the given tag is set to the cluster's name, and a
// condition that at least one subnet is found. Use the condition before installing node classes that select subnets by
// that tag. The stack must include [eks.Scope.Lookup].
func Subnets(scope *eks.Scope, tag string, dependsOn []string) ([]tf.Resource, tf.Condition) {
	subnets := newSearch(scope, "aws_subnets", "subnets", dependsOn,
		filter{tf.Text("tag:" + tag), tf.ListOf(clusterName(scope))})
	subnets.Comment = "Guard: the pools are installed only if this lookup finds a subnet."
	return []tf.Resource{subnets}, tf.Condition{
		Test: subnets.found(),
		Message: tf.Format("No subnet has the tag "+tag+"=%s, so no node could launch. Set nodes.subnetIds, or tag "+
			"the subnets. If this apply tags them, list what does so in install.dependsOn.", scope.ClusterName),
	}
}

// SecurityGroup is like [Subnets], for classes that select the cluster's primary security group. The condition passes
// if any node has that group, or if Karpenter launched all of the cluster's EC2 nodes.
func SecurityGroup(scope *eks.Scope, dependsOn []string) ([]tf.Resource, tf.Condition) {
	group := awsscope.Labels(scope).Named("security-group-id", "The cluster's primary security group.",
		tf.Ref(scope.Lookup(), "vpc_config[0].cluster_security_group_id"))
	nodes := func(purpose string, filters ...filter) *search {
		inCluster := filter{
			tf.Format("tag:kubernetes.io/cluster/%s", clusterName(scope)),
			tf.TextList("owned", "shared"),
		}
		return newSearch(scope, "aws_instances", purpose, dependsOn, append([]filter{inCluster}, filters...)...)
	}
	all := nodes("all-nodes")
	all.Comment = "Guard: with this lookup and the next two, " +
		"the pools' Helm release checks that existing nodes use the cluster's primary security group."
	karpenterNodes := nodes("own-nodes", filter{tf.Text("tag-key"), tf.TextList(PoolTags...)})
	inGroup := nodes("nodes-in-group", filter{tf.Text("instance.group-id"), tf.ListOf(group)})
	return []tf.Resource{all, karpenterNodes, inGroup}, tf.Condition{
		Test: tf.Call("anytrue", tf.Tuple{inGroup.found(), tf.Equal(all.count(), karpenterNodes.count())}),
		Message: tf.Format("Karpenter's nodes would get the cluster's primary security group, %s, which none of the "+
			"cluster's nodes has. Their pods may then be unable to reach CoreDNS. Set nodes.securityGroupIds to the "+
			"groups that your nodes have, or to that group to use it anyway.", group),
	}
}
