package config

import (
	"encoding/json"
	"fmt"
	"math"
	"reflect"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/invopop/jsonschema"
	"github.com/stretchr/testify/require"

	"github.com/genhcl/genhcl/infra/alibaba"
	"github.com/genhcl/genhcl/infra/azure"
	"github.com/genhcl/genhcl/infra/iam"
	"github.com/genhcl/genhcl/infra/instanceprofile"
	"github.com/genhcl/genhcl/infra/nodeclass"
	"github.com/genhcl/genhcl/infra/nodeoverlay"
	"github.com/genhcl/genhcl/infra/nodepool"
	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/internal/cloud"
	"github.com/genhcl/genhcl/internal/terraform/fields"
	"github.com/genhcl/genhcl/internal/testkit"
	"github.com/genhcl/genhcl/tf"
)

// generator builds the JSON Schema and the manual's list of keys from the structs' types, tags and comments.
type generator struct {
	t        *testing.T
	comments map[string]string
	defined  jsonschema.Definitions
}

// shared lists the structs that are large or that several keys use. Each gets its own definition and its own table.
var shared = []struct {
	name string
	of   reflect.Type
}{
	{"Pool", reflect.TypeFor[nodepool.Spec]()},
	{"Taint", reflect.TypeFor[nodepool.Taint]()},
	{"Role", reflect.TypeFor[iam.RoleConfig]()},
	{"NodeRole", reflect.TypeFor[instanceprofile.RoleConfig]()},
	{"Statement", reflect.TypeFor[iam.Statement]()},
	{"EC2NodeClass", reflect.TypeFor[nodeclass.Spec]()},
	{"AKSNodeClass", reflect.TypeFor[azure.NodeClass]()},
	{"ECSNodeClass", reflect.TypeFor[alibaba.NodeClass]()},
	{"NodeOverlay", reflect.TypeFor[nodeoverlay.Spec]()},
	{"Variable", reflect.TypeFor[cloud.Variable]()},
	{"Kubelet", reflect.TypeFor[nodepool.Kubelet]()},
}

func sharedName(t reflect.Type) string {
	for _, s := range shared {
		if s.of == t {
			return strings.ToLower(s.name)
		}
	}
	return ""
}

func newGenerator(t *testing.T) *generator {
	const module = "github.com/genhcl/genhcl"
	t.Chdir(testkit.Root(t))
	var reflector jsonschema.Reflector
	for _, dir := range []string{"infra", "internal/cloud"} {
		require.NoError(t, reflector.AddGoComments(module, dir, jsonschema.WithFullComment()))
	}
	return &generator{t: t, comments: reflector.CommentMap, defined: jsonschema.Definitions{}}
}

// description turns "Name is the role's name." into "The role's name."
func (g *generator) description(owner reflect.Type, f field) string {
	if len(f.Index) > 1 {
		owner = owner.FieldByIndex(f.Index[:len(f.Index)-1]).Type
	}
	name, _, _ := strings.Cut(owner.Name(), "[")
	comment := strings.Join(strings.Fields(g.comments[owner.PkgPath()+"."+name+"."+f.Name]), " ")
	match := regexp.MustCompile(`^` + f.Name + ` (?:is |are )?(.)(.*)`).FindStringSubmatch(comment)
	require.NotNil(g.t, match, "%s.%s needs a comment that starts with its name", owner, f.Name)
	return strings.ToUpper(match[1]) + match[2]
}

func ofType(names ...string) *jsonschema.Schema {
	if len(names) == 1 {
		return &jsonschema.Schema{Type: names[0]}
	}
	return &jsonschema.Schema{Extras: map[string]any{"type": names}}
}

func anyOf(choices ...*jsonschema.Schema) *jsonschema.Schema {
	return &jsonschema.Schema{AnyOf: choices}
}

func arrayOf(item *jsonschema.Schema, tag fieldTag) *jsonschema.Schema {
	array := &jsonschema.Schema{Type: "array", Items: item}
	if tag.has(single) {
		return anyOf(item, array)
	}
	return array
}

func mapOf(value *jsonschema.Schema) *jsonschema.Schema {
	return &jsonschema.Schema{Type: "object", AdditionalProperties: value}
}

func ref(path string) *jsonschema.Schema { return &jsonschema.Schema{Ref: "#/" + path} }

var expressionRef = ref("$defs/expression")

func textSchema(shape check.Shape) *jsonschema.Schema {
	if shape.OneOf != nil {
		enum := ofType("string")
		for _, value := range shape.OneOf {
			enum.Enum = append(enum.Enum, value)
		}
		return enum
	}
	text := ofType("string", "number") // an editor sees 1.10 as a number, but the loader reads it as text
	text.Pattern = shape.Pattern
	if shape.MaxLength > 0 {
		text.MaxLength = new(uint64(shape.MaxLength))
	}
	return text
}

