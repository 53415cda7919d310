package kinds

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/internal/terraform/fields"
	"github.com/genhcl/genhcl/internal/terraform/values"
	"github.com/genhcl/genhcl/tf"
)

// parseType reads a type constraint with Terraform's own parser. The defaults are those of its optional attributes.
func parseType(source string) (cty.Type, *typeexpr.Defaults, error) {
	parsed, diags := hclsyntax.ParseExpression([]byte(source), "", hcl.InitialPos)
	if !diags.HasErrors() {
		t, defaults, more := typeexpr.TypeConstraintWithDefaults(parsed)
		if diags = more; !diags.HasErrors() {
			return t, defaults, nil
		}
	}
	return cty.NilType, nil, fmt.Errorf("%q is not a Terraform type. %s Write a type such as string, number, bool or "+
		"list(string), or remove the key to get the field's type", source, diags[0].Detail)
}

// FillsInDefaults reports whether a type has an attribute such as optional(string, "NoSchedule").
func FillsInDefaults(source string) bool {
	_, defaults, _ := parseType(source)
	return defaults != nil
}

// checkType reports a variable whose type is invalid, does not fit its default, or does not fit one of the fields.
func checkType(v tf.Variable, uses []fields.Use) error {
	t, _, err := parseType(v.Type)
	if err != nil {
		return check.Under("type", err)
	}
	for _, u := range uses {
		want, _, _ := parseType(fields.TypeOf(u.Type))
		have := t.WithoutOptionalAttributesDeep()
		if !have.Equals(want) && convert.GetConversionUnsafe(have, want) == nil {
			return check.Under("type", fmt.Errorf("%s does not fit %s, which takes %s; "+
				"change the type, or use another variable there", v.Type, fields.Key(u.Path), fields.TypeOf(u.Type)))
		}
	}
	_, err = typedDefault(v)
	return check.Under("default", err)
}

// typedDefault returns a variable's default as Terraform converts it to the variable's type. It is null if there is
// none.
func typedDefault(v tf.Variable) (cty.Value, error) {
	t, defaults, err := parseType(cmp.Or(v.Type, "any"))
	if err != nil || v.Default == nil {
		return cty.NullVal(cty.DynamicPseudoType), err
	}
	for range values.Expressions(v.Default) {
		return cty.NilVal, errors.New("takes no {expr: ...}, because Terraform reads a default before it " +
			"evaluates anything; write the value itself")
	}
	source := tf.Exprf("%s", v.Default)
	if err := source.Err(); err != nil {
		return cty.NilVal, err
	}
	// The source of a valid literal value always parses and evaluates.
	parsed, _ := hclsyntax.ParseTemplate([]byte(source.String()), "", hcl.InitialPos)
	value, _ := parsed.Value(nil)
	if defaults != nil && !value.IsNull() {
		value = defaults.Apply(value)
	}
	if value, err = convert.Convert(value, t); err != nil {
		return cty.NilVal, fmt.Errorf("does not fit the type %s: %w; change the default or the type",
			strings.Join(strings.Fields(v.Type), " "), err)
	}
	return value, nil
}

func hasObjects(constraint string) bool { return strings.Contains(constraint, "object(") }

// InputType returns the type of a variable that has none of its own, for a field of the given type. Terraform drops a
// misspelt key when it converts a value to an object type, before any validation can see it. So such a variable gets
// the type any, and its validation does the type's work.
func InputType(fieldType string) string {
	if hasObjects(fieldType) {
		return "any"
	}
	return fieldType
}
