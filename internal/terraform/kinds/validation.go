package kinds

import (
	"slices"
	"strings"

	"github.com/genhcl/genhcl/internal/terraform/fields"
	"github.com/genhcl/genhcl/tf"
)

// withRules returns the variable with the validation of each field that it is used in. If the variable is undeclared, a
// string passes if it is empty.
func withRules(v tf.Variable, uses []fields.Use, lacks Lacks, undeclared bool) tf.Variable {
	name := "var." + v.Name
	var rules []rule
	for _, u := range uses {
		shape, want := fields.ShapeOf(u.Tag), fields.TypeOf(u.Type)
		if u.IsItem {
			shape.Min, shape.Max = "", ""
		}
		typed := slices.Equal(strings.Fields(v.Type), strings.Fields(want))
		class := lacks.class(u)
		p := place{
			subject: name, path: "default", typed: typed, seesKeys: !hasObjects(v.Type), lacks: lacks.within(u),
			smallestDisks: class.SmallestDisks,
		}
		found := append(p.rules(u.Type, shape), p.sizeRules(u, class)...)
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
	v.Validations, v.Allowed = slices.Clip(v.Validations), slices.Clip(v.Allowed)
	for _, r := range rules {
		message, allowed := "The input "+v.Name+" must be "+r.words+".", r.words
		if r.of != "" {
			message, allowed = "In the input "+v.Name+", "+r.of+" must be "+r.words+".", r.of+": "+r.words
		}
		if !v.NotNull {
			r.test = name + " == null ? true : " + r.test
		}
		v.Validations = append(v.Validations, tf.Condition{Test: tf.Expr(r.test), Message: tf.Text(message)})
		v.Allowed = append(v.Allowed, allowed)
	}
	return v
}

// cannotFail reports whether a test is one call of can or try.
func cannotFail(test string) bool {
	return strings.HasPrefix(test, "try(") &&
		(strings.HasSuffix(test, ", false)") || strings.HasSuffix(test, ", true)")) ||
		strings.HasPrefix(test, "can(") && strings.HasSuffix(test, "))")
}
