package check

import "strings"

// Shape is the part of a validate tag that a JSON Schema can express. For a list or a map, every field except Required
// describes the items.
type Shape struct {
	Required bool
	OneOf    []string
	// Min and Max are the limits of a number. An empty string means no limit.
	Min, Max  string
	Pattern   string
	MaxLength int
}

// ShapeOf returns the Shape of a validate tag, such as "required,rolename".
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
			if rule, ok := rules[name]; ok {
				shape.Pattern, shape.MaxLength = rule.form.Pattern, rule.form.MaxLength
			}
		}
	}
	return shape
}
