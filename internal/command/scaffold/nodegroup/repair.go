package nodegroup

import (
	"slices"
	"strings"
	"unicode"

	"github.com/genhcl/genhcl/infra/problem"
)

// repair makes the pool and the class valid, and returns the roles and keys of the config with theirs added. It takes
// out one value at a time, since each can change what else is wrong, and the index of later items in a list.
func (c *conversion) repair(earlier Config) Config {
	with := Config{Roles: earlier.Roles, KeyARNs: sortedSet(slices.Concat(earlier.KeyARNs, c.keyARNs))}
	if !slices.Contains(with.Roles, c.role) {
		with.Roles = append(slices.Clone(with.Roles), c.role)
	}
	for c.refused == "" {
		trial := with
		trial.Pools, trial.Classes = c.pool.yaml("  ", 1), c.class.yaml("  ", 1)
		problems := c.cluster.Validate(trial)
		if len(problems) > 0 {
			c.remove(problems[0])
			continue
		}
		if len(c.unsafe) > 0 {
			c.limitToZero()
		}
		return with
	}
	return earlier
}

// limitToZero replaces the pool's limit by 0, with a comment that says why, and what the limit should be.
func (c *conversion) limitToZero() {
	limits, fix := c.pool.at("limits"), "raise this limit"
	if cpus := limits.at("cpu").scalar; cpus != "" {
		fix += " to " + cpus
	}
	limits.note("The pool launches nothing until you " + fix + ". " + strings.Join(c.unsafe, " "))
	limits.at("cpu").scalar = "0"
}

var (
	// Nodes still do their work, and are as safe as the group's, without a value under one of these keys.
	dispensable = []string{"labels", "tags", "disruption", "kubelet", "iops", "throughput"}
	// Without a value under one of these keys, the config would use a default that has nothing to do with the group.
	indispensable = []string{"nodeRole", "amiFamily", "amiSelectorTerms", "nodeClassRef", "limits"}
)

// remove turns the value that a problem is about into a comment. If that cannot help, it refuses the whole group.
func (c *conversion) remove(p problem.Problem) {
	path := nest("", nest("nodePools", c.pool), nest("nodeClasses", c.class)).follow(p.Path)
	isUnder := func(keys []string) bool {
		return slices.ContainsFunc(path[3:], func(e *entry) bool { return slices.Contains(keys, e.key) })
	}
	if len(path) <= 3 || (isUnder(indispensable) && !isUnder(dispensable)) {
		c.refused = "The config would not be valid: " + sentence(p.String())
		return
	}
	// An item of a list goes as a whole, except for one setting of a disk or one value of a requirement. The comment
	// goes above the list.
	place := slices.IndexFunc(path, (*entry).isList)
	if place < 0 || place == len(path)-1 {
		place = len(path) - 1
	} else if len(path) == place+3 {
		path = path[:place+2]
	}
	last := path[len(path)-1]
	shown := last.withoutNotes()
	if last.key == "userData" {
		shown = text("", "the user data")
	}
	path[place].omit(sentence("genhcl would refuse it: "+p.Message), shown)
	if !isUnder(dispensable) {
		c.hold("A value of " + path[place].key + " is not carried over.")
	}
	last.scalar, last.block = "", ""
	for _, child := range last.entries {
		child.scalar, child.entries = "", nil
	}
}

// sentence gives a message a full stop.
func sentence(message string) string {
	return strings.TrimRightFunc(message, func(r rune) bool { return r == '.' || unicode.IsSpace(r) }) + "."
}
