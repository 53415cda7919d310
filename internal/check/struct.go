package check

import (
	"errors"
	"fmt"
	"reflect"
	"strings"
	"sync"

	"github.com/go-playground/validator/v10"
)

var newValidator = sync.OnceValues(func() (*validator.Validate, error) {
	v := validator.New(validator.WithRequiredStructEnabled())
	v.RegisterTagNameFunc(func(field reflect.StructField) string { return field.Tag.Get("yaml") })
	for tag, rule := range rules {
		passes := func(field validator.FieldLevel) bool { return rule.validate(field.Field()) == nil }
		if err := v.RegisterValidation(tag, passes); err != nil {
			return nil, err
		}
	}
	return v, nil
})

// Struct returns every field of a struct that breaks its validate tag.
func Struct[T any](config T) Problems {
	value := reflect.ValueOf(config)
	unset := value.IsZero()
	if _, known := soundWhenUnset.Load(value.Type()); unset && known {
		return nil
	}
	problems := run(func(v *validator.Validate) error { return v.Struct(value.Interface()) })
	if unset && problems == nil {
		soundWhenUnset.Store(value.Type(), true)
	}
	return problems
}

// soundWhenUnset holds the types whose zero value has passed, since most sections are left out.
var soundWhenUnset sync.Map

// Fields is [Struct] for only some fields, given by their names in Go.
func Fields[T any](config T, names ...string) Problems {
	return run(func(v *validator.Validate) error { return v.StructPartial(config, names...) })
}

func run(validate func(*validator.Validate) error) Problems {
	var problems Problems
	v, err := newValidator()
	if err == nil {
		err = validate(v)
	}
	failures, ok := errors.AsType[validator.ValidationErrors](err)
	if !ok {
		problems.Nest("", err)
	}
	for _, failure := range failures {
		_, field, _ := strings.Cut(failure.Namespace(), ".") // it starts with the type's name
		problems.Nest(strings.ReplaceAll(field, "[", ".["), explain(failure))
	}
	return problems
}

func explain(failure validator.FieldError) error {
	switch tag := failure.Tag(); {
	case rules[tag].validate != nil:
		return rules[tag].validate(reflect.ValueOf(failure.Value()))
	case tag == "required":
		return errors.New("is required")
	case tag == "max" && failure.Kind() == reflect.Slice:
		return fmt.Errorf("has %d items, and Karpenter allows %s", reflect.ValueOf(failure.Value()).Len(), failure.Param())
	case tag == "min" && failure.Kind() == reflect.Slice:
		return errors.New("is empty; give at least one, or remove the key for the default")
	case tag == "min":
		return fmt.Errorf("%v is too low: the least allowed is %s", failure.Value(), failure.Param())
	case tag == "max":
		return fmt.Errorf("%v is too high: the most allowed is %s", failure.Value(), failure.Param())
	case tag == "unique":
		return errors.New("lists something twice")
	case tag == "oneof":
		return fmt.Errorf("%q is not one of %s", failure.Value(), strings.ReplaceAll(failure.Param(), " ", ", "))
	}
	return failure
}
