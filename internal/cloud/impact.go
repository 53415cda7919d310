package cloud

import "github.com/genhcl/genhcl/infra/impact"

// Impact returns what happens to running nodes if next is applied after old. old is nil for a new cluster, and next is
// nil for a removed one. A cluster that moves to another cloud is both.
func Impact(old, next *Cluster) impact.Report {
	switch {
	case old == nil:
		return next.impact(next.New())
	case next == nil:
		return old.New().impact(old.Cloud)
	case old.Info() != next.Info():
		return impact.Report{Pools: append(Impact(old, nil).Pools, Impact(nil, next).Pools...)}
	}
	return next.impact(old.Cloud)
}

func (a *awsCloud) impact(old Cloud) impact.Report { return a.Impact(old.(*awsCloud).Parts) }

func (a *azureCloud) impact(old Cloud) impact.Report { return a.Impact(old.(*azureCloud).Parts) }

func (a *alibabaCloud) impact(old Cloud) impact.Report { return a.Impact(old.(*alibabaCloud).Parts) }
