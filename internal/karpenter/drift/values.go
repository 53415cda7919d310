package drift

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/genhcl/genhcl/internal/terraform/values"
	"github.com/genhcl/genhcl/tf"
)

// plain returns a list as a tuple, a map as an object, and a null as nil, since the API server drops a null.
func plain(v tf.Value) tf.Value {
	v = values.Get(v)
	if s, isString := v.(tf.String); isString && s.IsZero() {
		return nil
	}
	return v
}

func get(v tf.Value, dotted string) tf.Value {
	return plain(values.Get(v, values.SplitPath(dotted)...))
}

func text(v tf.Value, dotted string) string { return values.Text(get(v, dotted)) }

func isExpression(v tf.Value) bool {
	s, _ := v.(tf.String)
	return s.IsExpression()
}

func hasPrefix(path, prefix []string) bool {
	return len(path) >= len(prefix) && slices.Equal(path[:len(prefix)], prefix)
}

// untilList returns the part of a path before its first index.
func untilList(path []string) []string {
	if at := slices.IndexFunc(path, func(step string) bool { return strings.HasPrefix(step, "[") }); at >= 0 {
		return path[:at]
	}
	return path
}

// maxShown is the length of the longest value that a message quotes.
const maxShown = 80

// show returns a value for a message, or "" if it is too long or has several lines.
func show(v tf.Value) (shown string) {
	switch v := v.(type) {
	case tf.String:
		if shown = v.String(); strings.Contains(shown, "\n") {
			return ""
		}
		shown = strconv.Quote(shown)
	case tf.Number:
		shown = strconv.FormatFloat(float64(v), 'f', -1, 64)
	case tf.Bool:
		shown = fmt.Sprint(v)
	case interface{ MarshalJSON() ([]byte, error) }:
		encoded, _ := v.MarshalJSON() // a built config has only valid values
		shown = string(encoded)
	}
	if utf8.RuneCountInString(shown) > maxShown {
		return ""
	}
	return shown
}

// describe starts a sentence about a field whose value changes. A value is nil if the field is absent.
func describe(old, next tf.Value) string {
	from, to := show(old), show(next)
	switch {
	case old == nil && to != "":
		return "is now " + to
	case old == nil:
		return "is added"
	case next == nil && from != "":
		return "was " + from + " and is removed"
	case next == nil:
		return "is removed"
	case from != "" && to != "":
		return "changes from " + from + " to " + to
	}
	return "changes"
}
