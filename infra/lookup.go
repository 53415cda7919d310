package infra

import (
	"slices"

	"github.com/genhcl/genhcl/infra/awsauth"
	"github.com/genhcl/genhcl/infra/eks"
	"github.com/genhcl/genhcl/infra/instanceprofile"
	awschart "github.com/genhcl/genhcl/internal/aws/chart"
	"github.com/genhcl/genhcl/internal/aws/facts"
	awsscope "github.com/genhcl/genhcl/internal/aws/scope"
	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/tf"
)

// checkClusterAtPlan adds postconditions to the aws_eks_cluster data source, so that the plan fails if the real cluster
// does not match the config. It adds them only if a part needs the data source anyway, or if the config identifies the
// cluster by name alone.
func (p *Parts) checkClusterAtPlan(config Config, poolsNeedIt bool) {
	cluster := config.Cluster
	mayBeUnset := func(value tf.String) bool { return value.IsZero() || value.Optional() }
	onlyNamed := mayBeUnset(cluster.ARN) && mayBeUnset(cluster.OIDCIssuer) && mayBeUnset(cluster.OIDCProviderARN)
	needed := poolsNeedIt || p.readsCluster()
	if !needed && !onlyNamed {
		return
	}
	checks := slices.Concat(p.accessChecks(), p.ipFamilyChecks(config))
	if needed || len(checks) > 0 {
		p.lookup = p.Scope.Lookup()
		p.lookup.Lifecycle.Postconditions = append(p.lookup.Lifecycle.Postconditions, checks...)
		if p.Access.Applies {
			p.Access.Editor.DependsOn = append(p.Access.Editor.DependsOn, p.lookup)
		}
	}
}

// readsCluster reports whether p.Controller, p.Access or p.Install needs the aws_eks_cluster data source. Controller
// and Access add the data source themselves, so readsCluster adds them to a trial stack and looks for it there.
func (p *Parts) readsCluster() bool {
	trial, lookup := tf.NewStack(), p.Scope.Lookup()
	trial.Include(p.Controller, p.Access)
	return trial.Has(lookup.TerraformType()+"."+lookup.Label) ||
		(p.install != nil && awschart.ReadsCluster(p.Scope, *p.install))
}

// accessChecks returns postconditions which check that the cluster's authentication mode lets the nodes join, and that
// cluster.endpoint belongs to the cluster.
func (p *Parts) accessChecks() []tf.Condition {
	var checks []tf.Condition
	refuse := func(mode, message string) {
		actual := tf.Call("try", tf.Expr("self.access_config[0].authentication_mode"), tf.Text(""))
		checks = append(checks, tf.Condition{
			Test:    tf.NotEqual(actual, tf.Text(mode)),
			Message: tf.Text("The cluster's authentication mode is " + mode + ", " + message),
		})
	}
	if key := p.keyWithAccess(awsauth.AccessEntry); key != "" {
		refuse("CONFIG_MAP", "which takes no access entries. "+
			"Set "+key+" to aws-auth, or move the cluster to API_AND_CONFIG_MAP.")
	}
	if key := p.keyWithAccess(awsauth.ConfigMap); key != "" {
		refuse("API", "which ignores aws-auth. Set "+key+" to access-entry.")
	}
	// Compare the endpoint only if its host is an EKS host. The URL of a tunnel always differs from the cluster's.
	endpoint, _, _ := awsscope.Endpoint(p.Scope)
	if (p.Access.Applies || p.Install != nil) && facts.EndpointRegion(endpoint) != "" {
		checks = append(checks, tf.Condition{
			Test: tf.Equal(tf.Call("lower", endpoint), tf.Call("lower", tf.Expr("self.endpoint"))),
			Message: tf.Format("The cluster is at %s, so cluster.endpoint is another cluster's. Correct or remove it.",
				tf.Expr("self.endpoint")),
		})
	}
	return checks
}

// keyWithAccess returns the first config key that gives a node role the mode, or "" if no role has it.
func (p *Parts) keyWithAccess(mode awsauth.Mode) string {
	for _, identity := range p.Nodes.All() {
		if identity.Access == mode {
			return awsscope.AccessKey(identity.Key)
		}
	}
	return ""
}

// ipFamilyChecks returns a postcondition that fails if the cluster uses IPv6. It returns nil unless a Linux role gets
// the VPC CNI's permissions for IPv4.
func (p *Parts) ipFamilyChecks(config Config) []tf.Condition {
	createsRole := slices.ContainsFunc(p.Nodes.All(), func(identity *instanceprofile.Identity) bool {
		return identity.OS == instanceprofile.Linux && !identity.Role.Exists()
	})
	if check.IsOff(config.Nodes.CNIPolicy) || !createsRole || config.Cluster.IPFamily == eks.IPv6 {
		return nil
	}
	actual := tf.Call("try", tf.Expr("self.kubernetes_network_config[0].ip_family"), tf.Text(""))
	return []tf.Condition{{
		Test: tf.NotEqual(actual, tf.Text("ipv6")),
		Message: tf.Text("The cluster uses IPv6, so its pods would get no addresses on these nodes. " +
			"Set cluster.ipFamily to ipv6."),
	}}
}
