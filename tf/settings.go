package tf

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
)

// Provider is a struct, tagged like a [Resource], that configures a provider.
// A second configuration of one provider sets an attribute named alias.
type Provider interface {
	// TerraformProvider returns the provider's local name, such as "aws".
	TerraformProvider() string
}

// Requirement says where a provider comes from and which versions will do.
type Requirement struct {
	// Name is the provider's local name, such as "aws".
	Name string
	// Source is its registry address, such as "hashicorp/aws".
	Source string
	// Version is a constraint, such as ">= 5.100, < 7.0".
	Version string
}

// Backend says where Terraform keeps state.
type Backend struct {
	// Type is the kind of backend, such as "s3".
	Type string
	// Settings are its arguments. Terraform allows no expression in them.
	Settings Object
}

// backendBlocks names, by backend, the setting that Terraform reads as a block.
var backendBlocks = map[string]string{"remote": "workspaces", "kubernetes": "exec", "oss": "assume_role", "cos": "assume_role"}

func (b *Backend) block() block {
	backend := block{kind: "backend", labels: []string{b.Type}}
	for _, field := range b.Settings {
		name := field.Key.String()
		object, isObject := field.Value.(Object)
		if !isObject || name != backendBlocks[b.Type] {
			backend.setConstant(name, field.Value)
			continue
		}
		nested := block{kind: name}
		for _, inner := range object {
			nested.setConstant(inner.Key.String(), inner.Value)
		}
		backend.blocks = append(backend.blocks, nested)
	}
	return backend
}

// Provider adds a provider configuration.
func (s *Stack) Provider(p Provider) { s.providers = append(s.providers, p) }

// RequireTerraform adds a constraint on the version of Terraform itself.
func (s *Stack) RequireTerraform(constraint string) {
	s.versions = append(s.versions, constraint)
}

// RequireProvider adds a requirement. All constraints on one provider apply.
func (s *Stack) RequireProvider(r Requirement) { s.required = append(s.required, r) }

func providerBlock(p Provider) (block, error) {
	if isHollow(reflect.ValueOf(p)) {
		return block{kind: "provider"}, errNil
	}
	b := block{kind: "provider", labels: []string{p.TerraformProvider()}}
	return b, b.fill(reflect.ValueOf(p))
}

// alias tells apart the configurations of one provider.
func (b *block) alias() string {
	for _, attr := range b.attrs {
		if name, ok := attr.value.(String); ok && b.kind == "provider" && attr.name == "alias" {
			return "." + name.String()
		}
	}
	return ""
}

func (s *Stack) settingsBlock() (block, error) {
	settings := block{kind: "terraform"}
	settings.setConstantText("required_version", joinConstraints(s.versions))

	sources, constraints := map[string]string{}, map[string][]string{}
	for _, r := range s.required {
		if source, ok := sources[r.Name]; ok && source != r.Source {
			return settings, fmt.Errorf("provider %s is required from both %q and %q", r.Name, source, r.Source)
		}
		sources[r.Name] = r.Source
		constraints[r.Name] = append(constraints[r.Name], r.Version)
	}
	if len(sources) > 0 {
		required := block{kind: "required_providers"}
		for _, name := range slices.Sorted(maps.Keys(sources)) {
			entry := Object{}.With("source", Text(sources[name]))
			if version := joinConstraints(constraints[name]); version != "" {
				entry = entry.With("version", Text(version))
			}
			required.setConstant(name, entry)
		}
		settings.blocks = append(settings.blocks, required)
	}

	if s.Backend != nil {
		settings.blocks = append(settings.blocks, s.Backend.block())
	}
	return settings, nil
}

func joinConstraints(all []string) string {
	var distinct []string
	for _, constraint := range all {
		if constraint != "" && !slices.Contains(distinct, constraint) {
			distinct = append(distinct, constraint)
		}
	}
	return strings.Join(distinct, ", ")
}