// value returns the schema of a field of type t, and the manual's description of that type. It has the same cases as
// cursor.decodeByType.
func (g *generator) value(t reflect.Type, tag fieldTag) (*jsonschema.Schema, string) {
	shape := tag.shape()
	if t == reflect.TypeFor[cloud.Key]() {
		for _, c := range cloud.All {
			shape.OneOf = append(shape.OneOf, c.Info().Key)
		}
	}
	text := textSchema(shape)
	either := anyOf(text, expressionRef)
	anyScalar := ofType("string", "number", "boolean")
	switch reflect.Zero(t).Interface().(type) {
	case nil:
		return ofType("string", "number", "boolean", "array", "object", "null"), "anything"
	case bool, *bool:
		return ofType("boolean"), "`true`, `false`"
	case int, *int:
		words := "number"
		if shape.Max != "" && shape.Max != strconv.Itoa(math.MaxInt32) {
			words = shape.Min + " to " + shape.Max
		}
		return &jsonschema.Schema{
			Type: "integer", Minimum: json.Number(shape.Min), Maximum: json.Number(shape.Max),
		}, words
	case float64:
		return &jsonschema.Schema{Type: "number", ExclusiveMinimum: "0"}, "decimal"
	case tf.Object:
		return ofType("object"), `map of anything\*`
	case tf.String:
		if tag.has(included) {
			return anyOf(text, expressionRef, having("file", ofType("string"))), `text\*`
		}
		return either, `text\*`
	case tf.List:
		return anyOf(arrayOf(either, tag), expressionRef), `list\*`
	case []string:
		if shape.OneOf != nil {
			return arrayOf(text, tag), "list of `" + strings.Join(shape.OneOf, "`, `") + "`"
		}
		return arrayOf(text, tag), "list"
	case []tf.String:
		return arrayOf(either, tag), `list of text\*`
	case tf.Map:
		anyScalar.MaxLength = text.MaxLength
		return anyOf(mapOf(anyOf(anyScalar, expressionRef, ofType("null"))), expressionRef), `map\*`
	case cloud.WarningCode:
		return textSchema(check.Shape{OneOf: warningCodes()}), "codes"
	case cloud.Fleet:
		return &jsonschema.Schema{Type: "object", MinProperties: new(uint64(1))}, "map"
	case tf.Backend:
		backend := &jsonschema.Schema{
			Type: "object", Properties: jsonschema.NewProperties(),
			MaxProperties: new(uint64(1)), AdditionalProperties: jsonschema.FalseSchema,
		}
		for _, name := range backendTypes() {
			backend.Properties.Set(name, ofType("object", "null"))
		}
		return backend, "map"
	case iam.Principal:
		return anyOf(&jsonschema.Schema{Const: "*"}, g.object(t)), "map"
	case []iam.Condition:
		return mapOf(mapOf(arrayOf(anyOf(anyScalar, expressionRef), `load:"single"`))), "map"
	}

	name := sharedName(t)
	switch {
	case shape.OneOf != nil:
		return text, "`" + strings.Join(shape.OneOf, "`, `") + "`"
	case t.Kind() == reflect.String:
		return text, "text"
	case t.Kind() == reflect.Slice:
		item, words := g.value(t.Elem(), "")
		return arrayOf(item, tag), "list of " + strings.Replace(words, "section", "sections", 1)
	case t.Kind() == reflect.Map:
		spec, words := g.value(t.Elem(), "")
		return mapOf(anyOf(spec, ofType("null"))), "name: " + words
	case t.Kind() == reflect.Pointer && tag.has(onOff):
		return anyOf(ofType("boolean"), g.object(t.Elem())), "`true`, `false`, section"
	case t.Kind() == reflect.Pointer:
		return g.object(t.Elem()), "section"
	case name != "":
		g.defined[name] = g.object(t)
		return ref("$defs/" + name), fmt.Sprintf("[%s](#%[1]s)", name)
	}
	return g.object(t), "section"
}

// inSpecs has the structs whose plain fields take expressions: each one with a field Expressions, and those in it.
var inSpecs = func() map[reflect.Type]bool {
	found := map[reflect.Type]bool{}
	var visit func(t reflect.Type, inSpec bool)
	visit = func(t reflect.Type, inSpec bool) {
		if kind := t.Kind(); kind == reflect.Pointer || kind == reflect.Slice || kind == reflect.Map {
			visit(t.Elem(), inSpec)
		} else if kind == reflect.Struct {
			found[t] = inSpec || fields.In(reflect.Zero(t)).IsValid()
			for _, f := range fieldsOf(t) {
				visit(f.Type, found[t])
			}
		}
	}
	for _, c := range cloud.All {
		visit(fileType(c), false)
	}
	return found
}()

// field is [generator.value] for a field of the struct owner.
func (g *generator) field(owner reflect.Type, f field) (*jsonschema.Schema, string) {
	schema, words := g.value(f.Type, fieldTag(f.Tag))
	if !inSpecs[owner] || !fields.IsPlain(f.Type) || fields.Refusal(f.Type, f.Tag) != nil {
		return schema, words
	}
	if f.Type == reflect.TypeFor[[]string]() {
		schema.Items = anyOf(schema.Items, expressionRef)
	}
	return anyOf(schema, expressionRef), words + `\*`
}

func (g *generator) object(t reflect.Type) *jsonschema.Schema {
	object := &jsonschema.Schema{
		Type: "object", Properties: jsonschema.NewProperties(), AdditionalProperties: jsonschema.FalseSchema,
	}
	for _, f := range fieldsOf(t) {
		property, _ := g.field(t, f)
		allowNull(property)
		property.Description = g.description(t, f)
		object.Properties.Set(f.key, property)
	}
	return object
}

// allowNull makes s accept a key with no value. It avoids anyOf where it can, because editors complete keys best from a
// section's own properties.
func allowNull(s *jsonschema.Schema) {
	switch {
	case s.AnyOf != nil:
		s.AnyOf = append(s.AnyOf, ofType("null"))
	case s.Type != "":
		s.Type, s.Extras = "", ofType(s.Type, "null").Extras
		if s.Enum != nil {
			s.Enum = append(s.Enum, nil)
		}
	default:
		*s = *anyOf(new(*s), ofType("null"))
	}
}

// having returns the schema of an object that must have key, with the given value.
func having(key string, value *jsonschema.Schema) *jsonschema.Schema {
	object := &jsonschema.Schema{Type: "object", Required: []string{key}, Properties: jsonschema.NewProperties()}
	object.Properties.Set(key, value)
	return object
}
