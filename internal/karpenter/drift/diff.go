package drift

import (
	"math"
	"reflect"
	"slices"

	"github.com/genhcl/genhcl/internal/karpenter/releases"
	"github.com/genhcl/genhcl/internal/terraform/values"
	"github.com/genhcl/genhcl/tf"
)

// change is a place where two specs differ, or may differ because of an expression.
type change struct {
	// path is a path in the new spec, or in the old spec if next is nil.
	path []string
	// old and next are nil if the field is absent.
	old, next tf.Value
}

// hidden reports whether only Terraform knows if the value changes.
func (c change) hidden() bool { return isExpression(c.old) || isExpression(c.next) }

// hasExpression reports whether there is an expression anywhere in either value.
func (c change) hasExpression() bool { return hasExpression(c.old, c.next) }

func hasExpression(all ...tf.Value) bool {
	for range values.Expressions(tf.Tuple(all)) {
		return true
	}
	return false
}

// sameExpression reports whether both specs have the same expression.
func (c change) sameExpression() bool {
	return isExpression(c.old) && isExpression(c.next) && c.old.(tf.String).String() == c.next.(tf.String).String()
}

// diff returns the changes between two values at a path, as the rules compare them.
func (rules ruleSet) diff(path []string, old, next tf.Value) []change {
	old, next, path = plain(old), plain(next), slices.Clip(path)
	switch before := old.(type) {
	case nil:
		if next == nil {
			return nil
		}
	case tf.String:
		after, isString := next.(tf.String)
		if isString && !before.IsExpression() && !after.IsExpression() {
			from, to := values.Text(before), values.Text(after)
			if from == to || rules.at(path).parsed(from) == rules.at(path).parsed(to) {
				return nil
			}
		}
	case tf.Number, tf.Bool:
		if old == next {
			return nil
		}
	}
	oldFields, wasObject := old.(tf.Object)
	newFields, isObject := next.(tf.Object)
	oldItems, wasList := old.(tf.Tuple)
	newItems, isList := next.(tf.Tuple)
	switch {
	// An object that is added or removed is reported field by field, so that each field gets its own rule and line.
	case (wasObject && isObject) || (old == nil && len(newFields) > 0) || (next == nil && len(oldFields) > 0):
		return rules.diffObjects(path, oldFields, newFields)
	case (wasList && isList) || (old == nil && len(newItems) > 0) || (next == nil && len(oldItems) > 0):
		return rules.diffLists(path, oldItems, newItems)
	}
	return []change{{path, old, next}}
}

func (rules ruleSet) diffObjects(path []string, old, next tf.Object) (changes []change) {
	for _, field := range next {
		key := field.Key.String()
		changes = append(changes, rules.diff(append(path, key), values.Get(old, key), field.Value)...)
	}
	for _, field := range old {
		if key := field.Key.String(); values.Get(next, key) == nil {
			changes = append(changes, rules.diff(append(path, key), field.Value, nil)...)
		}
	}
	return changes
}

// diffLists compares each new item with the old item that is most like it, unless the order counts. Items that have
// not changed are paired first, so that an item which is added or removed does not take another's partner.
func (rules ruleSet) diffLists(path []string, old, next tf.Tuple) (changes []change) {
	at := func(i int) []string { return append(path, values.Index(i)) }
	ordered := rules.at(path).DriftRule == releases.HashedAsJSON
	partners, taken := slices.Repeat([]int{-1}, len(next)), make([]bool, len(old))
	pairUp := func(distance func(i, j int) int, limit int) {
		for j := range next {
			best, least := -1, limit
			for i := 0; i < len(old) && partners[j] < 0 && least > 0; i++ {
				if !taken[i] && (!ordered || i == j) {
					if d := distance(i, j); d < least {
						best, least = i, d
					}
				}
			}
			if best >= 0 {
				partners[j], taken[best] = best, true
			}
		}
	}
	identical := func(i, j int) int {
		if reflect.DeepEqual(old[i], next[j]) {
			return 0
		}
		return 1
	}
	certainChanges := func(i, j int) int {
		return len(slices.DeleteFunc(rules.diff(at(j), old[i], next[j]), func(c change) bool {
			return c.hidden() || rules.missesChange(c)
		}))
	}
	pairUp(identical, 1)
	pairUp(certainChanges, 1)
	pairUp(certainChanges, math.MaxInt)

	for j, i := range partners {
		if i < 0 {
			changes = append(changes, change{at(j), nil, plain(next[j])})
			continue
		}
		for _, c := range rules.diff(at(j), old[i], next[j]) {
			if c.next == nil {
				c.path = slices.Concat(at(i), c.path[len(path)+1:])
			}
			changes = append(changes, c)
		}
	}
	for i, paired := range taken {
		if !paired {
			changes = append(changes, change{at(i), plain(old[i]), nil})
		}
	}
	return changes
}

// missesChange reports whether the change is to the number of a quantity whose hash has only its notation.
func (rules ruleSet) missesChange(c change) bool {
	return rules.at(c.path).DriftRule == releases.HashedNotation && c.old != nil && c.next != nil &&
		notation(values.Text(c.old)) == notation(values.Text(c.next))
}
