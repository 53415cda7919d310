package impact

import (
	"slices"
	"strings"

	"github.com/genhcl/genhcl/infra/impact"
	"github.com/genhcl/genhcl/internal/config"
)

// withRefusals corrects the report for an old config that has errors. The parts with errors were not compared, so
// each pool that depends on such a part may be replaced.
func withRefusals(report impact.Report, old config.OldCluster) impact.Report {
	// Without these parts, it is not known which pools the old config has.
	hidesPools := func(refusal config.Diagnostic) bool {
		part := config.PartOf(refusal.Problem().Path)
		return slices.Contains([]string{"", "manifests", "nodePools", "cloud"}, strings.Join(part, "."))
	}
	// add returns the pool with a reason for each error in the pool, in its class or in a section that all pools share.
	// If there is no such error and mustHaveOne is true, the old config's first error is used.
	add := func(pool impact.Pool, mustHaveOne bool) impact.Pool {
		refusals := slices.DeleteFunc(slices.Clone(old.Refused), func(refusal config.Diagnostic) bool {
			part := config.PartOf(refusal.Problem().Path)
			own := map[string]string{"nodePools": pool.Name, "nodeClasses": pool.Class}
			return len(part) == 2 && part[1] != own[part[0]]
		})
		if len(refusals) == 0 && mustHaveOne {
			refusals = old.Refused[:1]
		}
		for _, refusal := range refusals {
			// A difference from the part's stand-in says nothing, and nor does a pool that only seems new.
			part := config.PartOf(refusal.Problem().Path)
			pool.Reasons = slices.DeleteFunc(pool.Reasons, func(r impact.Reason) bool {
				return r.Effect == impact.New || (len(part) == 2 && slices.Equal(config.PartOf(r.Path), part))
			})
		}
		for _, refusal := range refusals {
			pool.Reasons = append(pool.Reasons, impact.Reason{
				Effect: impact.MayReplace, Path: refusal.Problem().Path, Old: true, Pace: "as the budgets allow",
				Message: "cannot be compared, so any running nodes may be replaced. genhcl refuses the old config: " +
					refusal.Problem().Message,
			})
		}
		return pool
	}
	for i, pool := range report.Pools {
		existed := slices.Contains(old.Pools, pool.Name)
		switch isNew := pool.Effect() == impact.New; {
		case isNew && existed:
			pool.Reasons = nil // the pool is only missing from what could be built
			report.Pools[i] = add(pool, true)
		case pool.Effect() != impact.Drain && (existed || slices.ContainsFunc(old.Refused, hidesPools)):
			report.Pools[i] = add(pool, false)
		}
	}
	for _, name := range old.Pools {
		if !slices.ContainsFunc(report.Pools, func(pool impact.Pool) bool { return pool.Name == name }) {
			report.Pools = append(report.Pools, impact.Pool{Name: name, Reasons: []impact.Reason{{
				Effect: impact.Drain, Path: []string{"nodePools", name}, Old: true, Pace: "all at once",
				Message: "is removed or renamed, so any nodes that it has are drained",
			}}})
		}
	}
	slices.SortStableFunc(report.Pools, func(a, b impact.Pool) int { return strings.Compare(a.Name, b.Name) })
	// An error that no pool has shown, as in a class without a pool, may still matter to pools outside the config.
	shown := slices.ContainsFunc(report.Pools, func(pool impact.Pool) bool {
		return pool.Effect().Compare(impact.MayReplace) >= 0
	})
	if !shown || slices.ContainsFunc(old.Refused, hidesPools) {
		report.OtherPools = append(report.OtherPools, add(impact.Pool{}, true))
	}
	return report
}
