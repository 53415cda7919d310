package tf

import (
	"reflect"
	"strings"
)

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
