package account

import (
	"encoding/json"
	"encoding/xml"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Field is a part of a response from AWS, with everything below it. No struct says which fields exist, so a reader
// that takes the fields that it knows is left with exactly the others, those that AWS adds later too.
//
// A nil Field is empty. The items of a list are fields named item.
type Field struct {
	XMLName xml.Name
	Text    string   `xml:",chardata"`
	Fields  []*Field `xml:",any"`
}

// Name returns the field's name in AWS's API.
func (f *Field) Name() string { return f.XMLName.Local }

// At returns the field at a dotted path, or nil. The empty path is the field itself.
func (f *Field) At(path string) *Field {
	if f == nil || path == "" {
		return f
	}
	name, rest, _ := strings.Cut(path, ".")
	for _, field := range f.Fields {
		if field.Name() == name {
			return field.At(rest)
		}
	}
	return nil
}

// Get returns the text at a path.
func (f *Field) Get(path string) string {
	if field := f.At(path); field != nil && len(field.Fields) == 0 {
		return field.Text
	}
	return ""
}

// Take returns the text at a path, and removes it.
func (f *Field) Take(path string) string {
	text := f.Get(path)
	if text != "" {
		f.At(path).Text = ""
	}
	return text
}

// Items returns the fields below a path that are not empty.
func (f *Field) Items(path string) []*Field {
	isEmpty := func(item *Field) bool { return item.Get("") == "" && len(item.Items("")) == 0 }
	return slices.DeleteFunc(slices.Clone(orZero(f.At(path)).Fields), isEmpty)
}

// fieldsOf converts a struct of the SDK, and spells its names as the API does.
func fieldsOf[T any](response T) *Field {
	var value any
	encoded, _ := json.Marshal(response) // the SDK's structs are plain data
	decoder := json.NewDecoder(strings.NewReader(string(encoded)))
	decoder.UseNumber()
	_ = decoder.Decode(&value)
	return newField("", value)
}

func newField(name string, value any) *Field {
	f := &Field{XMLName: xml.Name{Local: name}}
	switch value := value.(type) {
	case nil:
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			first := min(1, len(key))
			f.Fields = append(f.Fields, newField(strings.ToLower(key[:first])+key[first:], value[key]))
		}
	case []any:
		for _, item := range value {
			f.Fields = append(f.Fields, newField("item", item))
		}
	default:
		f.Text = fmt.Sprint(value)
	}
	return f
}
