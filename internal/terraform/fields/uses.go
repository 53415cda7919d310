package fields

import (
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/internal/terraform/values"
	"github.com/genhcl/genhcl/tf"
)

// Use is one expression of a config.
type Use struct {
	Path  []string
	Value tf.String
	// Type and Tag are those of the field. Type is nil if the field takes any value. An item of a list or a map has the
	// tag of that list or map, and IsItem set.
	Type   reflect.Type
	Tag    reflect.StructTag
	IsItem bool
	// Owner is the struct that has the field, if that is a [tf.String], a [tf.List] or a [tf.Map].
	Owner reflect.Value
}

// Uses returns every expression in a cloud's Config.
func Uses[C any](config C) []Use {
	var found uses
	found.visit(reflect.ValueOf(config), Use{})
	return found
}

type uses []Use

func (found *uses) add(value tf.String, t reflect.Type, at Use) {
	if value.IsExpression() {
		at.Value, at.Type = value, t
		*found = append(*found, at)
	}
}

func (u Use) item(step string) Use {
	return Use{Path: append(slices.Clip(u.Path), step), Tag: u.Tag, IsItem: true, Owner: u.Owner}
}

func (found *uses) visit(v reflect.Value, at Use) {
	switch value := v.Interface().(type) {
	case tf.Variable:
	case tf.String:
		found.add(value, v.Type(), at)
	case tf.List:
		if at.Tag.Get("load") == "single" { // one item may stand for the list
			found.add(value.Expression(), nil, at)
		} else {
			found.add(value.Expression(), v.Type(), at)
		}
		items, _ := value.Items()
		found.visit(reflect.ValueOf(items), at)
	case tf.Map:
		found.add(value.Expression(), v.Type(), at)
		found.visit(reflect.ValueOf(maps.Collect(value.Known())), at)
	case tf.Object:
		for path, expression := range values.Expressions(value) {
			found.add(expression, nil, Use{Path: slices.Concat(at.Path, path), IsItem: true})
		}
	default:
		found.visitParts(v, at)
	}
}

func (found *uses) visitParts(v reflect.Value, at Use) {
	switch v.Kind() {
	case reflect.Pointer:
		if !v.IsNil() {
			found.visit(v.Elem(), at)
		}
	case reflect.Slice:
		for i := range v.Len() {
			found.visit(v.Index(i), at.item(check.Index(i)))
		}
	case reflect.Map:
		keys := v.MapKeys()
		slices.SortFunc(keys, func(a, b reflect.Value) int { return strings.Compare(a.String(), b.String()) })
		for _, key := range keys {
			found.visit(v.MapIndex(key), at.item(key.String()))
		}
	case reflect.Struct:
		found.visitStruct(v, at.Path)
	default:
	}
}

func (found *uses) visitStruct(v reflect.Value, path []string) {
	for f, value := range v.Fields() {
		switch key := f.Tag.Get("yaml"); {
		case key != "":
			found.visit(value, Use{Path: append(slices.Clip(path), key), Tag: f.Tag, Owner: v})
		case f.Name == "Provider" && path == nil:
			found.visit(value, Use{Path: []string{"terraform", "provider"}})
		case f.IsExported() && f.Name != "Expressions":
			found.visit(value, Use{Path: path})
		}
	}
	expressions := of(v)
	for _, key := range slices.Sorted(maps.Keys(expressions)) {
		if field, tag, err := find(v, Path(key)); err == nil {
			at := Use{Path: slices.Concat(path, Path(key)), Tag: tag, IsItem: strings.HasSuffix(key, "]")}
			found.add(expressions[key], field.Type(), at)
		}
	}
}
