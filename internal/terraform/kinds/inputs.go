package kinds

import (
	"fmt"
	"slices"
	"strconv"
	"sync"

	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/tf"
)

// Input is a variable that a module offers in place of one field of a cloud's config.
type Input struct {
	variable tf.Variable
	meaning  string // the description, less what happens if the variable is null
	// test is the source of its validation, and rule says that in words.
	test, rule string
	// given is the field's expression, and is unset if it has none.
	given tf.String
	// fill sets the field to the variable. It is nil if the config settles the field, or has no use for it.
	fill func(variable tf.String)
}

// Text returns a required input for a field. rule says the shape in words.
func Text(field *tf.String, name, meaning string, shape check.Shape, rule string) Input {
	in := Input{variable: tf.Variable{Name: name, Type: "string", Description: meaning, NotNull: true}, meaning: meaning}
	if field.IsExpression() {
		in.given = *field
	} else if field.IsZero() {
		in.fill = func(variable tf.String) { *field = variable }
	}
	in.test, in.rule = Fits("var."+name, shape), rule
	return in
}

// Optional lets a [Text] be null, and says what happens then.
func (in Input) Optional(without string) Input {
	v := &in.variable
	v.Default, v.NotNull, v.Description = tf.Null(), false, in.meaning+" If it is null, "+without+"."
	in.test = "var." + v.Name + " == null ? true : " + in.test
	return in
}

// If offers the input only if the config has a use for it.
func (in Input) If(wanted bool) Input {
	if !wanted {
		in.fill = nil
	}
	return in
}

// List returns a required input for a list of one or more items.
func List(field *tf.List, name, meaning string, shape check.Shape, rule string) Input {
	in := Input{variable: tf.Variable{Name: name, Type: "list(string)", Description: meaning, NotNull: true}, given: field.Expression()}
	if field.IsZero() {
		in.fill = func(variable tf.String) { *field = variable.AsList() }
	}
	in.test, in.rule = fmt.Sprintf("length(var.%s) > 0 && alltrue([for id in var.%[1]s : %s])", name, Fits("id", shape)), rule
	return in
}

// Tags returns the input tags, which is laid over the field. each is a further test of key and value.
func Tags(field *tf.Map, most, longestKey, longestValue int, each, rule string) Input {
	const meaning = "Tags for every resource that takes them. They are laid over any that the module sets itself."
	in := Input{
		variable: tf.Variable{Name: "tags", Type: "map(string)", Description: meaning, Default: tf.Object{}, NotNull: true},
		given:    field.Expression(), fill: func(variable tf.String) { *field = tf.Merge(*field, variable.AsMap()) },
	}
	in.rule, in.test = rule, fmt.Sprintf(
		`length(var.tags) <= %d && alltrue([for key, value in var.tags : try(key != "" && length(key) <= %d && length(value) <= %d, false) && %s])`,
		most, longestKey, longestValue, each)
	return in
}

// Fits returns the source of a test that the subject has a shape.
func Fits(subject string, shape check.Shape) string {
	test := "can(regex(" + strconv.Quote(shape.Pattern) + ", " + subject + "))"
	if shape.MaxLength > 0 {
		test += fmt.Sprintf(" && length(%s) <= %d", subject, shape.MaxLength)
	}
	return test
}

// declare fills the inputs' fields, and returns the module's variables. own are those that the
// config's expressions refer to. One that is named like an input is that input, and then cannot be null.
func declare(inputs []Input, own []tf.Variable) []tf.Variable {
	var variables []tf.Variable
	own = slices.Clone(own)
	for _, in := range inputs {
		variable := in.variable
		taken := slices.IndexFunc(own, func(v tf.Variable) bool { return v.Name == variable.Name })
		if taken >= 0 && variable.Ref().Optional() { // the config's expression has no use for null
			variable.Default, variable.NotNull, variable.Description = own[taken].Default, own[taken].Default == nil, in.meaning
		}
		switch {
		case taken >= 0 && in.given.String() == variable.Ref().String():
		case in.fill != nil:
			in.fill(variable.Ref())
		default:
			continue
		}
		variable.Validations = []tf.Condition{{Test: parsed(in.test), Message: tf.Text("The input " + variable.Name + " " + in.rule + ".")}}
		if variables = append(variables, variable); taken >= 0 {
			own = slices.Delete(own, taken, taken+1)
		}
	}
	return append(variables, own...)
}

// tests holds each test's source and its expression. HCL's parser is slow, and a fleet asks for the same few.
var tests sync.Map

func parsed(source string) tf.String {
	test, _ := tests.LoadOrStore(source, sync.OnceValue(func() tf.String { return tf.Expr(source) }))
	return test.(func() tf.String)()
}
