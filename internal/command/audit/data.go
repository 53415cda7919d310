package audit

import (
	"encoding/json"
	"fmt"

	"github.com/genhcl/genhcl/internal/aws/policyeval"
)

// at returns what is under keys in free-form data, or nil.
func at(data any, keys ...string) any {
	for _, key := range keys {
		data = fields(data)[key]
	}
	return data
}

func fields(data any) map[string]any {
	mapping, _ := data.(map[string]any)
	return mapping
}

// items takes a single value for a list of it.
func items(data any) []any {
	if list, isList := data.([]any); isList || data == nil {
		return list
	}
	return []any{data}
}

// text returns a scalar as text, and otherwise "".
func text(data any) string {
	switch data := data.(type) {
	case policyeval.Unknown:
		return data.Text()
	case string, bool, json.Number:
		return fmt.Sprint(data)
	}
	return ""
}
