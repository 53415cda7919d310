package promises

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// schema has the parts of a JSON Schema that lead to config keys. The schemas true and false decode to the zero value.
type schema struct {
	Ref                         string             `json:"$ref"`
	Defs                        map[string]*schema `json:"$defs"`
	Properties                  map[string]*schema
	Items, AdditionalProperties *schema
	AnyOf                       []*schema
	Enum                        []string
}

func (s *schema) UnmarshalJSON(data []byte) error {
	type plain schema
	if !bytes.HasPrefix(data, []byte("{")) {
		return nil
	}
	return json.Unmarshal(data, (*plain)(s))
}

// keysIn lists each key at or below a path, and each value of a key that is an enum.
func (s *schema) keysIn(root *schema, path string) (lines []string) {
	if s == nil || s.Ref == "#/$defs/expression" {
		return nil
	}
	if name, found := strings.CutPrefix(s.Ref, "#/$defs/"); found {
		return root.Defs[name].keysIn(root, path)
	}
	if name, found := strings.CutPrefix(s.Ref, "#/properties/"); found {
		return root.Properties[name].keysIn(root, path)
	}
	for key, below := range s.Properties {
		lines = append(append(lines, path+"."+key), below.keysIn(root, path+"."+key)...)
	}
	for _, word := range s.Enum {
		if word != "" { // null
			lines = append(lines, path+" = "+word)
		}
	}
	for _, choice := range s.AnyOf {
		lines = append(lines, choice.keysIn(root, path)...)
	}
	return slices.Concat(lines, s.Items.keysIn(root, path+"[]"), s.AdditionalProperties.keysIn(root, path+".*"))
}

func TestNoConfigKeyIsLost(t *testing.T) {
	var root schema
	require.NoError(t, json.Unmarshal([]byte(genhcl(t, "schema")), &root))
	var lines []string
	for _, cloud := range root.Properties["cloud"].Enum {
		lines = append(lines, root.Defs[cloud].keysIn(&root, cloud)...)
	}
	require.Contains(t, lines, "aws.nodes.access = aws-auth")
	requireKept(t, "testdata/keys.txt", lines)
}
