package config

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/internal/cloud"
	"github.com/genhcl/genhcl/internal/terraform/kinds"
	"github.com/genhcl/genhcl/internal/terraform/naming"
	"github.com/genhcl/genhcl/tf"
)

// expressionUse is an {expr: ...} in the config, with the path of its field.
type expressionUse struct {
	path     []string
	value    tf.String
	wantType string // the Terraform type that the field needs, or empty if it accepts several
}

// variables returns a declaration for each var.NAME that the config's expressions refer to. If an expression is only
// var.NAME, the variable gets the [kinds.InputType] of the config key. Otherwise its type is "any".
func (d *decoder) variables() []tf.Variable {
	var variables []tf.Variable
	for _, u := range d.expressions {
		for _, address := range u.value.References() {
			name, isVariable := strings.CutPrefix(address, "var.")
			if !isVariable {
				continue
			}
			at := slices.IndexFunc(variables, func(v tf.Variable) bool { return v.Name == name })
			if at < 0 {
				variable := tf.Variable{Name: name, Type: "any", Description: kinds.Describe(u.path), NotNull: true}
				at, variables = len(variables), append(variables, variable)
			}
			if variables[at].Type == "any" && u.wantType != "" && u.value.String() == "${"+address+"}" {
				variables[at].Type = kinds.InputType(u.wantType)
			}
		}
	}
	return variables
}

// checkModuleReferences returns an error for each reference that cannot work inside a module, which sees only its
// variables and its own resources. If the module could not be built, module is nil, and every resource whose Terraform
// name starts with the prefix is assumed to be in the module.
func (d *decoder) checkModuleReferences(module *cloud.Cluster, prefix string) error {
	isOwn := func(address string) bool {
		return strings.Contains(address, "."+cmp.Or(prefix, naming.DefaultPrefix)+"_")
	}
	if module != nil && len(d.expressions) > 0 {
		isOwn = module.Stack().Has
	}
	var problems check.Problems
	for _, u := range d.expressions {
		for _, address := range u.value.References() {
			name, isVariable := strings.CutPrefix(address, "var.")
			if isVariable && slices.Contains(kinds.ReservedNames, name) {
				problems.At(u.path,
					fmt.Errorf("refers to %s, but Terraform reserves that name in a module; choose another", address))
			} else if !isVariable && !isOwn(address) {
				problems.At(u.path, fmt.Errorf("refers to %s, which a module cannot see; "+
					"write {expr: var.NAME}, and genhcl declares that variable in the module", address))
			}
		}
	}
	return problems.Err()
}

// ModuleFiles lists the names of a module's Terraform files, without the extension.
var ModuleFiles = []string{"main", "variables", "outputs", "versions"}

// IsOverride reports whether Terraform treats a file as an override file. stem is the name without the extension.
func IsOverride(stem string) bool { return stem == "override" || strings.HasSuffix(stem, "_override") }

// checkFragmentName returns an error if the prefix cannot be used as the name of a fragment's file.
func checkFragmentName(prefix string) error {
	switch lower := strings.ToLower(prefix); {
	case IsOverride(lower):
		return fmt.Errorf("%q cannot name a fragment: Terraform would read the file as overrides", prefix)
	case slices.Contains(ModuleFiles, lower):
		return fmt.Errorf("%q cannot name a fragment: genhcl uses that file name for modules", prefix)
	}
	return nil
}
