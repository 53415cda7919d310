package config

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/genhcl/genhcl/infra/eks"
	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/tf"
)

// use is an expression in the config.
type use struct {
	path   []string
	value  tf.String
	yields string // a Terraform type, or empty if several will do
}

// variables declares the variables that a module's expressions refer to. A module can
// see nothing else of its caller's.
func (d *decoder) variables(prefix string, problems *check.Problems) []tf.Variable {
	var variables []tf.Variable
	for _, u := range d.uses {
		field := check.Problem{Path: u.path}.Field()
		for _, address := range u.value.References() {
			name, isVariable := strings.CutPrefix(address, "var.")
			if !isVariable || reservedVariables[name] {
				if !isOwn(address, cmp.Or(prefix, eks.DefaultPrefix)) {
					problems.Nest("", check.Problems{{Path: u.path, Message: refusal(address, isVariable)}})
				}
				continue
			}
			at := slices.IndexFunc(variables, func(v tf.Variable) bool { return v.Name == name })
			if at < 0 {
				at, variables = len(variables), append(variables, tf.Variable{Name: name, Type: "any", Description: "For " + field + ".", NotNull: true})
			}
			if variables[at].Type == "any" && u.yields != "" && u.value.String() == "${"+address+"}" {
				variables[at].Type = u.yields
			}
		}
	}
	return variables
}

// reservedVariables are the arguments of a module block itself.
var reservedVariables = map[string]bool{
	"count": true, "depends_on": true, "for_each": true, "lifecycle": true, "locals": true, "provider": true, "providers": true, "source": true, "version": true,
}

func refusal(address string, isVariable bool) string {
	if isVariable {
		return "refers to " + address + ", but Terraform reserves that name in a module; choose another"
	}
	return "refers to " + address + ", which a module cannot see; write {expr: var.NAME}, and the module gets that variable"
}

// isOwn reports an address that may be of one of the module's own resources.
func isOwn(address, prefix string) bool {
	return (strings.HasPrefix(address, "aws_") || strings.HasPrefix(address, "data.aws_")) &&
		strings.HasPrefix(address[strings.LastIndex(address, ".")+1:], prefix+"_")
}

// ModuleFiles are the names of a module's Terraform files, less their extension.
var ModuleFiles = []string{"main", "variables", "outputs", "versions"}

// checkFileName judges a prefix as the name of a fragment's file.
func checkFileName(prefix string) error {
	switch lower := strings.ToLower(prefix); {
	case lower == "override" || strings.HasSuffix(lower, "_override"):
		return fmt.Errorf("%q cannot name a fragment: Terraform would read the file as overrides", prefix)
	case slices.Contains(ModuleFiles, lower):
		return fmt.Errorf("%q cannot name a fragment: it is the name of a module's own file", prefix)
	}
	return nil
}

// unwritten warns of the settings that only a root has a place for.
func (c *Cluster) unwritten() check.Problems {
	if c.Kind == Root {
		return nil
	}
	provider := c.config.Provider
	provider.Alias = ""
	if c.Parts.Access.Applies { // which signs in with these
		provider.Profile, provider.AssumeRole = tf.String{}, eks.AssumeRole{}
	}
	var warnings check.Problems
	warnings.Refuse(map[string]bool{"terraform.backend": c.backend.Type != "", "terraform.provider": !reflect.ValueOf(provider).IsZero()},
		fmt.Sprintf("is not written for a %s; set it in your own root module", c.Kind))
	return warnings
}
