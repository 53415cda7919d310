package helm

import (
	"slices"
	"strings"

	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/internal/terraform/values"
	"github.com/genhcl/genhcl/tf"
)

const envKey = "controller.env"

// Env is the environment variables that genhcl sets for the controller.
type Env []Variable

// Variable is one environment variable. If it has neither a Value nor a Secret, genhcl does not write it, but can still
// forbid it in install.values (see From).
type Variable struct {
	Name  string
	Value tf.String
	// Secret and SecretKey name a Kubernetes Secret and the key in it that has the value. They override Value.
	Secret, SecretKey string
	// From is the config key that decides the variable. If From is set, install.values must not set the variable.
	From string
	// ChartDefault is the value of the variable in the chart's own list. A user's entry with it counts as unset.
	ChartDefault tf.String
}

// entry returns the variable as an item of a container's env list, or nil if it has no value.
func (v Variable) entry() tf.Value {
	entry := tf.Object{}.With("name", tf.Text(v.Name))
	switch text, literal := v.Value.Literal(); {
	case v.Secret != "":
		ref := tf.Object{}.With("name", tf.Text(v.Secret)).With("key", tf.Text(v.SecretKey))
		return values.Set(entry, "valueFrom.secretKeyRef", ref)
	case literal:
		// Escape $, or Kubernetes would expand $(NAME).
		return entry.With("value", tf.Text(strings.ReplaceAll(text, "$", "$$")))
	case v.Value.IsZero():
		return nil
	}
	return entry.With("value", v.Value)
}

// isDefault reports whether an entry of the user's list is one of the chart's defaults, copied from values.yaml.
func (e Env) isDefault(entry tf.Value) bool {
	value, _ := values.Get(entry, "value").(tf.String)
	return !value.IsZero() && slices.ContainsFunc(e, func(v Variable) bool {
		return v.Name == values.Text(values.Get(entry, "name")) && !v.ChartDefault.IsZero() &&
			value.String() == v.ChartDefault.String()
	})
}

// entries returns the variables as a container's env list, without the variables that the user's list also sets.
func (e Env) entries(userEnv tf.Tuple) (list tf.Tuple) {
	for _, variable := range e {
		if entry := variable.entry(); entry != nil && indexOfVariable(userEnv, variable.Name) < 0 {
			list = append(list, entry)
		}
	}
	return list
}

func indexOfVariable(list tf.Tuple, name string) int {
	return slices.IndexFunc(list, func(entry tf.Value) bool { return values.Text(values.Get(entry, "name")) == name })
}

// AddTo adds the variables to the generated chart values, and returns both sets of values. Helm replaces a list instead
// of merging it, so if the user's values set controller.env, the variables are added to the user's list too.
func (e Env) AddTo(generated, user tf.Object) (tf.Object, tf.Object) {
	generatedEnv := e.entries(nil)
	if len(generatedEnv) == 0 {
		return generated, user
	}
	switch userEnv := ValueAt(user, envKey).(type) {
	case tf.Tuple:
		userEnv = slices.DeleteFunc(slices.Clone(userEnv), e.isDefault)
		user = values.Set(user, envKey, slices.Concat(e.entries(userEnv), userEnv))
	case tf.String:
		if userEnv.IsZero() { // null
			user = values.Set(user, envKey, generatedEnv)
		} else {
			user = values.Set(user, envKey, tf.Call("flatten", tf.Tuple{generatedEnv, userEnv}))
		}
	}
	return values.Set(generated, envKey, generatedEnv), user
}

// Check reports the user's values that would remove genhcl's environment variables, or that set a variable which comes
// from a config key.
func (e Env) Check(user tf.Object) error {
	var problems check.Problems
	controller := values.Get(user, "controller")
	if _, isMapping := controller.(tf.Object); !isMapping && controller != nil {
		problems.Addf("controller", "must be a mapping, or it replaces the controller's environment")
	}
	env := ValueAt(user, envKey)
	userEnv, isList := env.(tf.Tuple)
	text, isText := env.(tf.String)
	nullOrExpression := isText && (text.IsZero() || text.IsExpression())
	if env != nil && !isList && !nullOrExpression {
		problems.Addf(envKey, "must be a list, such as [{name: NAME, value: VALUE}]")
	}
	for _, variable := range e {
		at := slices.IndexFunc(userEnv, func(entry tf.Value) bool {
			return values.Text(values.Get(entry, "name")) == variable.Name && !e.isDefault(entry)
		})
		if at >= 0 && variable.From != "" {
			problems.Addf(envKey+"."+check.Index(at), "%s comes from %s; set it there, and remove this value",
				variable.Name, variable.From)
		}
	}
	return problems.Err()
}
