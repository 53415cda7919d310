package check

import (
	"errors"
	"fmt"
	"reflect"
	"strings"
	"sync"
	"time"

	"github.com/go-playground/validator/v10"
)

var sharedValidator = sync.OnceValue(func() *validator.Validate {
	v := validator.New(validator.WithRequiredStructEnabled())
	v.RegisterTagNameFunc(func(field reflect.StructField) string { return field.Tag.Get("yaml") })
	for tag, rule := range rules {
		passes := func(field validator.FieldLevel) bool { return rule.validate(field.Field()) == nil }
		_ = v.RegisterValidation(tag, passes) // this fails only for an empty tag or a nil function
	}
	return v
})

// Struct validates a struct by its validate tags, and returns a problem for each invalid field.
func Struct[T any](config T) Problems {
	value := reflect.ValueOf(config)
	isZero := value.IsZero()
	if _, known := validWhenZero.Load(value.Type()); isZero && known {
		return nil
	}
	problems := asProblems(sharedValidator().Struct(value.Interface()))
	if isZero && problems == nil {
		validWhenZero.Store(value.Type(), true)
	}
	return problems
}

// validWhenZero caches the struct types whose zero value is valid. It saves time because most sections of a config are
// left out.
var validWhenZero sync.Map

// Fields is like [Struct], but validates only the fields with the given Go names.
func Fields[T any](config T, names ...string) Problems {
	return asProblems(sharedValidator().StructPartial(config, names...))
}

// asProblems converts the validator's error, which may be nil.
func asProblems(err error) (problems Problems) {
	failures, ok := errors.AsType[validator.ValidationErrors](err)
	if !ok {
		problems.Nest("", err)
	}
	for _, failure := range failures {
		_, field, _ := strings.Cut(failure.Namespace(), ".") // drop the struct type's name
		problems.Nest(strings.ReplaceAll(field, "[", ".["), describeFailure(failure))
	}
	return problems
}

// describeFailure returns the user's error for a failed validate tag. The validator keeps only whether a rule passed,
// so a genhcl rule is run again to get its message.
func describeFailure(failure validator.FieldError) error {
	switch tag := failure.Tag(); {
	case rules[tag].validate != nil:
		return rules[tag].validate(reflect.ValueOf(failure.Value()))
	case tag == "required":
		return errors.New("is required")
	case tag == "max" && failure.Kind() == reflect.Slice:
		count := reflect.ValueOf(failure.Value()).Len()
		return fmt.Errorf("has %d items, and Karpenter allows %s", count, failure.Param())
	case tag == "min" && failure.Kind() == reflect.Slice:
		return errors.New("is empty; list at least one item, or remove the key to get the default")
	case tag == "min":
		return fmt.Errorf("%v is too low: the minimum is %s", failure.Value(), failure.Param())
	case tag == "max":
		return fmt.Errorf("%v is too high: the maximum is %s", failure.Value(), failure.Param())
	case tag == "unique":
		return errors.New("lists an item twice; remove the duplicate")
	case tag == "oneof":
		return fmt.Errorf("%q is not one of %s", failure.Value(), strings.ReplaceAll(failure.Param(), " ", ", "))
	}
	return failure
}

// Shape is the part of a validate tag that a JSON Schema or a Terraform validation can express. For a list or a map,
// Min and Max limit its length, and the fields after them describe the items.
type Shape struct {
	Required bool
	// Min and Max are the limits of a number. An empty string means no limit.
	Min, Max  string
	OneOf     []string
	Pattern   string
	MaxLength int
	// Words says what text matches Pattern. It may be empty.
	Words string
	// Shortest and Longest are the limits of a duration, or 0.
	Shortest, Longest time.Duration
	Conditions        []Condition
	// NotEmpty says that a list needs an item, though the tag has no min.
	NotEmpty bool
	// Unique says that the API server refuses an item that is listed twice.
	Unique bool

	keys Form
}

// Keys returns the shape of a map's keys.
func (s Shape) Keys() Shape { return Shape{Pattern: s.keys.Pattern, Words: s.keys.Words} }

// ShapeOf returns the Shape of a validate tag, such as "required,rolename".
func ShapeOf(tag string) Shape {
	var shape Shape
	for part := range strings.SplitSeq(tag, ",") {
		switch name, parameter, _ := strings.Cut(part, "="); name {
		case "required":
			shape.Required = true
		case "unique":
			shape.Unique = true
		case "oneof":
			shape.OneOf = strings.Fields(parameter)
		case "min":
			shape.Min = parameter
		case "max":
			shape.Max = parameter
		default:
			if rule, ok := rules[name]; ok {
				shape.Pattern, shape.MaxLength, shape.Words = rule.form.Pattern, rule.form.MaxLength, rule.form.Words
				shape.Shortest, shape.Longest, shape.keys = rule.form.shortest, rule.form.longest, rule.keys
				shape.Conditions, shape.NotEmpty = rule.form.Conditions, rule.notEmpty
			}
		}
	}
	return shape
}
