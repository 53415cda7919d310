package audit

import (
	"encoding/json"
	"fmt"

	"github.com/genhcl/genhcl/internal/aws/policyeval"
)

// at follows a path of keys through decoded JSON or YAML. It returns nil if the path does not exist.
func at(data any, keys ...string) any {
	for _, key := range keys {
		data = fields(data)[key]
	}
	return data
}

// fields returns data as an object, or nil if data is not an object.
func fields(data any) map[string]any {
	mapping, _ := data.(map[string]any)
	return mapping
}

// items returns data as a list. A single value becomes a list with one item.
func items(data any) []any {
	if list, isList := data.([]any); isList || data == nil {
		return list
	}
	return []any{data}
}

// text returns a scalar as a string, or "" if data is not a scalar.
func text(data any) string {
	switch data := data.(type) {
	case policyeval.Unknown:
		return data.Text()
	case string, bool, json.Number:
		return fmt.Sprint(data)
	}
	return ""
}
