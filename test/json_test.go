package test

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"
)

// object is a Kubernetes object, or any other free-form JSON.
type object = map[string]any

// at returns the value at a dotted path such as spec.weight, or nil if there is none.
func at(value any, path string) any {
	for key := range strings.SplitSeq(path, ".") {
		parent, _ := value.(object)
		value = parent[key]
	}
	return value
}

func parseObjects(t *testing.T, documents []byte) (objects []object) {
	t.Helper()
	for _, document := range regexp.MustCompile(`(?m)^---$`).Split(string(documents), -1) {
		var parsed object
		require.NoError(t, yaml.Unmarshal([]byte(document), &parsed))
		if parsed != nil {
			objects = append(objects, parsed)
		}
	}
	return objects
}

func asJSON(t *testing.T, value any) []byte {
	t.Helper()
	encoded, err := json.Marshal(value)
	require.NoError(t, err)
	return encoded
}

// merge copies changes into an object, recursing into mappings. A nil value removes the key.
func merge(into object, changes any) {
	keys, _ := changes.(object)
	for key, value := range keys {
		inner, isMapping := value.(object)
		existing, hasMapping := into[key].(object)
		switch {
		case value == nil:
			delete(into, key)
		case isMapping && hasMapping:
			merge(existing, inner)
		default:
			into[key] = value
		}
	}
}

func yamlObject(t *testing.T, format string, args ...any) object {
	return parseObjects(t, fmt.Appendf(nil, format, args...))[0]
}
