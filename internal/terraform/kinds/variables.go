package kinds

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/internal/terraform/fields"
	"github.com/genhcl/genhcl/internal/warning"
	"github.com/genhcl/genhcl/tf"
)

// ReservedNames are the arguments of a module block, which Terraform does not allow as variable names.
var ReservedNames = []string{
	"count", "depends_on", "for_each", "lifecycle", "locals", "provider", "providers", "source", "version",
}

// Variables are the variables that a module has even without terraform.variables. A root and a fragment have none.
type Variables struct {
	// inputs are the built-in inputs, and own the other variables that the config's expressions refer to.
	inputs []Input
	own    []tf.Variable
}

// Declare returns all the variables of the output. declared is terraform.variables: each gets what it leaves out, and
// its validation, from the fields of config whose whole expression is that variable. Declare adds to problems and
// warnings, with paths that start at the top of the config.
func Declare[C any](
	config C, module Variables, declared []tf.Variable, target Target, problems, warnings *check.Problems,
) (all []tf.Variable) {
	for _, in := range module.inputs {
		all = append(all, in.variable)
	}
	if len(module.inputs)+len(module.own)+len(declared) == 0 {
		return all
	}
	uses := fields.Uses(config)
	for _, v := range module.own {
		all = append(all, withRules(v, wholeUses(uses, v), target, true))
	}
	for i, v := range declared {
		isNamed := func(other tf.Variable) bool { return other.Name == v.Name }
		refers := func(u fields.Use) bool { return slices.Contains(u.Value.References(), "var."+v.Name) }
		at, first := slices.IndexFunc(all, isNamed), slices.IndexFunc(uses, refers)
		var err error
		switch path := []string{"terraform", "variables", v.Name}; {
		case !hclsyntax.ValidIdentifier(v.Name) || slices.Contains(ReservedNames, v.Name):
			err = fmt.Errorf("cannot name a variable in Terraform; use letters, digits and _, and none of %s",
				strings.Join(ReservedNames, ", "))
		case slices.ContainsFunc(declared[:i], isNamed):
			err = errors.New("is declared twice; remove one")
		case at >= 0 && at < len(module.inputs):
			all[at], err = module.inputs[at].redeclared(v)
		case first < 0:
			warnings.At(path, warning.UnusedVariable.Errorf("is used by no expression, so it is left out of the "+
				"output; write {expr: var.%s} in a field, or remove it", v.Name))
		default:
			if at < 0 {
				at, all = len(all), append(all, tf.Variable{})
			}
			v.Description = cmp.Or(v.Description, Describe(uses[first].Path))
			all[at], err = complete(v, all[at].Type, uses, target)
		}
		problems.At([]string{"terraform", "variables", v.Name}, err)
	}
	if len(module.inputs) > 0 { // only a module has a README
		target.document(all, uses)
	}
	return all
}

func isWhole(u fields.Use, v tf.Variable) bool { return u.Value.String() == "${var."+v.Name+"}" }

// wholeUses returns the uses whose expression is only the variable, and whose field has a type.
func wholeUses(uses []fields.Use, v tf.Variable) []fields.Use {
	return slices.DeleteFunc(slices.Clone(uses), func(u fields.Use) bool { return u.Type == nil || !isWhole(u, v) })
}

// complete validates a declared variable, and gives it its type and its validation. fallbackType may be empty.
func complete(v tf.Variable, fallbackType string, uses []fields.Use, target Target) (tf.Variable, error) {
	var problems check.Problems
	whole := wholeUses(uses, v)
	// A number or a boolean converts to text, so the first such field decides the type.
	if at := slices.IndexFunc(whole, func(u fields.Use) bool { return fields.TypeOf(u.Type) != "string" }); at >= 0 {
		fallbackType = fields.TypeOf(whole[at].Type)
	} else if len(whole) > 0 {
		fallbackType = "string"
	}
	ownType := v.Type
	v.Type, v.NotNull = cmp.Or(ownType, fallbackType, "any"), !v.Ref().Optional()
	problems.Nest("", checkType(v, whole))
	v.Type = cmp.Or(ownType, InputType(v.Type))
	for _, u := range uses {
		if isWhole(u, v) && len(problems) == 0 {
			problems.Nest("default", target.checkDefault(v, u))
		}
	}
	return withRules(v, whole, target, false), problems.Err()
}

// redeclared returns the input's variable with the default and the description that terraform.variables gives it.
func (in Input) redeclared(declared tf.Variable) (tf.Variable, error) {
	v := in.variable
	v.Description = cmp.Or(declared.Description, v.Description)
	v.Validations = slices.Concat(v.Validations, declared.Validations)
	switch {
	case declared.Type != "" && strings.ReplaceAll(declared.Type, " ", "") != v.Type:
		return v, check.Under("type", fmt.Errorf("must be %s, since %s is a built-in input of the module; "+
			"remove this key, or give your variable another name", v.Type, v.Name))
	case declared.Ref().Optional() && !v.Ref().Optional():
		return v, check.Under("default", fmt.Errorf("cannot be null, since the module needs a value for its "+
			"built-in input %s; give one, or remove this key", v.Name))
	case declared.Default == nil || declared.Ref().Optional():
		return v, nil
	}
	v.Default, v.NotNull = declared.Default, true
	if declared.Description == "" && in.description != "" {
		v.Description = in.description // without "If it is null, ..."
	}
	err := checkType(v, nil)
	if err == nil && !in.accepts(v.Default) {
		err = check.Under("default", errors.New(in.rule))
	}
	return v, err
}
