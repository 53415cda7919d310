package kinds

import (
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strings"

	"github.com/genhcl/genhcl/infra/nodepool"
	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/internal/karpenter/releases"
	"github.com/genhcl/genhcl/internal/terraform/fields"
)

// This file has the rules that no validate tag expresses. Each repeats a check of literal values, from package nodes
// or from the cloud's node class.

// isDisk reports whether t is an item of blockDeviceMappings. This package serves every cloud, so it cannot name t.
func isDisk(t reflect.Type) bool { return strings.Contains(fields.TypeOf(t), "{ deviceName = ") }

// acrossKeys returns the rules that compare the keys of one object.
func (p place) acrossKeys(t reflect.Type) (rules []rule) {
	add := func(of, words, format string, args ...any) {
		rules = append(rules, rule{test: p.is(words, format, args...)[0].test, of: of, words: words})
	}
	switch {
	case t == reflect.TypeFor[nodepool.Budget]():
		test := "(" + p.isUnset("schedule") + ") == (" + p.isUnset("duration") + ")"
		return []rule{{test: test, of: "schedule", words: "given together with a duration"}}
	case t == reflect.TypeFor[nodepool.Requirement]():
		add("values", "given for In, with no fewer items than minValues",
			`%[1]s.operator != "In" || try(length(%[1]s.values) >= try(max(%[1]s.minValues), 1), false)`)
		add("values", "one whole number for Gt, Lt, Gte and Lte",
			`!contains(["Gt", "Lt", "Gte", "Lte"], %[1]s.operator) || can(regex("^\\d+$", one(%[1]s.values)))`)
		for _, key := range slices.Sorted(maps.Keys(releases.LabelValues)) {
			known := knownValues(key)
			add("each value for "+key, "one of "+strings.Join(known, ", "),
				`%[1]s.key != %[2]q || %[1]s.operator != "In" || `+
					`try(length(setsubtract(%[1]s.values, %[3]s)) == 0, true)`,
				key, textList(known))
		}
		return ifComparable(rules)
	case isDisk(t):
		add("deviceName", "a device such as /dev/xvda", `can(regex(%[2]q, %[1]s.deviceName))`,
			`^(/dev/)?(sd|xvd|hd)[a-z]+\d*$`)
		add("ebs", "given with a volumeSize or a snapshotID",
			"try(%[1]s.ebs.volumeSize, null) != null || try(%[1]s.ebs.snapshotID, null) != null")
		for _, device := range slices.Sorted(maps.Keys(p.smallestDisks)) {
			for _, r := range p.part(p.subject+".ebs.volumeSize", "ebs").holdsSnapshot(device) {
				add("volumeSize of "+device, r.words,
					"try(%[1]s.deviceName, null) != %[2]q || try(%[1]s.ebs.snapshotID, null) != null || %[3]s",
					device, r.test)
			}
		}
	}
	return p.onlyIf(isObject, rules)
}

// acrossItems returns the rules that compare the items of a list. item is the name of the loop variable.
func (p place) acrossItems(t reflect.Type, item string, shape check.Shape) []rule {
	const distinct = "length(distinct([for %[2]s in %[1]s : %[3]s])) == length(%[1]s)"
	switch {
	case t == reflect.TypeFor[nodepool.Taint]():
		return p.is("a list in which no two taints have the same key and effect", distinct,
			item, fmt.Sprintf(`"${%[1]s.key}:${%[1]s.effect}"`, item))
	case isDisk(t):
		return slices.Concat(
			p.is("a list in which no two disks have the same deviceName", distinct, item, item+".deviceName"),
			p.is("a list with at most one rootVolume",
				"length([for %[2]s in %[1]s : %[2]s if try(tobool(%[2]s.rootVolume), false) == true]) <= 1", item))
	case shape.Unique:
		return p.is("a list that has no item twice", "length(distinct(%[1]s)) == length(%[1]s)")
	}
	return nil
}

// holdsSnapshot returns the rule that a volume's size is no less than the AMI's snapshot for a device.
func (p place) holdsSnapshot(device string) []rule {
	least := p.smallestDisks[device]
	if least <= 1 {
		return nil
	}
	decimal := int(math.Floor(float64(least-1)*(1<<30)/1e9)) + 1 // Karpenter rounds up to whole GiB
	return p.is(fmt.Sprintf("at least %dGi, the size of the AMI's snapshot", least),
		`try(regex("^\\d+", %[1]s) >= { Gi = %[2]d, G = %[3]d }[regex("\\D+$", %[1]s)], true)`, least, decimal)
}
