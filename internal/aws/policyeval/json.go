package policyeval

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
)

// DecodeJSON decodes JSON, or URL-encoded JSON as the IAM API returns it, into maps, slices and scalars. Numbers keep
// their spelling. A duplicate key is an error: encoding/json would keep only the last value, which could hide a Deny
// or a condition.
func DecodeJSON(text []byte) (any, error) {
	if trimmed := bytes.TrimSpace(text); bytes.HasPrefix(trimmed, []byte("%")) {
		unescaped, err := url.PathUnescape(string(trimmed))
		if err != nil {
			return nil, err
		}
		text = []byte(unescaped)
	}
	// Unlike a Decoder, Unmarshal limits the nesting depth, rejects trailing text and gives the position of an error.
	if err := json.Unmarshal(text, new(json.RawMessage)); err != nil {
		if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
			line := 1 + bytes.Count(text[:syntax.Offset], []byte("\n"))
			err = fmt.Errorf("is not valid JSON: line %d: %w", line, err)
		}
		return nil, err
	}
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	return decodeValue(decoder)
}

// decodeValue decodes the next value. The JSON is known to be valid, so reading a token cannot fail.
func decodeValue(decoder *json.Decoder) (any, error) {
	token, _ := decoder.Token()
	opening, isContainer := token.(json.Delim)
	if !isContainer {
		return token, nil
	}
	items, fields := []any{}, map[string]any{}
	for decoder.More() {
		var key json.Token
		if opening == '{' {
			key, _ = decoder.Token()
		}
		value, err := decodeValue(decoder)
		if err != nil {
			return nil, err
		}
		name, hasKey := key.(string)
		if !hasKey {
			items = append(items, value)
			continue
		}
		if _, isDuplicate := fields[name]; isDuplicate {
			return nil, fmt.Errorf("the key %s appears twice in one object; merge the two values", name)
		}
		fields[name] = value
	}
	_, _ = decoder.Token() // the closing bracket
	if opening == '{' {
		return fields, nil
	}
	return items, nil
}
