package tf

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
)

// Provider is a struct, tagged like a [Resource], that configures a provider.
// A second configuration of the same provider must set an attribute named alias.
type Provider interface {
	// TerraformProvider returns the provider's local name, such as "aws".
	TerraformProvider() string
}

// Requirement says where a provider comes from and which versions are allowed.
type Requirement struct {
	// Name is the provider's local name, such as "aws".
	Name string
	// Source is the provider's registry address, such as "hashicorp/aws".
	Source string
	// Version is a constraint, such as ">= 5.100, < 7.0".
	Version string
}

// Backend says where Terraform keeps state.
type Backend struct {
	// Type is the kind of backend, such as "s3".
	Type string
	// Settings are the backend's arguments. Terraform does not allow expressions in them.
	Settings Object
}

// backendBlocks has, for each type of backend, the setting that must be written as a block and not as an attribute.
var backendBlocks = map[string]string{
	"remote": "workspaces", "kubernetes": "exec", "oss": "assume_role", "cos": "assume_role",
}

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
func (s *Stack) Provider(p Provider) {
	s.change(func(c *contents) { c.providers = append(c.providers, p) })
}

// RequireTerraform adds a constraint on the version of Terraform itself.
func (s *Stack) RequireTerraform(constraint string) {
	s.change(func(c *contents) { c.versions = append(c.versions, constraint) })
}

// RequireProvider adds a requirement. If a provider is required several times, all the version constraints apply.
func (s *Stack) RequireProvider(r Requirement) {
	s.change(func(c *contents) {
		if !slices.Contains(c.required, r) {
			c.required = append(c.required, r)
		}
	})
}

func providerBlock(p Provider) (block, error) {
	if err := checkCallable(reflect.ValueOf(p), 0); err != nil {
		return block{kind: "provider"}, err
	}
	b := block{kind: "provider", labels: []string{p.TerraformProvider()}}
	err := b.fill(reflect.ValueOf(p), 0)
	return b, err
}

// aliasSuffix returns ".ALIAS" for a provider block that has an alias, and otherwise an empty string.
func (b *block) aliasSuffix() string {
	for _, attr := range b.attrs {
		if name, ok := attr.value.(String); ok && b.kind == "provider" && attr.name == "alias" {
			return "." + name.String()
		}
	}
	return ""
}

// requirements merges the requirements into one for each provider, sorted by name.
func (c contents) requirements() ([]Requirement, error) {
	var merged []Requirement
	for _, r := range c.required {
		switch at := slices.IndexFunc(merged, func(m Requirement) bool { return m.Name == r.Name }); {
		case at < 0:
			merged = append(merged, r)
		case merged[at].Source != r.Source:
			return nil, fmt.Errorf("provider %s is required from both %q and %q", r.Name, merged[at].Source, r.Source)
		default:
			merged[at].Version = joinConstraints([]string{merged[at].Version, r.Version})
		}
	}
	slices.SortFunc(merged, func(a, b Requirement) int { return strings.Compare(a.Name, b.Name) })
	return merged, nil
}

// settingsBlock returns the terraform block.
func (c contents) settingsBlock(backend *Backend) (block, error) {
	settings := block{kind: "terraform"}
	settings.setConstantText("required_version", joinConstraints(c.versions))
	requirements, err := c.requirements()
	if len(requirements) > 0 {
		required := block{kind: "required_providers"}
		for _, r := range requirements {
			entry := Object{}.With("source", Text(r.Source))
			if r.Version != "" {
				entry = entry.With("version", Text(r.Version))
			}
			required.setConstant(r.Name, entry)
		}
		settings.blocks = append(settings.blocks, required)
	}
	if backend != nil {
		settings.blocks = append(settings.blocks, backend.block())
	}
	return settings, err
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
