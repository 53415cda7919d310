package alibaba

import (
	"github.com/genhcl/genhcl/infra/impact"
	"github.com/genhcl/genhcl/internal/karpenter/drift"
	"github.com/genhcl/genhcl/internal/karpenter/releases"
)

// Impact returns what happens to running nodes if p is applied to a cluster that has old. If old is nil, the cluster is
// new. If p is nil, the cluster is removed. The report has no permissions, since they are the same for every config.
func (p *Parts) Impact(old *Parts) impact.Report {
	return drift.Compare(old.orZero().forDrift(), p.orZero().forDrift())
}

// defaultKeys is [drift.Cluster.DefaultKeys].
var defaultKeys = map[string]string{
	"vSwitchSelectorTerms": "nodes.subnetIds", "securityGroupSelectorTerms": "nodes.securityGroupIds",
	"clusterID": "cluster.id",
}

func (p *Parts) forDrift() drift.Cluster {
	c := p.assembly.ForDrift(&releases.ECSClassDrift, []drift.Setting{
		drift.ClusterSetting("cluster.id", p.cluster.ID), drift.ClusterSetting("cluster.region", p.cluster.Region),
	})
	c.DefaultKeys = defaultKeys
	return c
}
