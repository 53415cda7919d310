package nodeclass

import (
	"errors"
	"fmt"
	"io"
	"strings"

	gotoml "github.com/pelletier/go-toml/v2"
	"go.yaml.in/yaml/v2"

	"github.com/genhcl/genhcl/internal/terraform/values"
	"github.com/genhcl/genhcl/tf"
)

// parseTOML returns a TOML document with its keys sorted. Its error is a phrase for a message.
func parseTOML(text string) (tf.Object, error) {
	var document map[string]any
	if err := gotoml.Unmarshal([]byte(text), &document); err != nil {
		where := ""
		if syntax, ok := errors.AsType[*gotoml.DecodeError](err); ok {
			line, _ := syntax.Position()
			where = fmt.Sprintf(" on line %d", line)
		}
		return nil, errors.New(strings.TrimPrefix(err.Error(), "toml: ") + where)
	}
	table, _ := values.Decoded(document).(tf.Object)
	return table, nil
}

// parseYAML returns the first document of text, which is nil if it has only comments, and whether another follows.
//
// It uses version 2 of the YAML library because Karpenter and nodeadm do. Unlike later versions, that one allows a
// repeated key, reads yes and no as booleans, and ignores whatever follows a complete document.
func parseYAML(text string) (first tf.Value, more bool, err error) {
	var document, next any
	decoder := yaml.NewDecoder(strings.NewReader(text))
	if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
		return nil, false, nil
	} else if err != nil {
		return nil, false, err
	}
	return values.Decoded(document), decoder.Decode(&next) == nil && next != nil, nil
}
