// Package impact has the types that say what a change to a config does to running nodes and to permissions. To get a
// [Report], build the old and the new config, and call the method Impact of the new Parts, in any cloud.
//
// The report assumes that the old config was applied, and that its nodes matched it. See
// docs/how-to/review-a-change.md.
package impact

import (
	"cmp"
	"slices"

	"github.com/genhcl/genhcl/infra/problem"
)

// Report is what a change does to one cluster.
type Report struct {
	// Pools has every pool of the old and the new config, sorted by name.
	Pools []Pool
	// OtherPools stands for the pools that the config does not have, such as those that another tool applies. It has
	// an entry with no Name for each class that no pool of the config uses, or one entry with no Class if the config
	// has no class. An entry is left out unless the change may disrupt nodes.
	OtherPools []Pool
	// Permissions lists what the roles gain and lose.
	Permissions []Permission
	// Hazards lists what to know before a change of Karpenter's version, as genhcl diff does.
	Hazards []string
}

// Effect is what happens to a pool's running nodes.
type Effect string

// The effects, from the mildest to the most disruptive.
const (
	// None means that the nodes stay.
	None Effect = "none"
	// New means that the pool is new, and so has no nodes.
	New Effect = "new"
	// MayReplace means that the answer depends on the nodes that run, or on a value that only Terraform knows.
	MayReplace Effect = "may-replace"
	// Replace means that every node is replaced.
	Replace Effect = "replace"
	// Drain means that nodes are removed or cut off from the cluster, and that the pool launches none in their place.
	Drain Effect = "drain"
)

var effects = []Effect{None, New, MayReplace, Replace, Drain}

// Compare returns -1 if e is milder than other, 1 if it is more disruptive, and 0 if they are the same.
func (e Effect) Compare(other Effect) int {
	return cmp.Compare(slices.Index(effects, e), slices.Index(effects, other))
}

// Pool is what a change does to one node pool.
type Pool struct {
	Name string
	// Class is the name of the pool's node class.
	Class string
	// Reasons is empty if nothing that matters to the pool's nodes has changed.
	Reasons []Reason
}

// Effect returns the most disruptive effect among the pool's reasons.
func (p Pool) Effect() Effect { return p.worst().Effect }

// Pace says how fast the nodes go. It is empty if they stay.
func (p Pool) Pace() string { return p.worst().Pace }

func (p Pool) worst() Reason {
	if len(p.Reasons) == 0 {
		return Reason{Effect: None}
	}
	return slices.MaxFunc(p.Reasons, func(a, b Reason) int { return a.Effect.Compare(b.Effect) })
}

// Reason is one change, and what it does to a pool. With the effect [None], it explains why running nodes do not get
// a change.
type Reason struct {
	Effect Effect
	// Path is the path to the field in the config, as in [problem.Problem].
	Path []string
	// Old says that Path is a path in the old config, because the new config no longer has the value.
	Old     bool
	Message string
	// Pace says how fast the nodes go. It is empty if they stay.
	Pace string
	// SameExpression says that the field has not changed, but is a Terraform expression, whose value can change
	// without the config. Leave such a reason out if you know that the value is the same.
	SameExpression bool
}

// Field returns the path as one string, such as "nodeClasses.default.tags.team".
func (r Reason) Field() string { return problem.Problem{Path: r.Path}.Field() }

// Permission is something that a role gains or loses. An action whose resources or conditions change is both lost and
// gained.
type Permission struct {
	// Role is the config key of the role's owner: controller, nodes, nodes.windows or fargate. It is queue for a
	// statement of the queue's policy.
	Role string
	// Gained is false if the role loses the permission.
	Gained bool
	// Names has actions, or the ARN of a managed policy, or the name of a role on Azure.
	Names []string
	// Scope has a line for each resource and condition, such as "on *".
	Scope []string
	// Why says what Karpenter needs the permission for. It is empty if genhcl does not know.
	Why string
}
