package check

import (
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"strings"
	"sync"

	"github.com/go-playground/validator/v10"

	"github.com/genhcl/genhcl/tf"
)

// rule judges the value of one field.
type rule func(field reflect.Value) error

// rules holds our own tags. Of the stock ones, only required, omitempty and
// oneof are used: the others do not know text from an expression.
var rules = map[string]rule{
	"clustername":     text(clusterName.check),
	"clusterarn":      text(clusterARN),
	"region":          text(region),
	"issuer":          text(issuer),
	"oidcproviderarn": text(oidcProviderARN),
	"rolename":        text(roleName.check),
	"rolepath":        text(rolePath),
	"profilename":     text(instanceProfileName.check),
	"queuename":       text(queueName.check),
	"queuearn":        text(queueARN),
	"fargatename":     text(fargateProfileName),
	"subnetids":       list(subnetID),
	"tags":            tags,
	"namespace":       text(namespace.check),
	"serviceaccount":  text(serviceAccount.check),
	"release":         text(karpenterRelease),
}

var newValidator = sync.OnceValues(func() (*validator.Validate, error) {
	v := validator.New(validator.WithRequiredStructEnabled())
	v.RegisterTagNameFunc(func(field reflect.StructField) string { return field.Tag.Get("yaml") })
	for tag, judge := range rules {
		passes := func(field validator.FieldLevel) bool { return judge(field.Field()) == nil }
		if err := v.RegisterValidation(tag, passes); err != nil {
			return nil, err
		}
	}
	return v, nil
})

// Struct returns every field of a struct that breaks its validate tag.
func Struct[T any](config T) Problems {
	var problems Problems
	v, err := newValidator()
	if err == nil {
		err = v.Struct(config)
	}
	failures, ok := errors.AsType[validator.ValidationErrors](err)
	if !ok {
		problems.Nest("", err)
	}
	for _, failure := range failures {
		_, field, _ := strings.Cut(failure.Namespace(), ".") // it starts with the type's name
		problems.Nest(field, explain(failure))
	}
	return problems
}

func explain(failure validator.FieldError) error {
	switch tag := failure.Tag(); {
	case rules[tag] != nil:
		return rules[tag](reflect.ValueOf(failure.Value()))
	case tag == "required":
		return errors.New("is required")
	case tag == "oneof":
		return fmt.Errorf("%q is not one of %s", failure.Value(), strings.ReplaceAll(failure.Param(), " ", ", "))
	}
	return failure
}

// text makes a rule for a string or a tf.String.
func text(judge func(string) error) rule {
	return func(field reflect.Value) error {
		if value, ok := reflect.TypeAssert[tf.String](field); ok {
			return textOrExpression(value, judge)
		}
		return judge(field.String())
	}
}

var looksLikeExpression = regexp.MustCompile(`^(\$\{|(var|local|module|data)\.)`)

// textOrExpression judges literal text. Of an expression only the syntax is known.
func textOrExpression(value tf.String, judge func(string) error) error {
	if value.IsExpression() {
		return value.Err()
	}
	literal, _ := value.Literal()
	err := judge(literal)
	if err != nil && looksLikeExpression.MatchString(literal) {
		return fmt.Errorf("%q is plain text here; for a Terraform expression write {expr: %s}", literal, strings.Trim(literal, "${}"))
	}
	return err
}

// list makes a rule for a tf.List that has at least one item, and none twice.
func list(judge func(string) error) rule {
	return func(field reflect.Value) error {
		value, _ := reflect.TypeAssert[tf.List](field)
		items, ok := value.Items()
		if !ok {
			return value.Err()
		}
		if len(items) == 0 {
			return errors.New("is empty; give at least one")
		}
		var problems Problems
		seen := map[string]bool{}
		for i, item := range items {
			problems.Nest(Index(i), textOrExpression(item, judge))
			if seen[item.String()] {
				problems.Addf(Index(i), "%q is listed twice", item)
			}
			seen[item.String()] = true
		}
		return problems.Err()
	}
}
