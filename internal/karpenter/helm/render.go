package helm

import (
	"fmt"
	"strings"

	"github.com/genhcl/genhcl/internal/terraform/values"
	"github.com/genhcl/genhcl/tf"
)

// isUnknown reports whether a value is a Terraform expression, or a template that the chart may expand.
func isUnknown(value tf.Value) bool {
	switch value := value.(type) {
	case tf.String:
		return value.IsExpression() || strings.Contains(values.Text(value), "{{")
	case nil, tf.Bool, tf.Number, tf.Tuple, tf.Object:
		return false
	}
	return true
}

// isEmpty reports whether "with" and "if" in a template skip a value.
func isEmpty(value tf.Value) bool {
	switch value := value.(type) {
	case tf.String:
		return value.String() == ""
	case tf.Tuple:
		return len(value) == 0
	case tf.Object:
		return len(value) == 0
	}
	return value == nil || value == tf.Bool(false) || value == tf.Number(0)
}

func isNull(value tf.Value) bool {
	text, isText := value.(tf.String)
	return isText && text.IsZero()
}

// rendered returns the text that a template prints for a value. Helm reads every number as a float, and so prints a
// million as 1e+06. A list or a mapping is abbreviated, since no option takes one.
func rendered(value tf.Value) string {
	switch value := value.(type) {
	case tf.String:
		return value.String()
	case tf.Tuple:
		return "[...]"
	case tf.Object:
		if len(value) == 0 {
			return "{}"
		}
		return "{...}"
	case nil:
		return ""
	}
	return fmt.Sprint(value)
}

// shown returns a value as a message quotes it.
func shown(value tf.Value) string {
	if isNull(value) {
		return "null"
	}
	if text, isText := value.(tf.String); isText {
		return fmt.Sprintf("%q", text.String())
	}
	return rendered(value)
}
