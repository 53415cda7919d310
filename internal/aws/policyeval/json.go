package policyeval

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
)

// DecodeJSON reads free-form JSON. It refuses a key that is given twice, of which
// encoding/json would silently keep the last.
func DecodeJSON(text []byte) (any, error) {
	if err := json.Unmarshal(text, new(json.RawMessage)); err != nil {
		if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
			err = fmt.Errorf("line %d: %w", 1+bytes.Count(text[:syntax.Offset], []byte("\n")), err)
		}
		return nil, err
	}
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	return decodeValue(decoder)
}

func decodeValue(decoder *json.Decoder) (any, error) {
	token, err := decoder.Token()
	opening, isContainer := token.(json.Delim)
	if !isContainer {
		return token, err
	}
	items, fields := []any{}, map[string]any{}
	for decoder.More() {
		var key json.Token
		if opening == '{' {
			if key, err = decoder.Token(); err != nil {
				return nil, err
			}
		}
		value, err := decodeValue(decoder)
		if err != nil {
			return nil, err
		}
		name, keyed := key.(string)
		if _, twice := fields[name]; keyed && twice {
			return nil, fmt.Errorf("the key %s is given twice", name)
		} else if keyed {
			fields[name] = value
		} else {
			items = append(items, value)
		}
	}
	if _, err := decoder.Token(); err != nil || opening == '{' {
		return fields, err
	}
	return items, nil
}
