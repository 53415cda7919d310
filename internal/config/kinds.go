package config

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/genhcl/genhcl/infra/problem"
	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/internal/cloud"
	"github.com/genhcl/genhcl/internal/terraform/naming"
	"github.com/genhcl/genhcl/tf"
)

// use is an expression in the config.
type use struct {
	path   []string
	value  tf.String
	yields string // a Terraform type, or empty if several will do
}

// variables declares the variables that a module's expressions refer to.
func (d *decoder) variables() []tf.Variable {
	var variables []tf.Variable
	for _, u := range d.uses {
		for _, address := range u.value.References() {
			name, isVariable := strings.CutPrefix(address, "var.")
			if !isVariable {
				continue
			}
			at := slices.IndexFunc(variables, func(v tf.Variable) bool { return v.Name == name })
			if at < 0 {
				description := "For " + problem.Problem{Path: u.path}.Field() + "."
				at, variables = len(variables), append(variables, tf.Variable{Name: name, Type: "any", Description: description, NotNull: true})
			}
			if variables[at].Type == "any" && u.yields != "" && u.value.String() == "${"+address+"}" {
				variables[at].Type = u.yields
			}
		}
	}
	return variables
}

// outOfSight reports what a module's expressions refer to, and it cannot have. If the module
// could not be made, anything with the prefix may be its own.
func (d *decoder) outOfSight(module *cloud.Setup, prefix string) error {
	isOwn := func(address string) bool {
		return strings.Contains(address, "."+cmp.Or(prefix, naming.DefaultPrefix)+"_")
	}
	if module != nil && len(d.uses) > 0 {
		isOwn = module.Stack().Has
	}
	var problems check.Problems
	for _, u := range d.uses {
		for _, address := range u.value.References() {
			refuse := func(why string) {
				problems.At(u.path, errors.New("refers to "+address+why))
			}
			if name, isVariable := strings.CutPrefix(address, "var."); isVariable && reservedVariables[name] {
				refuse(", but Terraform reserves that name in a module; choose another")
			} else if !isVariable && !isOwn(address) {
				refuse(", which a module cannot see; write {expr: var.NAME}, and the module gets that variable")
			}
		}
	}
	return problems.Err()
}

// reservedVariables are the arguments of a module block itself.
var reservedVariables = map[string]bool{
	"count": true, "depends_on": true, "for_each": true, "lifecycle": true, "locals": true, "provider": true, "providers": true, "source": true, "version": true,
}

// ModuleFiles are the names of a module's Terraform files, less their extension.
var ModuleFiles = []string{"main", "variables", "outputs", "versions"}

// IsOverride reports a file's name, less its extension, that Terraform reads as overrides.
func IsOverride(stem string) bool { return stem == "override" || strings.HasSuffix(stem, "_override") }

// checkFileName judges a prefix as the name of a fragment's file.
func checkFileName(prefix string) error {
	switch lower := strings.ToLower(prefix); {
	case IsOverride(lower):
		return fmt.Errorf("%q cannot name a fragment: Terraform would read the file as overrides", prefix)
	case slices.Contains(ModuleFiles, lower):
		return fmt.Errorf("%q cannot name a fragment: it is the name of a module's own file", prefix)
	}
	return nil
}
