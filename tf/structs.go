package tf

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
)

// fill adds the tagged fields of a struct to the block.
func (b *block) fill(v reflect.Value, depth int) error {
	if isNil(v) {
		return errors.New("is nil, but must be a struct")
	}
	v = reflect.Indirect(v)
	if v.Kind() != reflect.Struct {
		return fmt.Errorf("a block must be a struct, not %s", v.Kind())
	}
	fields := layoutOf(v.Type()).fields
	b.attrs = slices.Grow(b.attrs, len(fields))
	for _, field := range fields {
		err := b.fillField(field, v.Field(field.index), depth+1)
		if depth > 0 && errors.Is(err, errTooDeep) {
			return err // name only the outermost field, or the message would have a thousand names
		} else if err != nil {
			return fmt.Errorf("field %s: %w", field.goName, err)
		}
	}
	return nil
}

func (b *block) fillField(field taggedField, v reflect.Value, depth int) (err error) {
	switch {
	case depth > maxDepth:
		err = errTooDeep
	case field.role == mistagged:
		err = errors.New(`needs to be exported and tagged tf:"NAME", tf:"NAME,block" or tf:"-"`)
	case field.role == embeddedStruct:
		err = b.fill(v, depth)
	case v.IsZero():
	case field.role == nestedBlocks:
		err = b.nest(field.name, v, depth)
	case field.role == inline:
		attributes, _ := reflect.TypeAssert[Object](v)
		blocks, _ := reflect.TypeAssert[[]Block](v)
		b.addAttributes(attributes)
		err = b.addBlocks(blocks, depth)
	default:
		var value Value
		value, err = valueOf(v, depth)
		b.set(field.name, value)
	}
	return err
}

// nest adds a struct, or each struct of a slice, as a nested block.
func (b *block) nest(kind string, v reflect.Value, depth int) error {
	if depth > maxDepth {
		return errTooDeep
	}
	if v.Kind() == reflect.Slice {
		for i := range v.Len() {
			if err := b.nest(kind, v.Index(i), depth+1); err != nil {
				return err
			}
		}
		return nil
	}
	nested := block{kind: kind}
	err := nested.fill(v, depth)
	b.blocks = append(b.blocks, nested)
	return err
}

// valueOf converts a Go value to a [Value]. A nil pointer or interface becomes null.
func valueOf(v reflect.Value, depth int) (Value, error) {
	if depth > maxDepth {
		return nil, errTooDeep
	}
	if v.Kind() == reflect.Interface {
		v = v.Elem() // the result may be a nil pointer
	}
	if isNil(v) {
		return String{}, nil
	}
	if marshaler, ok := reflect.TypeAssert[Marshaler](v); ok {
		return marshaler.TerraformValue(), nil
	}
	if v.Kind() == reflect.Pointer {
		return valueOf(v.Elem(), depth+1)
	}
	if value, ok := reflect.TypeAssert[Value](v); ok {
		return value, nil
	}
	switch kind := v.Kind(); {
	case kind == reflect.String:
		return Text(v.String()), nil
	case kind == reflect.Bool:
		return Bool(v.Bool()), nil
	case v.CanInt() || v.CanUint() || v.CanFloat():
		return numberValue(v)
	case kind == reflect.Slice:
		return sliceValue(v, depth)
	case kind == reflect.Map && v.Type().Key().Kind() == reflect.String:
		return mapValue(v, depth)
	case kind == reflect.Struct:
		return structValue(v, depth)
	}
	return nil, fmt.Errorf("cannot write a %s", v.Type())
}

func numberValue(v reflect.Value) (Value, error) {
	number := v.Convert(reflect.TypeFor[float64]()).Float()
	if v.CanFloat() {
		// Convert through the shortest decimal form, so that the float32 0.1 stays 0.1.
		shortest, err := strconv.ParseFloat(strconv.FormatFloat(number, 'g', -1, v.Type().Bits()), 64)
		return Number(shortest), err
	}
	if math.Abs(number) >= 1<<53 {
		return nil, fmt.Errorf("%v is too large to write exactly as a number; write it as text", v)
	}
	return Number(number), nil
}

func sliceValue(v reflect.Value, depth int) (Value, error) {
	tuple := make(Tuple, v.Len())
	for i := range tuple {
		item, err := valueOf(v.Index(i), depth+1)
		if err != nil {
			return nil, err
		}
		tuple[i] = item
	}
	return tuple, nil
}

func mapValue(v reflect.Value, depth int) (Value, error) {
	keys := v.MapKeys()
	slices.SortFunc(keys, func(a, b reflect.Value) int { return strings.Compare(a.String(), b.String()) })
	object := make(Object, len(keys))
	for i, key := range keys {
		value, err := valueOf(v.MapIndex(key), depth+1)
		if err != nil {
			return nil, err
		}
		object[i] = Field{Key: Text(key.String()), Value: value}
	}
	return object, nil
}

// ObjectOf converts a struct that is tagged like a [Resource] to an [Object]. The struct must not have nested blocks.
func ObjectOf[T any](tagged T) (Object, error) { return structValue(reflect.ValueOf(tagged), 0) }

func structValue(v reflect.Value, depth int) (Object, error) {
	var b block
	if err := b.fill(v, depth); err != nil {
		return nil, err
	}
	if len(b.blocks) > 0 {
		return nil, fmt.Errorf("the block %s is inside an attribute; remove \",block\" from its tag", b.blocks[0].kind)
	}
	object := make(Object, len(b.attrs))
	for i, attr := range b.attrs {
		object[i] = Field{Key: Text(attr.name), Value: attr.value}
	}
	return object, nil
}

// structLayout is the parsed tags of a struct type.
type structLayout struct {
	fields   []taggedField // the fields that are written
	embedded []int         // the indexes of the embedded fields that [checkCallable] must look at
}

type taggedField struct {
	index        int
	goName, name string
	role         fieldRole
}

type fieldRole int

const (
	plainAttribute fieldRole = iota
	nestedBlocks
	inline
	embeddedStruct
	mistagged
)

// layoutOf parses the tags of a struct type.
var layoutOf = memoize(func(t reflect.Type) *structLayout {
	layout := &structLayout{}
	for i := range t.NumField() {
		field := t.Field(i)
		if field.Type == reflect.TypeFor[Meta]() {
			continue
		}
		if field.Anonymous && mayProvideMethods(field.Type) {
			layout.embedded = append(layout.embedded, i)
		}
		tag, tagged := field.Tag.Lookup("tf")
		name, option, _ := strings.Cut(tag, ",")
		canInline := field.Type == reflect.TypeFor[Object]() || field.Type == reflect.TypeFor[[]Block]()
		role := mistagged
		switch {
		case tag == "-" || field.Type == reflect.TypeFor[*Meta]() || (!field.IsExported() && !field.Anonymous):
			continue
		case field.Anonymous && !tagged:
			role = embeddedStruct
		case !tagged || !field.IsExported():
		case option == "":
			role = plainAttribute
		case option == "block":
			role = nestedBlocks
		case tag == ",inline" && canInline:
			role = inline
		}
		layout.fields = append(layout.fields, taggedField{index: i, goName: field.Name, name: name, role: role})
	}
	return layout
})
