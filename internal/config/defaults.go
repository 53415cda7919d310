package config

import (
	"maps"
	"slices"
	"strings"

	"github.com/genhcl/genhcl/internal/cloud"
	"github.com/genhcl/genhcl/internal/terraform/kinds"
)

// This file validates the defaults in terraform.variables. It decodes and builds the cluster a second time, with each
// default in place of every {expr: var.NAME}. So a default gets every check that a value in the field gets.

// variableDefaults is what a decoder knows about the defaults in terraform.variables.
type variableDefaults struct {
	// byName maps a variable's name to its default, if it has one.
	byName map[string]*node
	// usedAt is nil, except in the second run. There it maps the [pathKey] of a field to the variable that it has.
	usedAt map[string]string
}

// find is like [node.get] for a config key, which has several spellings.
func (n *node) find(key string) *node {
	if at := slices.IndexFunc(n.entries, func(e entry) bool { return fold(e.key) == key }); at >= 0 {
		return n.entries[at].value
	}
	return &node{kind: null}
}

func isUnwritten(n *node) bool { return n.kind == null && n.text == "" }

// findDefaults reads the defaults ahead of the other keys, since an expression may come before its variable.
func findDefaults(root *node) (byName map[string]*node) {
	for _, e := range root.find("terraform").find("variables").entries {
		value, typeName := *e.value.find("default"), e.value.find("type").text
		if isUnwritten(&value) || (value.kind != null && kinds.FillsInDefaults(typeName)) {
			continue // Terraform completes such a default, and then validates it
		}
		if typeName == "string" {
			value.quoted, value.boolean = true, false
		}
		if byName == nil {
			byName = map[string]*node{}
		}
		byName[e.key] = &value
	}
	return byName
}

// of returns the variable that an expression consists of, and its default. That is nil if there is none.
func (v variableDefaults) of(expression *node) (name string, value *node) {
	if v.byName == nil || !expression.isExpression() {
		return "", nil
	}
	name, isVariable := strings.CutPrefix(strings.TrimSpace(expression.entries[0].value.text), "var.")
	if !isVariable {
		return "", nil
	}
	return name, v.byName[name]
}

// at returns the variable whose default has the field at path, or "".
func (v variableDefaults) at(path []string) string {
	for n := len(path); n > 0 && v.usedAt != nil; n-- {
		if name := v.usedAt[pathKey(path[:n])]; name != "" {
			return name
		}
	}
	return ""
}

// checkDefaults reports whether the cluster can be built with its variables' defaults. If so, it adds the warnings that
// only the defaults cause. If not, the errors take the place of the decoder's warnings.
func (d *decoder) checkDefaults(c *Cluster, kindFlag cloud.Kind) bool {
	if d.defaults.byName == nil || d.defaults.usedAt != nil {
		return true
	}
	second := newDecoder(d.file, d.files, d.folder, d.start)
	second.cloud, second.defaults.usedAt = d.cloud.New(), map[string]string{}
	second.decodeRoot(d.root)
	second.cloud.Keys().Output.Variables = nil
	withDefaults := second.build(kindFlag)
	valid := withDefaults != nil
	if !valid {
		d.diagnostics = nil
	} else if problems := checkRequirements(c.Objects(), withDefaults.Objects()); len(problems) > 0 {
		d.diagnostics = nil
		d.addProblems(problems)
		return false
	}
	names := slices.Compact(slices.Sorted(maps.Values(second.defaults.usedAt)))
	for _, found := range second.diagnostics {
		isKnown := func(other Diagnostic) bool {
			return other.problem.Code == found.problem.Code && slices.Equal(other.problem.Path, found.problem.Path)
		}
		if valid && slices.ContainsFunc(d.diagnostics, isKnown) {
			continue
		}
		if name := second.defaults.at(found.problem.Path); name != "" {
			found.problem.Message += " (in the default of var." + name + ")"
		} else {
			found.problem.Message += " (when these have their defaults: var." + strings.Join(names, ", var.") + ")"
		}
		d.diagnostics = append(d.diagnostics, found)
	}
	return valid
}
