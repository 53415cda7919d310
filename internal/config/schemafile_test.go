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

// demands returns what a config of one cluster must have beyond its types: a value
// for each optional section that it names and, if asked for, the required keys.
func demands(t reflect.Type, required bool) *jsonschema.Schema {
	object := &jsonschema.Schema{Properties: jsonschema.NewProperties()}
	for _, f := range fieldsOf(t) {
		inner, needed := demands(f.Type, required), required && reading(f.Tag).shape().Required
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

// complete returns those demands for a cloud. A fleet spreads what is required over two
// places, and a module leaves the cluster's part to variables.
func complete(c dialect) *jsonschema.Schema {
	whole := demands(c.file, true)
	for section := range whole.Properties.KeysFromOldest() {
		if f, _ := fieldAt(c.file, section); !isOptionalSection(f) && len(whole.Properties.Value(section).Required) > 0 {
			whole.Required = append(whole.Required, section)
		}
	}
	if !slices.Contains(whole.Required, "cluster") {
		whole.Required = append(whole.Required, "cluster")
	}
	one := having("karpenter", whole.Properties.Value("karpenter"))
	one.If, one.Then, one.Else = having("terraform", having("kind", &jsonschema.Schema{Const: cloud.Module})), demands(c.file, false), whole
	return one
}

// byCloud applies the definition whose name is the value of the key cloud and a suffix.
func byCloud(otherwise dialect, suffix string) *jsonschema.Schema {
	chosen := ref("$defs/" + otherwise.Key + suffix)
	for _, c := range dialects() {
		spellings := []any{c.Key}
		if c.Cloud == cloud.AWS.Cloud {
			spellings = append(spellings, nil)
		}
		if c.Key != otherwise.Key {
			chosen = &jsonschema.Schema{If: having(cloudKey, &jsonschema.Schema{Enum: spellings}), Then: ref("$defs/" + c.Key + suffix), Else: chosen}
		}
	}
	return chosen
}

// The root lists every key. It describes those that mean the same wherever they are, and leaves the others to each cloud's definition.
func TestTheSchemaIsMadeFromTheStructs(t *testing.T) {
	g := newGenerator(t)
	expression := having("expr", ofType("string"))
	expression.Description, expression.AdditionalProperties = "A Terraform expression, such as module.eks.cluster_name.", jsonschema.FalseSchema
	g.defined["expression"] = expression

	// The keys that a fleet shares may be any cloud's, if it leaves the cloud to its members.
	root := &jsonschema.Schema{
		If:   &jsonschema.Schema{Required: []string{fleetKey}, Not: &jsonschema.Schema{Required: []string{cloudKey}}},
		Then: anyOf(ref("$defs/aws"), ref("$defs/azure"), ref("$defs/alibaba")), Else: byCloud(dialects()[0], ""),
	}
	root.Version, root.Title, root.Type, root.Definitions = jsonschema.Version, "genhcl config", "object", g.defined
	root.Properties = jsonschema.NewProperties()
	for _, c := range dialects() {
		file := g.object(c.file)
		file.Properties.Value(fleetKey).AdditionalProperties = byCloud(c, "-member")
		for key, own := range file.Properties.FromOldest() {
			if other, seen := root.Properties.Set(key, own); seen && !reflect.DeepEqual(other, own) {
				root.Properties.Set(key, &jsonschema.Schema{})
			}
		}
		g.defined[c.Key] = file
	}
	for _, c := range dialects() {
		file, member := g.defined[c.Key], ofType("object", "null")
		file.PatternProperties = map[string]*jsonschema.Schema{`^(\$schema$|x-)`: jsonschema.TrueSchema}
		file.If, file.Else = &jsonschema.Schema{Required: []string{fleetKey}}, complete(c)
		// With null a member removes a shared key, which may be another cloud's.
		member.Properties, member.PatternProperties, member.AdditionalProperties = jsonschema.NewProperties(), file.PatternProperties, ofType("null")
		for _, key := range keysOf(c.file) {
			if root.Properties.Value(key).Description != "" {
				file.Properties.Set(key, ref("properties/"+key))
			}
			if key != fleetKey {
				member.Properties.Set(key, ref("$defs/"+c.Key+"/properties/"+key))
			}
		}
		g.defined[c.Key+"-member"] = member
	}
	encoded, err := json.MarshalIndent(root, "", "  ")
	require.NoError(t, err)
	testkit.Golden(t, "internal/config/schema.json", append(encoded, '\n'))
}
