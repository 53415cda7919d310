package impact

import (
	"fmt"
	"slices"
	"strings"

	"github.com/genhcl/genhcl/infra/impact"
)

// Report is the result for a whole config. Scripts read it as JSON, so the JSON names must not change. Each item's
// Cluster is empty unless the config is a fleet.
type Report struct {
	Pools []Pool `json:"pools"`
	// OtherPools is about pools that the config does not have: see [impact.Report].
	OtherPools  []Pool       `json:"otherPools"`
	Permissions []Permission `json:"permissions"`
	Hazards     []Hazard     `json:"hazards"`
}

// Pool is an [impact.Pool], with its reasons sorted from the most disruptive.
type Pool struct {
	Cluster string        `json:"cluster,omitempty"`
	Name    string        `json:"name,omitempty"`
	Class   string        `json:"nodeClass,omitempty"`
	Effect  impact.Effect `json:"effect"`
	Pace    string        `json:"pace,omitempty"`
	Reasons []Reason      `json:"reasons"`
}

// Reason is an [impact.Reason] with its place. If Old is true, File and Line are those of the old config.
type Reason struct {
	Effect  impact.Effect `json:"effect"`
	Path    string        `json:"path"`
	Message string        `json:"message"`
	File    string        `json:"file,omitempty"`
	Line    int           `json:"line,omitempty"`
	Old     bool          `json:"old,omitempty"`
}

// Permission is an [impact.Permission]. Change is gained or lost.
type Permission struct {
	Cluster string   `json:"cluster,omitempty"`
	Role    string   `json:"role"`
	Change  string   `json:"change"`
	Names   []string `json:"names"`
	Scope   []string `json:"scope,omitempty"`
	Why     string   `json:"why,omitempty"`
}

// Hazard is something to know before a change of Karpenter's version.
type Hazard struct {
	Cluster string `json:"cluster,omitempty"`
	Text    string `json:"text"`
}

func (p Pool) disrupts() bool { return p.Effect.Compare(impact.MayReplace) >= 0 }

// merge joins the reports of a fleet's clusters. No list of the result is nil, so that the JSON has [] and not null.
func merge(reports []Report) *Report {
	all := &Report{[]Pool{}, []Pool{}, []Permission{}, []Hazard{}}
	for _, r := range reports {
		all.Pools, all.OtherPools = append(all.Pools, r.Pools...), append(all.OtherPools, r.OtherPools...)
		all.Permissions, all.Hazards = append(all.Permissions, r.Permissions...), append(all.Hazards, r.Hazards...)
	}
	return all
}

// Reaches returns an error if the effect on any pool is limit, or more disruptive.
func (r *Report) Reaches(limit impact.Effect) error {
	pools := slices.DeleteFunc(slices.Concat(r.Pools, r.OtherPools), func(p Pool) bool {
		return p.Effect.Compare(limit) < 0
	})
	if len(pools) == 0 {
		return nil
	}
	return fmt.Errorf("--fail-on is %s, and the change has the effect %s", limit, countEffects(pools))
}

// countEffects returns text such as "drain on 1 pool, none on 2 pools".
func countEffects(pools []Pool) string {
	counts := map[impact.Effect]int{}
	for _, pool := range pools {
		counts[pool.Effect]++
	}
	var parts []string
	for _, effect := range []impact.Effect{impact.Drain, impact.Replace, impact.MayReplace, impact.New, impact.None} {
		if counts[effect] > 0 {
			parts = append(parts, fmt.Sprintf("%s on %s", effect, count(counts[effect], "pool")))
		}
	}
	return strings.Join(parts, ", ")
}

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}
