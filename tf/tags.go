package tf

import (
	"reflect"
	"strings"
	"sync"
)

// structLayout is what the tags of a struct say.
type structLayout struct {
	fields   []taggedField // those that are written
	embedded []int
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

var layouts sync.Map // of reflect.Type to *structLayout

func layoutOf(t reflect.Type) *structLayout {
	if known, ok := layouts.Load(t); ok {
		return known.(*structLayout)
	}
	layout := &structLayout{}
	for i := range t.NumField() {
		field := t.Field(i)
		if field.Anonymous && mayGiveMethods(field.Type) {
			layout.embedded = append(layout.embedded, i)
		}
		tag, tagged := field.Tag.Lookup("tf")
		name, option, _ := strings.Cut(tag, ",")
		role := mistagged
		switch {
		case tag == "-" || field.Type == reflect.TypeFor[Meta]() || field.Type == reflect.TypeFor[*Meta]() || (!field.IsExported() && !field.Anonymous):
			continue
		case field.Anonymous && !tagged:
			role = embeddedStruct
		case !tagged || !field.IsExported():
		case option == "":
			role = plainAttribute
		case option == "block":
			role = nestedBlocks
		case tag == ",inline" && (field.Type == reflect.TypeFor[Object]() || field.Type == reflect.TypeFor[[]Block]()):
			role = inline
		}
		layout.fields = append(layout.fields, taggedField{index: i, goName: field.Name, name: name, role: role})
	}
	layouts.Store(t, layout)
	return layout
}
