package kinds

import (
	"slices"
	"strings"

	"github.com/genhcl/genhcl/internal/terraform/fields"
	"github.com/genhcl/genhcl/tf"
)

// withRules returns the variable with the validation of each field that it is used in. If the variable is undeclared, a
// string passes if it is empty.
func withRules(v tf.Variable, uses []fields.Use, target Target, undeclared bool) tf.Variable {
	name := "var." + v.Name
	var rules []rule
	for _, u := range uses {
		shape, want := shapeOfUse(u, undeclared), fields.TypeOf(u.Type)
		typed := slices.Equal(strings.Fields(v.Type), strings.Fields(want))
		object := target.object(u)
		p := place{
			subject: name, path: "default", typed: typed, seesKeys: !hasObjects(v.Type), lacks: target.lackedWithin(u),
			anyShape: strings.Contains(v.Type, "any"), undeclared: undeclared, smallestDisks: object.SmallestDisks,
		}
		found := slices.Concat(p.rules(u.Type, shape), p.sizeRules(u, object), p.limitRules(u),
			p.budgetRules(v, u, object))
		if !undeclared {
			found = append(found, p.declaredRules(u)...)
		}
		if v.Type == "any" && hasObjects(want) {
			v.Shape = want
		}
		for _, r := range found {
			if !typed && !cannotFail(r.test) { // a value of another type may not convert
				r.test = "try(" + r.test + ", false)"
			}
			if undeclared && want == "string" && !fields.IsPlain(u.Type) {
				r.test = name + ` == "" || ` + r.test
			}
			if !slices.Contains(rules, r) {
				rules = append(rules, r)
			}
		}
	}
	v.Validations, v.Allowed = slices.Clip(v.Validations), slices.Concat(v.Allowed, allowed(rules))
	for _, r := range rules {
		message := tf.Text("The input " + v.Name + " must be " + r.words + ".")
		if r.of != "" {
			message = tf.Text("In the input " + v.Name + ", " + r.of + " must be " + r.words + ".")
		}
		if r.strays != "" {
			message = tf.Concat(message, tf.Expr(`try(format(" It has the key %s.", `+r.strays+`[0]), "")`))
		}
		if !v.NotNull {
			r.test = name + " == null ? true : " + r.test
		}
		v.Validations = append(v.Validations, tf.Condition{Test: tf.Expr(r.test), Message: message})
	}
	return v
}

// allowed returns the rules in words for the README, with one entry for each field of the variable.
func allowed(rules []rule) (entries []string) {
	for _, r := range rules {
		if field, isItem := strings.CutPrefix(r.of, "each item of "); isItem {
			r.of, r.words = field, "each item is "+r.words
		}
		at := slices.IndexFunc(entries, func(entry string) bool { return strings.HasPrefix(entry, r.of+": ") })
		switch {
		case r.words == aList || r.words == aMap: // the type says so
		case r.of == "":
			entries = append(entries, r.words)
		case at >= 0:
			entries[at] += "; " + r.words
		default:
			entries = append(entries, r.of+": "+r.words)
		}
	}
	return entries
}

// cannotFail reports whether a test is one call of can or try.
func cannotFail(test string) bool {
	return strings.HasPrefix(test, "try(") &&
		(strings.HasSuffix(test, ", false)") || strings.HasSuffix(test, ", true)")) ||
		strings.HasPrefix(test, "can(") && strings.HasSuffix(test, "))")
}
