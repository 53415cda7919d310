// Package launch works out which nodes a pool can launch, by the rules of Karpenter's scheduler. It intersects the
// pool's requirements with each other, with its labels and with what its class allows. If the cloud has a [Catalog], it
// also finds the instance types that meet them all.
//
// Start at [Pool]. check.go reports a pool that can launch nothing, and mismatch.go the nodes that a change to the
// requirements leaves behind. constraint.go has the algebra, which follows Karpenter even where Kubernetes differs.
package launch

import (
	"fmt"
	"slices"
	"strings"
)

// The labels that every cloud has.
const (
	ArchLabel     = "kubernetes.io/arch"
	OSLabel       = "kubernetes.io/os"
	ZoneLabel     = "topology.kubernetes.io/zone"
	RegionLabel   = "topology.kubernetes.io/region"
	TypeLabel     = "node.kubernetes.io/instance-type"
	CapacityLabel = "karpenter.sh/capacity-type"
)

// Pool is everything that decides which nodes a pool launches.
type Pool struct {
	Terms []Term
	// Opaque says that a Terraform expression may add terms on any key.
	Opaque bool
	// Limits has the pool's limits, without those that are expressions.
	Limits []Limit
	// HiddenLimits says that the pool has a limit that is an expression.
	HiddenLimits bool
	// Label describes a label that the cloud sets. It returns false for any other key, which is a custom label.
	Label func(key string) (Label, bool)
	// BestEffort says that Karpenter launches a node even if it cannot meet minValues.
	BestEffort bool

	// Catalog is nil if the cloud has none. The fields below are used only with a catalog.
	Catalog *Catalog
	Filters []Filter
	// HiddenFilters says that an expression in the class may rule out more types than Filters do.
	HiddenFilters bool
	// Capacity returns how much of a resource Karpenter counts for an instance, or 0 if that is not known.
	Capacity func(t Type, resource string) float64
}

// Origin says where a [Term] comes from.
type Origin int

// The origins of a term.
const (
	// Fact is a term that holds for every node of the pool's class or cloud, and is not in the pool.
	Fact Origin = iota
	// Requirement is one of the pool's requirements.
	Requirement
	// NodeLabel is one of the labels that the pool gives its nodes, which Karpenter reads as a requirement with In.
	NodeLabel
)

// Term is one condition on one label.
type Term struct {
	Key, Operator string
	// Values has only the values that are not expressions.
	Values    []string
	MinValues int
	Origin    Origin
	// Expressions has the source of each value that is an expression.
	Expressions []string
	// Path is where the term stands in the pool's spec. It is nil for a fact.
	Path []string
	// Why is a clause that states a fact, such as "the class has only arm64 AMIs".
	Why string
}

// NewFact returns a term that holds for every node.
func NewFact(why, key, operator string, values ...string) Term {
	return Term{Key: key, Operator: operator, Values: values, Why: why}
}

// String returns the term as a message shows it.
func (t Term) String() string {
	values := slices.Concat(t.Values, t.Expressions)
	switch {
	case t.Origin == Fact:
		return t.Why
	case t.Origin == NodeLabel:
		return "the label " + t.Key + ": " + values[0]
	case len(values) == 0:
		return t.Key + " " + t.Operator
	}
	return t.Key + " " + t.Operator + " [" + Few(values) + "]"
}

// equals reports whether two terms on one key are written alike.
func (t Term) equals(other Term) bool {
	return t.Operator == other.Operator && slices.Equal(t.Values, other.Values) &&
		slices.Equal(t.Expressions, other.Expressions)
}

const maxShown = 8

// Few joins the first few items of a list with commas, and counts the rest.
func Few(items []string) string {
	if len(items) > maxShown {
		return fmt.Sprintf("%s and %d more", strings.Join(items[:maxShown], ", "), len(items)-maxShown)
	}
	return strings.Join(items, ", ")
}

// Filter is a condition that a class puts on instance types, and that no [Term] can express.
type Filter struct {
	// Why is a clause that states the condition, such as "AL2023 does not run on the family a1".
	Why string
	// Admits is called only for a type whose cell in Column is known.
	Column string
	Admits func(Type) bool
	// Widens says that the cloud adds the feature to types that exist already, so the catalog may be out of date.
	Widens bool
}

// keys returns each key that has a term, in the order of the terms.
func (p Pool) keys() (keys []string) {
	for _, t := range p.Terms {
		if !slices.Contains(keys, t.Key) {
			keys = append(keys, t.Key)
		}
	}
	return keys
}

// on returns the terms on one key.
func (p Pool) on(key string) (terms []Term) {
	for _, t := range p.Terms {
		if t.Key == key {
			terms = append(terms, t)
		}
	}
	return terms
}

// Allows reports whether the pool's terms on a label allow a value.
func (p Pool) Allows(key, value string) bool { return intersect(p.on(key)).has(value) }

// HasExpressions reports whether a Terraform expression may narrow down what the pool launches.
func (p Pool) HasExpressions() bool {
	return p.Opaque || slices.ContainsFunc(p.Terms, func(t Term) bool { return len(t.Expressions) > 0 })
}
