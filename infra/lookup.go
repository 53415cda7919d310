package infra

import (
	"slices"

	"github.com/genhcl/genhcl/infra/awsauth"
	"github.com/genhcl/genhcl/infra/eks"
	awschart "github.com/genhcl/genhcl/internal/aws/chart"
	"github.com/genhcl/genhcl/internal/aws/facts"
	awsscope "github.com/genhcl/genhcl/internal/aws/scope"
	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/tf"
)

// checkClusterAtPlan has Terraform hold the live cluster against the parts, if it
// is looked up: because a part needs that, or because only its name is known.
func (p *Parts) checkClusterAtPlan(config Config, poolsNeedIt bool) {
	given := config.Cluster
	mayLack := func(value tf.String) bool { return value.IsZero() || value.Optional() }
	onlyNamed := mayLack(given.ARN) && mayLack(given.OIDCIssuer) && mayLack(given.OIDCProviderARN)
	needed := poolsNeedIt || p.readsCluster()
	if !needed && !onlyNamed {
		return
	}
	if expected := slices.Concat(p.neededToJoin(), p.neededForAddresses(config)); needed || len(expected) > 0 {
		p.lookup = p.Scope.Lookup()
		p.lookup.Lifecycle.Postconditions = append(p.lookup.Lifecycle.Postconditions, expected...)
		if p.Access.Applies {
			p.Access.Editor.DependsOn = append(p.Access.Editor.DependsOn, p.lookup)
		}
	}
}

// readsCluster reports whether a part needs the lookup. The controller and the access then add it themselves.
func (p *Parts) readsCluster() bool {
	trial, lookup := tf.NewStack(), p.Scope.Lookup()
	trial.Include(p.Controller, p.Access)
	return trial.Has(lookup.TerraformType()+"."+lookup.Label) || (p.install != nil && awschart.ReadsCluster(p.Scope, *p.install))
}

// neededToJoin returns what the live cluster must be for nodes to join.
func (p *Parts) neededToJoin() []tf.Condition {
	var expected []tf.Condition
	refuse := func(mode, message string) {
		expected = append(expected, tf.Condition{
			Test:    tf.NotEqual(tf.Call("try", tf.Expr("self.access_config[0].authentication_mode"), tf.Text("")), tf.Text(mode)),
			Message: tf.Text("The cluster's authentication mode is " + mode + ", " + message),
		})
	}
	if p.Access.Mode == awsauth.AccessEntry {
		refuse("CONFIG_MAP", "which takes no access entries. Set nodes.access to aws-auth, or move the cluster to API_AND_CONFIG_MAP.")
	}
	if p.Access.Mode == awsauth.ConfigMap {
		refuse("API", "which ignores aws-auth. Set nodes.access to access-entry.")
	}
	// A tunnel's URL is never the cluster's own, so only one of EKS's can be compared.
	if endpoint, _, _ := awsscope.Endpoint(p.Scope); (p.Access.Applies || p.Install != nil) && facts.EndpointRegion(endpoint) != "" {
		expected = append(expected, tf.Condition{
			Test:    tf.Equal(tf.Call("lower", endpoint), tf.Call("lower", tf.Expr("self.endpoint"))),
			Message: tf.Format("The cluster is at %s, so cluster.endpoint is another cluster's. Correct or remove it.", tf.Expr("self.endpoint")),
		})
	}
	return expected
}

// neededForAddresses refuses an IPv6 cluster if the nodes have the CNI's rights for IPv4.
func (p *Parts) neededForAddresses(config Config) []tf.Condition {
	if check.IsOff(config.Nodes.CNIPolicy) || p.Nodes.Role.Exists() || config.Cluster.IPFamily == eks.IPv6 {
		return nil
	}
	return []tf.Condition{{
		Test:    tf.NotEqual(tf.Call("try", tf.Expr("self.kubernetes_network_config[0].ip_family"), tf.Text("")), tf.Text("ipv6")),
		Message: tf.Text("The cluster uses IPv6, so its pods would get no addresses on these nodes. Set cluster.ipFamily to ipv6."),
	}}
}
