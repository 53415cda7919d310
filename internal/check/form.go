package check

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"strings"

	"github.com/genhcl/genhcl/internal/lazy"
	"github.com/genhcl/genhcl/tf"
)

// rule is one validate tag.
type rule struct {
	judge func(field reflect.Value) error
	text  form // of the field, or of each item in it
}

// form is what a piece of text must look like. Its pattern and length are the part
// that a JSON Schema can state; they pass whatever judge passes.
type form struct {
	judge   func(text string) error
	pattern string
	longest int
}

// matching makes a form that is no more than its pattern.
func matching(pattern, complaint string) form {
	compiled := lazy.Regexp(pattern)
	return form{pattern: pattern, judge: func(text string) error {
		if !compiled.MatchString(text) {
			return fmt.Errorf("%q %s", text, complaint)
		}
		return nil
	}}
}

// text makes a rule for a string or a tf.String.
func text(f form) rule {
	return rule{text: f, judge: func(field reflect.Value) error {
		if value, ok := reflect.TypeAssert[tf.String](field); ok {
			return f.check(value)
		}
		return f.judge(field.String())
	}}
}

var (
	bareReference    = lazy.Regexp(`^(var|local|module|data)\.`)
	oneInterpolation = lazy.Regexp(`^\$\{([^}]*)\}$`)
	shellVariable    = lazy.Regexp(`\$\{[A-Z][A-Z0-9_]*\}|\$[A-Z][A-Z0-9_]+`)
)

// leftover reports a variable that a guide expects a shell to fill in.
func leftover(text string) error {
	if variable := shellVariable.Get().FindString(text); variable != "" {
		return fmt.Errorf("holds %s, a leftover shell variable that nothing will fill in; write its value", variable)
	}
	return nil
}

// check judges literal text. Of an expression only the syntax is known.
func (f form) check(value tf.String) error {
	if value.IsExpression() {
		return value.Err()
	}
	literal, _ := value.Literal()
	err := f.judge(literal)
	if err == nil {
		return value.Err()
	}
	const hint = "%q is plain text here; for a Terraform expression write {expr: %s}"
	switch whole := oneInterpolation.Get().FindStringSubmatch(literal); {
	case strings.Contains(literal, "${AWS::"):
		return fmt.Errorf("%q holds a CloudFormation variable; write its value", literal)
	case shellVariable.MatchString(literal):
		return leftover(literal)
	case whole != nil:
		return fmt.Errorf(hint, literal, whole[1])
	case interpolation.MatchString(literal):
		return fmt.Errorf(hint, literal, `'"`+literal+`"'`)
	case bareReference.MatchString(literal):
		return fmt.Errorf(hint, literal, literal)
	}
	return err
}

// list makes a rule for a tf.List, or a slice of either kind of string, that has
// no item twice.
func list(f form) rule {
	return rule{text: f, judge: func(field reflect.Value) error {
		value := asList(field)
		items, ok := value.Items()
		if !ok {
			return value.Err()
		}
		seen := make(map[string]bool, len(items))
		return Each(items, func(item tf.String) error {
			err := f.check(item)
			if err == nil && seen[item.String()] {
				err = fmt.Errorf("%q is listed twice", item)
			}
			seen[item.String()] = true
			return err
		})
	}}
}

// each is [list] for a list that may repeat an item.
func each(f form) rule {
	return rule{text: f, judge: func(field reflect.Value) error {
		value := asList(field)
		return cmp.Or(value.Expression().Err(), Items(value, f.check))
	}}
}

// mapOf makes a rule for a tf.Map.
func mapOf(key, value form) rule {
	return rule{text: value, judge: func(field reflect.Value) error {
		entries, _ := reflect.TypeAssert[tf.Map](field)
		var problems Problems
		for k, v := range entries.Known() {
			if v.IsZero() {
				problems.addKey(k, errNoValue)
			}
			problems.addKey(k, cmp.Or(key.check(tf.Text(k)), value.check(v)))
		}
		problems.Nest("", entries.Expression().Err())
		return problems.Err()
	}}
}

var errNoValue = errors.New(`has no value; give one, or tf.Text("")`)

// someOf is [list] for a list that may not be empty.
func someOf(f form) rule {
	items := list(f)
	return rule{text: f, judge: func(field reflect.Value) error {
		if asList(field).IsEmpty() {
			return errors.New("is empty; give at least one")
		}
		return items.judge(field)
	}}
}

func asList(field reflect.Value) tf.List {
	switch value := field.Interface().(type) {
	case []string:
		return tf.TextList(value...)
	case []tf.String:
		return tf.ListOf(value...)
	}
	value, _ := reflect.TypeAssert[tf.List](field)
	return value
}
