package testkit

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// This file evaluates one request at a time, as IAM's documentation describes. It shares no code with the product's
// evaluator, which compares whole sets of requests, so the tests can check one against the other.

// Request is one call to AWS.
type Request struct {
	Action, Resource string
	Context          map[string][]string
}

var compiled sync.Map

// Like reports whether text matches a pattern with * and ?.
func Like(pattern, text string) bool {
	if !strings.ContainsAny(pattern, "*?") {
		return pattern == text
	}
	expression, known := compiled.Load(pattern)
	if !known {
		expression = regexp.MustCompile("^" +
			strings.NewReplacer(`\*`, ".*", `\?`, ".").Replace(regexp.QuoteMeta(pattern)) + "$")
		compiled.Store(pattern, expression)
	}
	return expression.(*regexp.Regexp).MatchString(text)
}

// Hold reports whether all the conditions are true for a request's context keys.
func (c Conditions) Hold(context map[string][]string) bool {
	for operator, tests := range c {
		for key, listed := range tests {
			if !passes(operator, listed, context[key]) {
				return false
			}
		}
	}
	return true
}

func passes(operator string, listed, given []string) bool {
	has := func(part string) bool { return strings.Contains(operator, part) }
	good := 0
	for _, value := range given {
		if has("Not") != slices.ContainsFunc(listed, func(want string) bool {
			return want == value || (has("Like") && Like(want, value)) ||
				(has("IgnoreCase") && strings.EqualFold(want, value))
		}) {
			good++
		}
	}
	switch {
	case operator == "Null":
		return (listed[0] == "true") == (len(given) == 0)
	case has("ForAllValues"):
		return good == len(given)
	case len(given) == 0:
		return has("IfExists") || (has("Not") && !has("ForAnyValue"))
	}
	return good > 0
}

// Allows reports whether the grant allows a request.
func (g Grant) Allows(r Request) bool {
	return g.Action == r.Action && Like(g.Resource, r.Resource) && g.Conditions.Hold(r.Context)
}

// Probes returns sample requests that the grant allows: one for each combination of the values in its conditions. They
// have no context key that the conditions do not test.
func (g Grant) Probes() []Request {
	fill := strings.NewReplacer("*", "x").Replace
	contexts := []map[string][]string{{}}
	for operator, tests := range g.Conditions {
		for key, listed := range tests {
			var next []map[string][]string
			for _, context := range contexts {
				if strings.HasSuffix(operator, "IfExists") {
					next = append(next, context)
				}
				for _, value := range listed {
					with := maps.Clone(context)
					with[key] = []string{fill(value)}
					next = append(next, with)
				}
			}
			contexts = next
		}
	}
	probes := make([]Request, len(contexts))
	for i, context := range contexts {
		probes[i] = Request{g.Action, fill(g.Resource), context}
	}
	return probes
}

// Uncovered returns the needed grants that the held grants do not fully cover, as tested with [Grant.Probes].
func Uncovered(needed, held []Grant) []Grant {
	return slices.DeleteFunc(slices.Clone(needed), func(need Grant) bool {
		return !slices.ContainsFunc(need.Probes(), func(probe Request) bool {
			return !slices.ContainsFunc(held, func(g Grant) bool { return g.Allows(probe) })
		})
	})
}
