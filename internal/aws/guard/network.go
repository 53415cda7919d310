package guard

import (
	"github.com/genhcl/genhcl/infra/eks"
	"github.com/genhcl/genhcl/tf"
)

// search is a data source that lists IDs by EC2's filters.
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

// newSearch waits for what install.dependsOn lists, which may make the subnets and the node groups.
func newSearch(scope *eks.Scope, kind, purpose string, dependsOn []string, filters ...filter) *search {
	s := &search{Meta: scope.Meta(purpose), Filters: filters, kind: kind}
	s.DependsOnAddresses = dependsOn
	return s
}

// clusterName is unknown while the cluster is yet to be made, which puts a search off until apply.
func clusterName(scope *eks.Scope) tf.String { return tf.Ref(scope.Lookup(), "id") }

func (s *search) found() tf.String { return tf.NotEqual(s.count(), tf.Number(0)) }

// Subnets returns a lookup, and the condition for installing classes that select subnets by the default tag. It needs [eks.Scope.Lookup].
func Subnets(scope *eks.Scope, tag string, dependsOn []string) ([]tf.Resource, tf.Condition) {
	subnets := newSearch(scope, "aws_subnets", "subnets", dependsOn, filter{tf.Text("tag:" + tag), tf.ListOf(clusterName(scope))})
	subnets.Comment = "Guard: the pools' release requires that this finds a subnet."
	return []tf.Resource{subnets}, tf.Condition{
		Test: subnets.found(),
		Message: tf.Format("No subnet has the tag "+tag+"=%s, so no node could launch. Set nodes.subnetIds, or tag the subnets. "+
			"If this apply tags them, list what does so in install.dependsOn.", scope.ClusterName),
	}
}

// SecurityGroup is like [Subnets], for classes that select the cluster's primary group. It passes if any node has
// that group, or if the cluster has no EC2 nodes but Karpenter's. It needs [eks.Scope.Lookup].
func SecurityGroup(scope *eks.Scope, dependsOn []string) ([]tf.Resource, tf.Condition) {
	group := tf.Ref(scope.Lookup(), "vpc_config[0].cluster_security_group_id")
	nodes := func(purpose string, further ...filter) *search {
		inCluster := filter{tf.Format("tag:kubernetes.io/cluster/%s", clusterName(scope)), tf.TextList("owned", "shared")}
		return newSearch(scope, "aws_instances", purpose, dependsOn, append([]filter{inCluster}, further...)...)
	}
	all := nodes("all-nodes")
	all.Comment = "Guard: by this and the next two, the pools' release checks that the cluster's nodes use the default security group."
	karpenters := nodes("own-nodes", filter{tf.Text("tag-key"), tf.TextList(PoolTags...)})
	inGroup := nodes("nodes-in-group", filter{tf.Text("instance.group-id"), tf.ListOf(group)})
	return []tf.Resource{all, karpenters, inGroup}, tf.Condition{
		Test: tf.Call("anytrue", tf.Tuple{inGroup.found(), tf.Equal(all.count(), karpenters.count())}),
		Message: tf.Format("Karpenter's nodes would get the cluster's primary security group, %s, which none of the cluster's nodes has. "+
			"Their pods may then be unable to reach CoreDNS. Set nodes.securityGroupIds to the groups that your nodes have, "+
			"or to that group to use it anyway.", group),
	}
}
