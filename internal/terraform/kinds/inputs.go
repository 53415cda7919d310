package kinds

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/internal/terraform/values"
	"github.com/genhcl/genhcl/tf"
)

// Input is a variable of a generated module. It supplies one field of a cloud's config, if the config leaves the field
// out.
type Input struct {
	variable tf.Variable
	// description is the variable's description without the sentence that [Input.Optional] adds.
	description string
	// condition is the HCL source of the variable's validation, and rule is the same in words, for its error message.
	condition, rule string
	// shape is what the value, or each of its items, must match. It validates a default.
	shape check.Shape
	// expression is the expression that the config has in the field. It is unset if the field has no expression.
	expression tf.String
	// fill sets the field to a reference to the variable. It is nil if the config sets the field or does not need it.
	fill func(variable tf.String)
}

// Text returns a required string input for a field. The value must match the pattern and length in shape. rule says the
// same in words for the error message, as in "must be a GUID".
func Text(field *tf.String, name, description string, shape check.Shape, rule string) Input {
	in := Input{description: description, condition: ShapeCondition("var."+name, shape), rule: rule, shape: shape}
	in.variable = tf.Variable{Name: name, Type: "string", Description: description, NotNull: true}
	if field.IsExpression() {
		in.expression = *field
	} else if field.IsZero() {
		in.fill = func(variable tf.String) { *field = variable }
	}
	return in
}

// Optional makes a [Text] input default to null. whenNull completes the sentence "If it is null, ..." in the
// description.
func (in Input) Optional(whenNull string) Input {
	v := &in.variable
	v.Default, v.NotNull, v.Description = tf.Null(), false, in.description+" If it is null, "+whenNull+"."
	in.condition = "var." + v.Name + " == null ? true : " + in.condition
	return in
}

// If leaves the input out of the module unless wanted is true.
func (in Input) If(wanted bool) Input {
	if !wanted {
		in.fill = nil
	}
	return in
}

// List is like [Text], for a list of one or more strings. Every item must have the shape.
func List(field *tf.List, name, description string, shape check.Shape, rule string) Input {
	in := Input{expression: field.Expression(), rule: rule, shape: shape}
	in.variable = tf.Variable{Name: name, Type: "list(string)", Description: description, NotNull: true}
	if field.IsZero() {
		in.fill = func(variable tf.String) { *field = variable.AsList() }
	}
	in.condition = fmt.Sprintf("length(var.%s) > 0 && alltrue([for id in var.%[1]s : %s])",
		name, ShapeCondition("id", shape))
	return in
}

// Tags returns the optional input "tags", whose entries override the tags in field. tagTest is a further HCL condition
// that every tag must meet. The condition can refer to the tag as key and value.
func Tags(field *tf.Map, maxTags, maxKey, maxValue int, tagTest, rule string) Input {
	const description = "Tags for every resource that takes them. They are laid over any that the module sets itself."
	in := Input{expression: field.Expression(), rule: rule}
	in.variable = tf.Variable{
		Name: "tags", Type: "map(string)", Description: description, Default: tf.Object{}, NotNull: true,
	}
	in.fill = func(variable tf.String) { *field = tf.Merge(*field, variable.AsMap()) }
	in.condition = fmt.Sprintf(
		`length(var.tags) <= %d && alltrue([for key, value in var.tags : `+
			`try(key != "" && length(key) <= %d && length(value) <= %d, false) && %s])`,
		maxTags, maxKey, maxValue, tagTest)
	return in
}

// ShapeCondition returns the HCL source of a condition that is true if a value matches the shape's pattern and length.
// subject is the value's HCL source, such as var.region.
func ShapeCondition(subject string, shape check.Shape) string {
	condition := "can(regex(" + strconv.Quote(shape.Pattern) + ", " + subject + "))"
	if shape.MaxLength > 0 {
		condition += fmt.Sprintf(" && length(%s) <= %d", subject, shape.MaxLength)
	}
	return condition
}

// accepts reports whether all the text in a default has the input's shape.
func (in Input) accepts(value tf.Value) bool {
	pattern := regexp.MustCompile(in.shape.Pattern)
	for _, part := range values.Walk(value) {
		if text, isText := part.(tf.String); isText && (!pattern.MatchString(text.String()) ||
			(in.shape.MaxLength > 0 && check.Length(text.String(), "", in.shape.MaxLength) != nil)) {
			return false
		}
	}
	return true
}

// declare sets each config field that needs an input to a reference to the input's variable. It returns all of the
// module's variables.
//
// userVariables are the variables that the config's own expressions refer to. If a user variable has the name of an
// input, the two become one variable, which cannot be null.
func declare(inputs []Input, userVariables []tf.Variable) Variables {
	var offered []Input
	userVariables = slices.Clone(userVariables)
	for _, in := range inputs {
		variable := in.variable
		same := slices.IndexFunc(userVariables, func(v tf.Variable) bool { return v.Name == variable.Name })
		if same >= 0 && variable.Ref().Optional() { // the config's expression needs a value
			variable.Default, variable.Description = userVariables[same].Default, in.description
			variable.NotNull = variable.Default == nil
		}
		switch {
		case same >= 0 && in.expression.String() == variable.Ref().String():
		// The field already refers to the variable.
		case in.fill != nil:
			in.fill(variable.Ref())
		default:
			continue
		}
		variable.Validations = []tf.Condition{{
			Test:    tf.Expr(in.condition),
			Message: tf.Text("The input " + variable.Name + " " + in.rule + "."),
		}}
		variable.Allowed = []string{strings.TrimPrefix(in.rule, "must be ")}
		in.variable = variable
		offered = append(offered, in)
		if same >= 0 {
			userVariables = slices.Delete(userVariables, same, same+1)
		}
	}
	return Variables{offered, userVariables}
}
