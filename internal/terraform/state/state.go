// Package state reads the managed resources from a Terraform state or plan, for the audit and adopt commands.
// Start with [Read].
package state

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"
)

// Resource is one instance of a resource.
type Resource struct {
	// Module is the address of the module that contains the resource. It is empty in the root module.
	Address, Module, Type string
	// Values has the attributes by name. In a plan, attributes that are not known until apply are left out.
	Values map[string]any
	// Refers maps each attribute to the addresses that its expression refers to. It is filled only from a plan.
	Refers map[string][]string
}

// Text returns the value of a string attribute, or "" if the attribute is missing or is not a string.
func (r Resource) Text(name string) string {
	text, _ := r.Values[name].(string)
	return text
}

// Contents is the resources in a state. For a plan, it is the resources that will exist after apply.
type Contents struct {
	Resources []Resource
	// Leaving lists the resources that a plan destroys or replaces, with their values from before the plan.
	Leaving []Resource
}

// Read parses a state file, or what terraform show -json prints for a state or for a plan. The top-level keys say which
// of the three it is. An error message has no subject, so that the caller can put the file's name before it.
func Read(content []byte) (Contents, error) {
	var top struct {
		Format  string          `json:"format_version"`
		Planned json.RawMessage `json:"planned_values"`
		Version int             `json:"version"`
	}
	if err := json.Unmarshal(content, &top); err != nil {
		return Contents{}, fmt.Errorf("is not JSON from terraform show -json or terraform state pull: %w", err)
	}
	switch {
	case top.Planned != nil:
		return readPlan(content)
	case top.Format != "":
		var state tfjson.State
		if err := json.Unmarshal(content, &state); err != nil || state.Values == nil {
			return Contents{}, err
		}
		return Contents{Resources: moduleResources(state.Values.RootModule, nil)}, nil
	case top.Version == 4:
		return readStateFile(content)
	}
	return Contents{}, errors.New("is not what terraform show -json or terraform state pull prints")
}

func readPlan(content []byte) (Contents, error) {
	var plan tfjson.Plan
	if err := json.Unmarshal(content, &plan); err != nil || plan.PlannedValues == nil {
		return Contents{}, err
	}
	var config *tfjson.ConfigModule
	if plan.Config != nil {
		config = plan.Config.RootModule
	}
	contents := Contents{Resources: moduleResources(plan.PlannedValues.RootModule, config)}
	for _, r := range plan.ResourceChanges {
		if r != nil && r.Change != nil && slices.Contains(r.Change.Actions, tfjson.ActionDelete) {
			before, _ := r.Change.Before.(map[string]any)
			contents.Leaving = append(contents.Leaving, Resource{Address: r.Address, Type: r.Type, Values: before})
		}
	}
	return contents, nil
}

// moduleResources returns the managed resources of a module and of its child modules. config may be nil.
func moduleResources(module *tfjson.StateModule, config *tfjson.ConfigModule) (resources []Resource) {
	if module == nil {
		return nil
	}
	if config == nil {
		config = &tfjson.ConfigModule{}
	}
	prefix := strings.TrimPrefix(module.Address+".", ".")
	for _, r := range module.Resources {
		if r != nil && r.Mode == tfjson.ManagedResourceMode && r.DeposedKey == "" {
			refers := references(config, r.Type+"."+r.Name, prefix)
			resources = append(resources, Resource{r.Address, module.Address, r.Type, r.AttributeValues, refers})
		}
	}
	for _, child := range module.ChildModules {
		if child == nil {
			continue
		}
		name, _, _ := strings.Cut(strings.TrimPrefix(child.Address, prefix+"module."), "[")
		var called *tfjson.ConfigModule
		if call := config.ModuleCalls[name]; call != nil {
			called = call.Module
		}
		resources = append(resources, moduleResources(child, called)...)
	}
	return resources
}

// references returns [Resource.Refers] for the resource at address in a module's config. It adds prefix, the module's
// own address, to each reference.
func references(config *tfjson.ConfigModule, address, prefix string) map[string][]string {
	refers := map[string][]string{}
	for _, r := range config.Resources {
		if r == nil || r.Address != address {
			continue
		}
		for name, expression := range r.Expressions {
			if expression != nil && expression.ExpressionData != nil {
				for _, reference := range expression.References {
					refers[name] = append(refers[name], prefix+reference)
				}
			}
		}
	}
	return refers
}

func readStateFile(content []byte) (contents Contents, err error) {
	var state struct {
		Resources []struct {
			Module, Mode, Type, Name string
			Instances                []struct {
				Key        json.RawMessage `json:"index_key"`
				Deposed    string
				Attributes map[string]any
			}
		}
	}
	err = json.Unmarshal(content, &state)
	for _, r := range state.Resources {
		for _, instance := range r.Instances {
			address := strings.TrimPrefix(r.Module+"."+r.Type+"."+r.Name, ".")
			if instance.Key != nil {
				address += "[" + string(instance.Key) + "]"
			}
			if r.Mode == string(tfjson.ManagedResourceMode) && instance.Deposed == "" {
				resource := Resource{Address: address, Module: r.Module, Type: r.Type, Values: instance.Attributes}
				contents.Resources = append(contents.Resources, resource)
			}
		}
	}
	return contents, err
}
