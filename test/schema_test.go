//go:build e2e

package test

import (
	"cmp"
	"io/fs"
	"maps"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/genhcl/genhcl/infra"
	"github.com/genhcl/genhcl/infra/alibaba"
	"github.com/genhcl/genhcl/infra/azure"
	"github.com/genhcl/genhcl/infra/chart"
	"github.com/genhcl/genhcl/infra/eks"
	"github.com/genhcl/genhcl/tf"

	"github.com/genhcl/genhcl/test/internal/rig"
)

// collectResourceStructs adds to found every resource struct that can be reached from t, by Terraform type.
func collectResourceStructs(t reflect.Type, seen map[reflect.Type]bool, found map[string]reflect.Type) {
	for t.Kind() == reflect.Pointer || t.Kind() == reflect.Slice {
		t = t.Elem()
	}
	if t.Kind() != reflect.Struct || seen[t] {
		return
	}
	seen[t] = true
	if resource, ok := reflect.TypeAssert[tf.Resource](reflect.New(t)); ok {
		found[resource.TerraformType()] = t
	}
	for field := range t.Fields() {
		collectResourceStructs(field.Type, seen, found)
	}
}

// declaredTypes searches the source for the results of all TerraformType methods.
func declaredTypes(t *testing.T) []string {
	declaration := regexp.MustCompile(`TerraformType\(\) string \{\s*return "([^"]+)" }`)
	var types []string
	for _, dir := range []string{"../infra", "../tf", "../internal"} {
		require.NoError(t, filepath.WalkDir(dir, func(path string, _ fs.DirEntry, err error) error {
			if strings.HasSuffix(path, ".go") && !strings.HasSuffix(path, "_test.go") {
				for _, match := range declaration.FindAllSubmatch(rig.ReadFile(t, path), -1) {
					types = append(types, string(match[1]))
				}
			}
			return err
		}))
	}
	return types
}

func assertFitsSchema(t *testing.T, where string, fields reflect.Type, schema *tfjson.SchemaBlock) {
	var attributes []string
	for field := range fields.Fields() {
		name, option, _ := strings.Cut(field.Tag.Get("tf"), ",")
		switch {
		// alias is an argument of Terraform itself, so it is in no provider's schema.
		case name == "" || name == "-" || where+"."+name == "provider.alias":
		case option == "block":
			if assert.Contains(t, schema.NestedBlocks, name, where) {
				nested := field.Type
				if nested.Kind() == reflect.Slice || nested.Kind() == reflect.Pointer {
					nested = nested.Elem()
				}
				assertFitsSchema(t, where+"."+name, nested, schema.NestedBlocks[name].Block)
			}
		case assert.NotNil(t, schema.Attributes[name], "%s has no attribute %s", where, name):
			attribute := schema.Attributes[name]
			assert.True(t, attribute.Required || attribute.Optional, "%s.%s cannot be set", where, name)
			assert.False(t, attribute.Deprecated, "%s.%s is deprecated", where, name)
			attributes = append(attributes, name)
			if nested := attribute.AttributeNestedType; nested != nil {
				assertFitsSchema(t, where+"."+name, field.Type, &tfjson.SchemaBlock{Attributes: nested.Attributes})
			}
		}
	}
	for name, attribute := range schema.Attributes {
		takesTags := name == "tags" && !strings.Contains(where, ".")
		if attribute.Required || takesTags {
			assert.Contains(t, attributes, name, where)
		}
	}
}

func TestEveryAttributeIsInTheProvidersSchema(t *testing.T) {
	t.Parallel()
	r := rig.NewRoot(t, "terraform", rig.NewAWS(t))
	r.Generate(string(rig.ReadFile(t, "../examples/nodes/spot.yaml")), "json")
	rig.WriteFile(t, filepath.Join(r.Dir, "azure.tf"), []byte(`resource "azurerm_resource_group" "any" {}`))
	r.Initialize()
	all, err := r.ProvidersSchema(t.Context())
	require.NoError(t, err)
	schemas := map[string]*tfjson.Schema{}
	all.Schemas["alicloud"] = documentedAlicloud(t)
	for _, provider := range all.Schemas {
		maps.Copy(schemas, provider.ResourceSchemas)
		for name, schema := range provider.DataSourceSchemas {
			schemas["data."+name] = schema
		}
	}

	structs := map[string]reflect.Type{}
	for _, parts := range []reflect.Type{
		reflect.TypeFor[infra.Parts](), reflect.TypeFor[azure.Parts](),
		reflect.TypeFor[alibaba.Parts](),
	} {
		collectResourceStructs(parts, map[reflect.Type]bool{}, structs)
	}
	for _, guard := range loadParts(t,
		configForRelease("1.14.1", []byte("install: {}\nnodePools: {default: {}}"))).Install.Guards {
		name, fields := guard.TerraformType(), reflect.TypeOf(guard).Elem()
		assertFitsSchema(t, name, fields, schemas[name].Block)
		structs[name] = cmp.Or(structs[name], fields)
	}
	// Both network lookups share one struct, so no TerraformType method names their types.
	declared := append(declaredTypes(t), "data.aws_subnets", "data.aws_instances")
	require.Equal(t, slices.Compact(slices.Sorted(slices.Values(declared))), slices.Sorted(maps.Keys(structs)))
	for name, fields := range structs {
		require.NotNil(t, schemas[name], name)
		assertFitsSchema(t, name, fields, schemas[name].Block)
	}
	assertFitsSchema(t, "provider", reflect.TypeFor[eks.Provider](),
		all.Schemas["registry.terraform.io/hashicorp/aws"].ConfigSchema.Block)
	assertFitsSchema(t, "provider", reflect.TypeFor[chart.Provider](),
		all.Schemas["registry.terraform.io/hashicorp/helm"].ConfigSchema.Block)
	assertFitsSchema(t, "provider", reflect.TypeFor[azure.Provider](),
		all.Schemas["registry.terraform.io/hashicorp/azurerm"].ConfigSchema.Block)
	assertFitsSchema(t, "provider", reflect.TypeFor[alibaba.Provider](), all.Schemas["alicloud"].ConfigSchema.Block)
}
