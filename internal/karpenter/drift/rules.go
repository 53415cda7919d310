package drift

import (
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/genhcl/genhcl/internal/karpenter/releases"
	"github.com/genhcl/genhcl/internal/terraform/values"
	"github.com/genhcl/genhcl/release"
)

// rule is one path of a [releases.DriftField].
type rule struct {
	releases.DriftRule
	pattern []string
}

// ruleSet is the rules of one release for one kind of object, in the table's order.
type ruleSet []rule

type ruleSetKey struct {
	table   *releases.DriftRules
	version release.Version
}

var ruleSets sync.Map // caches the results of [rulesOf] by ruleSetKey, for a fleet

func rulesOf(table *releases.DriftRules, v release.Version) (rules ruleSet) {
	if known, ok := ruleSets.Load(ruleSetKey{table, v}); ok {
		return known.(ruleSet)
	}
	for _, row := range table.Fields {
		for path := range strings.FieldsSeq(row.Paths) {
			if v.In(row.Releases) {
				rules = append(rules, rule{row.Rule, values.SplitPath(path)})
			}
		}
	}
	ruleSets.Store(ruleSetKey{table, v}, rules)
	return rules
}

// at returns the rule for the field at path, or the zero rule for a field that the release is not known to have.
func (rules ruleSet) at(path []string) rule {
	matches := func(step, wanted string) bool { return step == wanted || wanted == "*" }
	for _, r := range rules {
		if len(path) >= len(r.pattern) && slices.EqualFunc(path[:len(r.pattern)], r.pattern, matches) {
			return r
		}
	}
	return rule{}
}

// affectsNodes reports whether a change of the field can do anything to a running node.
func (r rule) affectsNodes() bool {
	return r.DriftRule != releases.Harmless && r.DriftRule != releases.NewNodesOnly
}

// parsed returns the same text for any two spellings that Karpenter parses to one value.
func (r rule) parsed(value string) string {
	switch r.DriftRule {
	case releases.HashedDuration, releases.Expiry, releases.Consolidation:
		if duration, err := time.ParseDuration(value); err == nil {
			return duration.String()
		}
	case releases.HashedTime:
		if instant, err := time.Parse(time.RFC3339, value); err == nil {
			return instant.UTC().String()
		}
	case releases.HashedSize:
		number, unit := splitQuantity(value)
		if size, err := strconv.Atoi(number); err == nil && unit == "Ti" {
			return strconv.Itoa(size*1024) + "Gi"
		} else if err == nil && unit == "T" {
			return strconv.Itoa(size*1000) + "G"
		}
	default:
	}
	return value
}

func splitQuantity(quantity string) (number, unit string) {
	unit = strings.TrimLeft(quantity, "+-0123456789.")
	return strings.TrimSuffix(quantity, unit), unit
}

// notation returns which of Kubernetes' three notations a quantity is written in.
func notation(quantity string) string {
	switch _, unit := splitQuantity(quantity); {
	case strings.HasSuffix(unit, "i"):
		return "binary"
	case len(unit) > 1:
		return "exponent"
	}
	return "decimal"
}

// hashVersion returns the version of a release's hash, or "" if the release has none.
func hashVersion(table *releases.DriftRules, v release.Version) string {
	for version, spans := range table.HashVersions {
		if slices.ContainsFunc(spans, func(span releases.Span) bool { return v.In(span) }) {
			return version
		}
	}
	return ""
}

// EffectOfField returns the most that a new value for the field at path, in a spec of the API v1, does to running
// nodes. sure says that every node is replaced, and may that some can be.
func EffectOfField(table *releases.DriftRules, v release.Version, path []string) (sure, may bool) {
	r := rulesOf(table, v).at(path)
	sure = slices.Contains([]releases.DriftRule{
		releases.Hashed, releases.HashedAsJSON, releases.HashedDuration, releases.HashedTime, releases.HashedSize,
	}, r.DriftRule)
	return sure, r.affectsNodes()
}
