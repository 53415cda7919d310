package kinds

import (
	"cmp"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/internal/karpenter/releases"
	"github.com/genhcl/genhcl/internal/terraform/fields"
)

// This file turns a field's validate tags into the rules that [withRules] gives a variable. Terraform 1.5 evaluates
// both sides of && and ||, so only ?: and try keep a test away from null.

// rule is one validation block. test is its source. words says what a valid value is, and of names the part of the
// variable that must be so, such as "effect". of is empty for the whole variable. strays, if set, is the source
// of a list of the keys that break the rule.
type rule struct{ test, of, words, strays string }

// place is a part of a variable.
type place struct {
	// subject is the part's source, and path is how the rows of lacks name it.
	subject, path string
	// depth counts the lists around the part.
	depth int
	// typed says that the variable has the field's type, so that every attribute exists and text is a string.
	typed bool
	// seesKeys says that the variable's type keeps every key that a caller writes. An object type drops the others.
	seesKeys bool
	// anyShape says that the variable's type lets a caller give an object for a list, or the reverse.
	anyShape bool
	// undeclared says that terraform.variables lacks the variable, which must then keep taking all that works.
	undeclared bool
	lacks      []releases.Field
	// smallestDisks is [nodes.Object.SmallestDisks] of the class that the variable is used in.
	smallestDisks map[string]int
}

// part returns a place inside p.
func (p place) part(subject, step string) place {
	p.subject, p.path = subject, p.path+"."+step
	return p
}

func (p place) is(words, format string, args ...any) []rule {
	return []rule{{test: fmt.Sprintf(format, append([]any{p.subject}, args...)...), words: words}}
}

// inside returns the rules of a part as rules of the value around it. The format has %s for the part's test.
func inside(rules []rule, format string, name func(of string) string) []rule {
	for i, r := range rules {
		rules[i].test, rules[i].of = fmt.Sprintf(format, r.test), name(r.of)
	}
	return rules
}

// or returns a function for [inside] that names a part which has no name yet.
func or(name string) func(string) string { return func(of string) string { return cmp.Or(of, name) } }

// These test the shape of a value. flatten takes a list, a tuple or a set, and nothing else.
const (
	aList, isList  = "a list", "can(flatten(%s))"
	aMap, isObject = "a map", "can(keys(%s))"
)

// shaped returns a rule for the shape of the part, and then the other rules, which pass if the shape is wrong.
func (p place) shaped(words, test string, others []rule) []rule {
	if !p.anyShape {
		return others
	}
	return append(p.is(words, test), p.onlyIf(test, others)...)
}

// onlyIf returns rules that pass if the part fails a test of its shape, so that only the true message is shown.
func (p place) onlyIf(test string, rules []rule) []rule {
	if !p.anyShape {
		return rules
	}
	return inside(rules, fmt.Sprintf(test, p.subject)+" ? %s : true", or(""))
}

// ifComparable returns rules that pass if a key that they read is missing, which another rule reports.
func ifComparable(rules []rule) []rule { return inside(rules, "try(%s, true)", or("")) }

func (p place) rules(t reflect.Type, shape check.Shape) []rule {
	switch t = fields.Plain(t); t.Kind() {
	case reflect.String:
		rules := p.textRules(shape)
		for _, c := range shape.Conditions {
			rules = append(rules, p.is(c.Words, c.Test)...)
		}
		return rules
	case reflect.Bool:
		if p.typed {
			return nil
		}
		return p.is("true or false", "can(tobool(%s))")
	case reflect.Int, reflect.Float64:
		return p.numberRules(shape, t.Kind() == reflect.Int)
	case reflect.Slice:
		return p.listRules(t, shape)
	case reflect.Map:
		keys := p.part("key", "*").textRules(shape.Keys())
		items := p.part("value", "*").textRules(shape)
		if !p.typed && len(keys)+len(items) == 0 {
			return p.is("a map of text", "can([for value in values(%s) : tostring(value)])")
		}
		each := "alltrue([for value in values(" + p.subject + ") : %s])"
		if p.undeclared {
			each = "alltrue([for value in values(" + p.subject + ") : %s if value != null])"
		}
		return p.shaped(aMap, isObject, slices.Concat(
			inside(keys, "alltrue([for key in keys("+p.subject+") : %s])", or("each key")),
			inside(items, each, or("each value"))))
	case reflect.Struct:
		return p.objectRules(t)
	default:
		return nil
	}
}

