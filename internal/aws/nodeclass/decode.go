package nodeclass

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
	"slices"
	"strings"

	gotoml "github.com/pelletier/go-toml/v2"
	"go.yaml.in/yaml/v2"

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
	table, _ := toValue(document).(tf.Object)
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
	return toValue(document), decoder.Decode(&next) == nil && next != nil, nil
}

// toValue converts decoded TOML or YAML. It returns nil for null.
func toValue(decoded any) tf.Value {
	switch value := decoded.(type) {
	case nil:
		return nil
	case map[any]any:
		byText := make(map[string]any, len(value))
		for key, item := range value {
			byText[fmt.Sprint(key)] = item
			// YAML reaches nodeadm as JSON, in which 40.0 is 40.
			if number, isFloat := item.(float64); isFloat && number == float64(int64(number)) {
				byText[fmt.Sprint(key)] = int64(number)
			}
		}
		return toValue(byText)
	case map[string]any:
		table := tf.Object{}
		for _, key := range slices.Sorted(maps.Keys(value)) {
			table = append(table, tf.Field{Key: tf.Text(key), Value: toValue(value[key])})
		}
		return table
	case []any:
		items := tf.Tuple{}
		for _, item := range value {
			items = append(items, toValue(item))
		}
		return items
	case string:
		return tf.Text(value)
	case bool:
		return tf.Bool(value)
	case int:
		return tf.Number(value)
	case int64:
		return tf.Number(value)
	}
	// NaN stands for a float or a date, neither of which is text or a whole number. In TOML, not even 40.0 is.
	return tf.Number(math.NaN())
}
