package azure

import (
	"cmp"
	"slices"
	"strings"

	"github.com/genhcl/genhcl/infra/impact"
	"github.com/genhcl/genhcl/internal/karpenter/drift"
	"github.com/genhcl/genhcl/internal/karpenter/releases"
	"github.com/genhcl/genhcl/tf"
)

// Impact returns what happens to running nodes, and to the controller's roles, if p is applied to a cluster that has
// old. If old is nil, the cluster is new. If p is nil, the cluster is removed.
func (p *Parts) Impact(old *Parts) impact.Report {
	report := drift.Compare(old.orZero().forDrift(), p.orZero().forDrift())
	if p != nil && old != nil {
		report.Permissions = slices.Concat(p.rolesNotIn(old, true), old.rolesNotIn(p, false))
	}
	return report
}

func (p *Parts) forDrift() drift.Cluster {
	// Azure ignores the case of names and IDs.
	fold := func(name tf.String) tf.String {
		if text, literal := name.Literal(); literal {
			return tf.Text(strings.ToLower(text))
		}
		return name
	}
	cluster := p.cluster
	return p.assembly.ForDrift(&releases.AKSClassDrift, []drift.Setting{
		drift.ClusterSetting("cluster.name", fold(cluster.Name)),
		drift.ClusterSetting("cluster.region", fold(cluster.Region)),
		drift.ClusterSetting("cluster.subscriptionId", fold(cluster.SubscriptionID)),
		drift.ClusterSetting("cluster.resourceGroup", fold(cluster.ResourceGroup)),
		{
			Key: "cluster.nodeResourceGroup", Value: fold(cluster.NodeResourceGroup), Effect: impact.Drain,
			Why: ", so Karpenter no longer finds the machines of its nodes",
		},
		{
			Key: "cluster.kubeletIdentity.clientId", Value: cluster.KubeletIdentity.ClientID, Effect: impact.Replace,
			Why: ", and Karpenter replaces each node that has another kubelet identity", Drifts: true,
		},
	})
}

// rolesNotIn returns the role assignments that p has and other lacks.
func (p *Parts) rolesNotIn(other *Parts, gained bool) (permissions []impact.Permission) {
	for _, a := range cmp.Or(p.Controller, &Controller{}).Assignments {
		same := func(b *RoleAssignment) bool {
			return b != nil && a.Role == b.Role && strings.EqualFold(a.Scope.String(), b.Scope.String())
		}
		if a != nil && !slices.ContainsFunc(cmp.Or(other.Controller, &Controller{}).Assignments, same) {
			permissions = append(permissions, impact.Permission{
				Role: "controller", Gained: gained, Names: []string{a.Role}, Scope: []string{"on " + a.Scope.String()},
				Why: a.Comment,
			})
		}
	}
	return permissions
}