func (p place) textRules(shape check.Shape) []rule {
	var words, quoted []string
	for _, word := range shape.OneOf {
		if !slices.ContainsFunc(p.lacks, func(f releases.Field) bool { return f.Path == p.path && f.Value == word }) {
			words, quoted = append(words, word), append(quoted, strconv.Quote(word))
		}
	}
	if shape.MaxLength > 0 && !p.typed { // length takes no number
		p.subject = "tostring(" + p.subject + ")"
	}
	const start = `"2000-01-01T00:00:00Z"`
	switch {
	case len(words) == 1:
		return p.is(words[0], "%s == %s", quoted[0])
	case words != nil:
		return p.is("one of "+strings.Join(words, ", "), "contains([%[2]s], %[1]s)", strings.Join(quoted, ", "))
	case shape.Longest > 0:
		end := func(d time.Duration) string {
			return time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC).Add(d).Format(time.RFC3339)
		}
		return p.is(shape.Words, "try(timecmp(timeadd(%[2]s, %[1]s), %[3]q) >= 0 && "+
			"timecmp(timeadd(%[2]s, %[1]s), %[4]q) <= 0, false)", start, end(shape.Shortest), end(shape.Longest))
	case shape.Pattern != "":
		words := cmp.Or(shape.Words, "text that matches "+shape.Pattern)
		return []rule{{test: ShapeCondition(p.subject, shape), words: words}}
	case shape.MaxLength > 0:
		return p.is(fmt.Sprintf("at most %d characters", shape.MaxLength), "length(%s) <= %d", shape.MaxLength)
	}
	return nil
}

func (p place) numberRules(shape check.Shape, whole bool) []rule {
	words, tests := "a number", []string{}
	if whole {
		words, tests = "a whole number", []string{p.subject + " % 1 == 0"}
	}
	if shape.Min != "" {
		tests = append(tests, p.subject+" >= "+shape.Min)
	}
	if shape.Max != "" {
		tests = append(tests, p.subject+" <= "+shape.Max)
	}
	switch {
	case len(tests) == 0:
		return nil
	case shape.Min != "" && shape.Max != "" && shape.Max != strconv.Itoa(math.MaxInt32):
		words += " from " + shape.Min + " to " + shape.Max
	case shape.Min != "":
		words += " of " + shape.Min + " or more"
	}
	return []rule{{test: strings.Join(tests, " && "), words: words}}
}

const notEmpty = "a list that is not empty"

func (p place) listRules(t reflect.Type, shape check.Shape) (rules []rule) {
	if shape.Min == "1" {
		rules = p.is(notEmpty, "length(%s) >= 1")
	} else if shape.Min != "" {
		rules = p.is("a list of at least "+shape.Min+" items", "length(%s) >= %s", shape.Min)
	}
	if shape.Max != "" {
		rules = append(rules, p.is("a list of at most "+shape.Max+" items", "length(%s) <= %s", shape.Max)...)
	}
	item := p.part(fields.LoopName(p.depth), "*")
	item.depth++
	shape.Min, shape.Max = "", ""
	each := "alltrue([for " + item.subject + " in " + p.subject + " : %s])"
	rules = append(rules, inside(item.rules(t.Elem(), shape), each, or("each item"))...)
	for i, r := range rules {
		if r.strays != "" {
			rules[i].strays = fmt.Sprintf("flatten([for %s in %s : try(%s, [])])", item.subject, p.subject, r.strays)
		}
	}
	return p.shaped(aList, isList, append(rules, ifComparable(p.acrossItems(t.Elem(), item.subject, shape))...))
}

func (p place) objectRules(t reflect.Type) (rules []rule) {
	if p.seesKeys {
		var keys []string
		for key := range fields.Keys(t) {
			keys = append(keys, key)
		}
		strays := fmt.Sprintf("setsubtract(keys(%s), %s)", p.subject, textList(keys))
		rules = []rule{{
			test: "length(" + strays + ") == 0", words: "an object with no other keys than " + strings.Join(keys, ", "),
			strays: "sort(" + strays + ")",
		}}
	}
	for key, f := range fields.Keys(t) {
		part, shape := p.part(p.subject+"."+key, key), fields.ShapeOf(f.Tag)
		lacked := func(f releases.Field) bool { return f.Path == part.path && f.Value == "" }
		if at := slices.IndexFunc(p.lacks, lacked); at >= 0 {
			words := "left out, since the module's Karpenter release lacks it"
			rules = append(rules, rule{test: p.isUnset(key), of: key, words: words})
			continue
		}
		format, found := p.isUnset(key)+" ? true : %s", part.rules(f.Type, shape)
		if shape.Required {
			format, found = "%s", p.onlyIf(isObject, found)
		}
		rules = append(rules, inside(found, format, func(of string) string {
			if of == "" {
				return key
			}
			return of + " of " + key
		})...)
	}
	return append(rules, p.acrossKeys(t)...)
}

// isUnset returns the test that an object lacks a key.
func (p place) isUnset(key string) string {
	if p.typed {
		return p.subject + "." + key + " == null"
	}
	return "try(" + p.subject + "." + key + ", null) == null"
}

// textList returns the source of a list of words that need no escapes.
func textList(words []string) string { return `["` + strings.Join(words, `", "`) + `"]` }
