package check

import "strings"

// Shape is as much of a validate tag as a JSON Schema can state. For a list or a
// map, all but Required is about each item.
type Shape struct {
	Required bool
	OneOf    []string
	// Min and Max bound a number, and are empty if open.
	Min, Max string
	Pattern  string
	Longest  int
}

// ShapeOf reads a field's validate tag.
func ShapeOf(tag string) Shape {
	var shape Shape
	for part := range strings.SplitSeq(tag, ",") {
		switch name, parameter, _ := strings.Cut(part, "="); name {
		case "required":
			shape.Required = true
		case "oneof":
			shape.OneOf = strings.Fields(parameter)
		case "min":
			shape.Min = parameter
		case "max":
			shape.Max = parameter
		default:
			if own, ok := rules[name]; ok {
				shape.Pattern, shape.Longest = own.form.Pattern, own.form.MaxLength
			}
		}
	}
	return shape
}
