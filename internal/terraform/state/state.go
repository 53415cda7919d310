// Package state reads the managed resources of a Terraform state or plan: what
// terraform show -json prints, or a state file itself.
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
	// Module is the address of its module, and is empty in the root.
	Address, Module, Type string
	// Values lacks what a plan does not know yet.
	Values map[string]any
	// Refers holds, by attribute, the addresses that a plan's configuration refers to in the same module.
	Refers map[string][]string
}

// Text returns an attribute that is a string, or "".
func (r Resource) Text(name string) string {
	text, _ := r.Values[name].(string)
	return text
}

// Contents is what a state holds, or will hold once a plan is applied.
type Contents struct {
	Resources []Resource
	// Leaving holds what a plan destroys or replaces, as it is now.
	Leaving []Resource
}

// Read takes any of the three forms.
func Read(content []byte) (Contents, error) {
	var top struct {
		Format  string          `json:"format_version"`
		Planned json.RawMessage `json:"planned_values"`
		Version int             `json:"version"`
	}
	switch err := json.Unmarshal(content, &top); {
	case err != nil:
		return Contents{}, fmt.Errorf("is not JSON from terraform show -json or terraform state pull: %w", err)
	case top.Planned != nil:
		return readPlan(content)
	case top.Format != "":
		var state tfjson.State
		if err := json.Unmarshal(content, &state); err != nil || state.Values == nil {
			return Contents{}, err
		}
		return Contents{Resources: inModule(state.Values.RootModule, nil)}, nil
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
	contents := Contents{Resources: inModule(plan.PlannedValues.RootModule, config)}
	for _, r := range plan.ResourceChanges {
		if r != nil && r.Change != nil && slices.Contains(r.Change.Actions, tfjson.ActionDelete) {
			before, _ := r.Change.Before.(map[string]any)
			contents.Leaving = append(contents.Leaving, Resource{Address: r.Address, Type: r.Type, Values: before})
		}
	}
	return contents, nil
}

// inModule goes into child modules too. The config may be nil.
func inModule(module *tfjson.StateModule, config *tfjson.ConfigModule) (resources []Resource) {
	if module == nil {
		return nil
	}
	if config == nil {
		config = &tfjson.ConfigModule{}
	}
	prefix := strings.TrimPrefix(module.Address+".", ".")
	for _, r := range module.Resources {
		if r != nil && r.Mode == tfjson.ManagedResourceMode && r.DeposedKey == "" {
			resources = append(resources, Resource{r.Address, module.Address, r.Type, r.AttributeValues, references(config, r.Type+"."+r.Name, prefix)})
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
		resources = append(resources, inModule(child, called)...)
	}
	return resources
}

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
				contents.Resources = append(contents.Resources, Resource{Address: address, Module: r.Module, Type: r.Type, Values: instance.Attributes})
			}
		}
	}
	return contents, err
}
