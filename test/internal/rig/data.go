package rig

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"
)

// Object is a Kubernetes object, or any other free-form JSON.
type Object = map[string]any

// ParseObjects parses YAML or JSON documents, and leaves out the empty ones.
func ParseObjects(t *testing.T, documents []byte) (objects []Object) {
	t.Helper()
	for _, document := range regexp.MustCompile(`(?m)^---$`).Split(string(documents), -1) {
		var parsed Object
		require.NoError(t, yaml.Unmarshal([]byte(document), &parsed))
		if parsed != nil {
			objects = append(objects, parsed)
		}
	}
	return objects
}

// AsJSON encodes a value.
func AsJSON(t *testing.T, value any) []byte {
	t.Helper()
	encoded, err := json.Marshal(value)
	require.NoError(t, err)
	return encoded
}

// Merge copies changes into an object, recursing into mappings. A nil value removes the key.
func Merge(into Object, changes any) {
	keys, _ := changes.(Object)
	for key, value := range keys {
		inner, isMapping := value.(Object)
		existing, hasMapping := into[key].(Object)
		switch {
		case value == nil:
			delete(into, key)
		case isMapping && hasMapping:
			Merge(existing, inner)
		default:
			into[key] = value
		}
	}
}

// YAMLObject formats a YAML mapping as fmt.Sprintf does, and parses it.
func YAMLObject(t *testing.T, format string, args ...any) Object {
	return ParseObjects(t, fmt.Appendf(nil, format, args...))[0]
}

// WriteFile writes a file, and creates its folder if needed.
func WriteFile(t *testing.T, path string, content []byte) {
	t.Helper()
	require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o755))
	require.NoError(t, os.WriteFile(path, content, 0o644))
}

// ReadFile reads a file that must exist.
func ReadFile(t *testing.T, path string) []byte {
	t.Helper()
	content, err := os.ReadFile(path)
	require.NoError(t, err)
	return content
}
