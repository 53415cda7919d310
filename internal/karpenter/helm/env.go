package helm

import (
	"slices"
	"strings"

	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/internal/terraform/values"
	"github.com/genhcl/genhcl/tf"
)

const envKey = "controller.env"

// Env is the environment that genhcl gives the controller.
type Env []Variable

// Variable is one entry of it.
type Variable struct {
	Name string
	// Value is left out if it is unset, and then Secret and SecretKey must be set, or the whole entry is.
	Value             tf.String
	Secret, SecretKey string
	// From is the config's key for it. If there is one, the user's values cannot set the variable.
	From string
}

func (v Variable) entry() tf.Value {
	entry := tf.Object{}.With("name", tf.Text(v.Name))
	switch text, literal := v.Value.Literal(); {
	case v.Secret != "":
		return values.Set(entry, "valueFrom.secretKeyRef", tf.Object{}.With("name", tf.Text(v.Secret)).With("key", tf.Text(v.SecretKey)))
	case literal: // in which Kubernetes would expand $(NAME)
		return entry.With("value", tf.Text(strings.ReplaceAll(text, "$", "$$")))
	case v.Value.IsZero():
		return nil
	}
	return entry.With("value", v.Value)
}

// entries leaves out the variables that the user's list has.
func (e Env) entries(theirs tf.Tuple) (list tf.Tuple) {
	for _, variable := range e {
		if entry := variable.entry(); entry != nil && find(theirs, variable.Name) < 0 {
			list = append(list, entry)
		}
	}
	return list
}

func find(list tf.Tuple, name string) int {
	return slices.IndexFunc(list, func(entry tf.Value) bool { return values.Text(values.Get(entry, "name")) == name })
}

// Into returns genhcl's values with the environment, and the user's with it kept: a list of
// theirs would replace ours.
func (e Env) Into(own, given tf.Object) (tf.Object, tf.Object) {
	ours := e.entries(nil)
	if len(ours) == 0 {
		return own, given
	}
	switch theirs := At(given, envKey).(type) {
	case tf.Tuple:
		given = values.Set(given, envKey, slices.Concat(e.entries(theirs), theirs))
	case tf.String:
		if theirs.IsZero() { // null
			given = values.Set(given, envKey, ours)
		} else {
			given = values.Set(given, envKey, tf.Call("flatten", tf.Tuple{ours, theirs}))
		}
	}
	return values.Set(own, envKey, ours), given
}

// Check reports values that would take the environment away, or set a variable that has a key of its own.
func (e Env) Check(given tf.Object) error {
	var problems check.Problems
	if _, isMapping := At(given, "controller").(tf.Object); !isMapping && At(given, "controller") != nil {
		problems.Addf("controller", "must be a mapping, or it replaces the controller's environment")
	}
	env := At(given, envKey)
	theirs, isList := env.(tf.Tuple)
	if text, isText := env.(tf.String); env != nil && !isList && (!isText || (!text.IsZero() && !text.IsExpression())) {
		problems.Addf(envKey, "must be a list, such as [{name: NAME, value: VALUE}]")
	}
	for _, variable := range e {
		if at := find(theirs, variable.Name); at >= 0 && variable.From != "" {
			problems.Addf(envKey+"."+check.Index(at), "%s comes from %s; set that, and remove this", variable.Name, variable.From)
		}
	}
	return problems.Err()
}
