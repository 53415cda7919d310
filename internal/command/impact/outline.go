package impact

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// section is a heading and a nested list, which text and Markdown print in their own ways.
type section struct {
	heading string
	items   []item
}

// item is an entry of a list. It stands for every cluster of a fleet in which it is the same.
type item struct {
	// strong is genhcl's own word, which starts the line. text may contain the user's.
	strong, text string
	clusters     []string
	details      []string
}

// group returns an item for each value, and one item for all the values that have the same key.
func group[T any](all []T, key func(T) (cluster, key string), convert func(T) item) (items []item) {
	indexes := map[string]int{}
	for _, value := range all {
		cluster, k := key(value)
		at, repeated := indexes[k]
		if !repeated {
			at, indexes[k], items = len(items), len(items), append(items, convert(value))
		}
		// A cluster's values are next to each other.
		if it := &items[at]; cluster != "" && (len(it.clusters) == 0 || it.clusters[len(it.clusters)-1] != cluster) {
			it.clusters = append(it.clusters, cluster)
		}
	}
	return items
}

// summary is the report's first sentence.
func (r *Report) summary() string {
	pools := slices.Concat(r.Pools, r.OtherPools)
	switch {
	case len(pools) == 0:
		return "Neither config has a node pool, and no running node is affected."
	case !slices.ContainsFunc(pools, Pool.disrupts):
		return "No running node is affected: " + countEffects(pools) + "."
	}
	return "Running nodes are affected: " + countEffects(pools) + "."
}

func (r *Report) sections() []section {
	pools := slices.Concat(r.Pools, r.OtherPools)
	slices.SortStableFunc(pools, func(a, b Pool) int { return b.Effect.Compare(a.Effect) })
	poolKey := func(p Pool) (string, string) {
		parts := []string{p.title(), string(p.Effect), p.Pace}
		for _, reason := range p.Reasons {
			parts = append(parts, reason.place(), reason.Path, reason.Message)
		}
		return p.Cluster, strings.Join(parts, "\n")
	}
	// The scope has the cluster's name and region, so it is not in a fleet's key. The item shows the first cluster's.
	permissionKey := func(p Permission) (string, string) {
		scope := p.Scope
		if p.Cluster != "" && p.Why != "" {
			scope = nil
		}
		return p.Cluster, strings.Join(slices.Concat([]string{p.Role, p.Change, p.Why}, p.Names, scope), "\n")
	}
	hazardKey := func(h Hazard) (string, string) { return h.Cluster, h.Text }
	all := []section{
		{"Node pools", group(pools, poolKey, Pool.item)},
		{"Permissions", group(r.Permissions, permissionKey, Permission.item)},
		{"Before you upgrade", group(r.Hazards, hazardKey, func(h Hazard) item { return item{text: h.Text} })},
	}
	return slices.DeleteFunc(all, func(s section) bool { return len(s.items) == 0 })
}

func (p Pool) title() string {
	if p.Name == "" && p.Class != "" {
		return "any pool outside the config that uses the class " + p.Class
	}
	return cmp.Or(p.Name, "any pool outside the config")
}

func (p Pool) item() item {
	it := item{strong: string(p.Effect), text: p.title()}
	for _, reason := range p.Reasons {
		parts := slices.DeleteFunc([]string{reason.place(), reason.Path, reason.Message},
			func(part string) bool { return part == "" })
		it.details = append(it.details, strings.Join(parts, ": "))
	}
	if p.disrupts() {
		it.details = append(it.details, "Pace: "+p.Pace)
	}
	return it
}

func (r Reason) place() string {
	switch {
	case r.File == "":
		return ""
	case r.Old:
		return fmt.Sprintf("%s:%d (old)", r.File, r.Line)
	}
	return fmt.Sprintf("%s:%d", r.File, r.Line)
}

func (p Permission) item() item {
	it := item{strong: p.Change, text: p.Role + ": " + strings.Join(p.Names, ", "), details: slices.Clone(p.Scope)}
	if p.Cluster != "" {
		for i := range it.details {
			it.details[i] = "in " + p.Cluster + ", " + it.details[i]
		}
	}
	if p.Why != "" {
		it.details = slices.Insert(it.details, 0, p.Why)
	}
	return it
}

// maxClusters is how many clusters an item names.
const maxClusters = 10

// line returns the item's text with its clusters.
func (it item) line() string {
	switch more := len(it.clusters) - maxClusters; {
	case more > 0:
		return fmt.Sprintf("%s (in %s and %d more)", it.text, strings.Join(it.clusters[:maxClusters], ", "), more)
	case len(it.clusters) > 0:
		return it.text + " (in " + strings.Join(it.clusters, ", ") + ")"
	}
	return it.text
}
