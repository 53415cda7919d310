// Package impact does the work of genhcl impact: it compares a config with an older one, cluster by cluster, and says
// where in the files each reason is. The comparison itself is in the library: see package infra/impact.
//
// Start at [Run]. base.go and git.go read the old config from a commit, and text.go and markdown.go print the [Report].
package impact

import (
	"cmp"
	"slices"

	"github.com/genhcl/genhcl/infra/impact"
	"github.com/genhcl/genhcl/internal/cloud"
	"github.com/genhcl/genhcl/internal/command"
	"github.com/genhcl/genhcl/internal/config"
)

// Request is what to compare.
type Request struct {
	Config command.Config
	// Old is nil if there was no config before.
	Old *config.Earlier
	// TrustExpressions assumes that an expression which has not changed keeps its value.
	TrustExpressions bool
}

// Run validates the new config, and compares each selected cluster with the same cluster in the old config. An old
// cluster is built only while its new one is, so a large fleet takes little memory.
func Run(r Request) (*Report, error) {
	fleet := r.matchClusters()
	// --only may name a cluster that only the old config has. Load would refuse that name.
	only := r.Config.Options.Only
	r.Config.Options.Only = slices.DeleteFunc(slices.Clone(only), fleet.isGone)
	isSelected := func(folder string) bool { return len(only) == 0 || slices.Contains(only, folder) }

	reports, err := command.Load(r.Config, func(c *config.Cluster) (Report, error) {
		index, existed := fleet.oldIndex(c)
		switch {
		case !isSelected(c.Folder):
			return Report{}, nil
		case existed:
			return r.compare(c.Folder, r.Old.Cluster(index, c), c), nil
		}
		return r.locate(c.Folder, cloud.Impact(nil, c.Cluster), config.Places{}, c.Places), nil
	})
	if err != nil {
		return nil, err
	}
	for _, gone := range fleet.removed() {
		if isSelected(gone.folder) {
			reports = append(reports, r.compare(gone.folder, r.Old.Cluster(gone.index, nil), nil))
		}
	}
	return merge(reports), nil
}

// compare returns the report for a cluster that the old config has. next is nil if the new config lacks it.
func (r Request) compare(folder string, old config.OldCluster, next *config.Cluster) Report {
	var before, after *cloud.Cluster
	var places config.Places
	if old.Cluster != nil {
		before = old.Cluster.Cluster
	}
	if next != nil {
		after, places = next.Cluster, next.Places
	}
	var found impact.Report
	if cmp.Or(before, after) != nil {
		found = cloud.Impact(before, after)
	}
	if len(old.Refused) > 0 {
		found = withRefusals(found, old)
	}
	return r.locate(folder, found, old.Places, places)
}

// locate converts the library's report, and gives each reason its file and line.
func (r Request) locate(folder string, found impact.Report, old, next config.Places) (report Report) {
	convert := func(pool impact.Pool) Pool {
		pool.Reasons = slices.DeleteFunc(pool.Reasons, func(reason impact.Reason) bool {
			return reason.SameExpression && r.TrustExpressions
		})
		slices.SortStableFunc(pool.Reasons, func(a, b impact.Reason) int { return b.Effect.Compare(a.Effect) })
		converted := Pool{folder, pool.Name, pool.Class, pool.Effect(), pool.Pace(), []Reason{}}
		for _, reason := range pool.Reasons {
			file, line, depth := next.Locate(reason.Path)
			// A default changes when its key is removed, and then only the old file has the key.
			if oldFile, oldLine, oldDepth := old.Locate(reason.Path); reason.Old || oldDepth > depth {
				file, line, reason.Old = oldFile, oldLine, true
			}
			converted.Reasons = append(converted.Reasons,
				Reason{reason.Effect, reason.Field(), reason.Message, file, line, reason.Old})
		}
		return converted
	}
	for _, pool := range found.Pools {
		report.Pools = append(report.Pools, convert(pool))
	}
	for _, pool := range found.OtherPools {
		if converted := convert(pool); converted.disrupts() {
			report.OtherPools = append(report.OtherPools, converted)
		}
	}
	for _, p := range found.Permissions {
		change := map[bool]string{true: "gained", false: "lost"}[p.Gained]
		report.Permissions = append(report.Permissions, Permission{folder, p.Role, change, p.Names, p.Scope, p.Why})
	}
	for _, text := range found.Hazards {
		report.Hazards = append(report.Hazards, Hazard{folder, text})
	}
	return report
}
