package config

import (
	"encoding/json"
	"reflect"
	"slices"
	"testing"

	"github.com/invopop/jsonschema"
	"github.com/stretchr/testify/require"

	"github.com/genhcl/genhcl/internal/cloud"
	"github.com/genhcl/genhcl/internal/testkit"
)

// requirements returns the rules, other than types, for the struct t in a config of one cluster. An optional section
// must not be null. If required is true, the required keys must be present too.
func requirements(t reflect.Type, required bool) *jsonschema.Schema {
	object := &jsonschema.Schema{Properties: jsonschema.NewProperties()}
	for _, f := range fieldsOf(t) {
		inner, needed := requirements(f.Type, required), required && fieldTag(f.Tag).shape().Required
		if needed {
			object.Required = append(object.Required, f.key)
		}
		if needed || isOptionalSection(f.Type) {
			inner.Not = ofType("null")
		}
		if inner.Not != nil || inner.Required != nil || inner.Properties != nil {
			object.Properties.Set(f.key, inner)
		}
	}
	if object.Properties.Len() == 0 {
		object.Properties = nil
	}
	return object
}

// singleClusterRules returns a cloud's requirements for a config that is not a fleet. A fleet has none, because a
// required key may be shared or in the cluster. A module has fewer, because variables describe its cluster.
func singleClusterRules(c cloud.Cloud) *jsonschema.Schema {
	whole := requirements(fileType(c), true)
	for section := range whole.Properties.KeysFromOldest() {
		f := fieldAt(fileType(c), section)
		if !isOptionalSection(f) && len(whole.Properties.Value(section).Required) > 0 {
			whole.Required = append(whole.Required, section)
		}
	}
	if !slices.Contains(whole.Required, "cluster") {
		whole.Required = append(whole.Required, "cluster")
	}
	one := having("karpenter", whole.Properties.Value("karpenter"))
	one.If = having("terraform", having("kind", &jsonschema.Schema{Const: cloud.Module}))
	one.Then, one.Else = requirements(fileType(c), false), whole
	return one
}

// byCloud returns a schema that applies the definition named KEY+suffix, where KEY is the value of the key cloud. If
// that key is not set, the definition of otherwise applies.
func byCloud(otherwise cloud.Cloud, suffix string) *jsonschema.Schema {
	chosen := ref("$defs/" + otherwise.Info().Key + suffix)
	for _, c := range cloud.All {
		spellings := []any{c.Info().Key}
		if c == cloud.AWS {
			spellings = append(spellings, nil)
		}
		if c != otherwise {
			chosen = &jsonschema.Schema{
				If:   having(cloudKey, &jsonschema.Schema{Enum: spellings}),
				Then: ref("$defs/" + c.Info().Key + suffix), Else: chosen,
			}
		}
	}
	return chosen
}

// The root of the schema lists every top-level key. It describes the keys that are the same in every cloud, and each
// cloud's definition describes the rest.
func TestTheSchemaIsMadeFromTheStructs(t *testing.T) {
	g := newGenerator(t)
	expression := having("expr", ofType("string"))
	expression.Description = "A Terraform expression, such as module.eks.cluster_name."
	expression.AdditionalProperties = jsonschema.FalseSchema
	g.defined["expression"] = expression

	// If a fleet sets the cloud only in its clusters, the shared keys may belong to any cloud.
	root := &jsonschema.Schema{
		If:   &jsonschema.Schema{Required: []string{fleetKey}, Not: &jsonschema.Schema{Required: []string{cloudKey}}},
		Then: anyOf(), Else: byCloud(cloud.AWS, ""),
	}
	root.Version, root.Title, root.Type, root.Definitions = jsonschema.Version, "genhcl config", "object", g.defined
	root.Properties = jsonschema.NewProperties()
	for _, c := range cloud.All {
		file := g.object(fileType(c))
		file.Properties.Value(fleetKey).AdditionalProperties = byCloud(c, "-member")
		for key, own := range file.Properties.FromOldest() {
			if other, seen := root.Properties.Set(key, own); seen && !reflect.DeepEqual(other, own) {
				root.Properties.Set(key, &jsonschema.Schema{})
			}
		}
		g.defined[c.Info().Key] = file
		root.Then.AnyOf = append(root.Then.AnyOf, ref("$defs/"+c.Info().Key))
	}
	for _, c := range cloud.All {
		file, member := g.defined[c.Info().Key], ofType("object", "null")
		file.PatternProperties = map[string]*jsonschema.Schema{`^(\$schema$|x-)`: jsonschema.TrueSchema}
		file.If, file.Else = &jsonschema.Schema{Required: []string{fleetKey}}, singleClusterRules(c)
		// A cluster can remove a shared key with null, even a key of another cloud.
		member.AdditionalProperties = ofType("null")
		member.Properties, member.PatternProperties = jsonschema.NewProperties(), file.PatternProperties
		for _, key := range keysOf(fileType(c)) {
			if root.Properties.Value(key).Description != "" {
				file.Properties.Set(key, ref("properties/"+key))
			}
			if key != fleetKey {
				member.Properties.Set(key, ref("$defs/"+c.Info().Key+"/properties/"+key))
			}
		}
		g.defined[c.Info().Key+"-member"] = member
	}
	encoded, err := json.MarshalIndent(root, "", "  ")
	require.NoError(t, err)
	testkit.Golden(t, "internal/config/schema.json", append(encoded, '\n'))
}
