package values

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/genhcl/genhcl/tf"
)

// Decoded converts decoded TOML, YAML or JSON, the last with its numbers as json.Number. It returns nil for null.
func Decoded(decoded any) tf.Value {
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
		return Decoded(byText)
	case map[string]any:
		table := tf.Object{}
		for _, key := range slices.Sorted(maps.Keys(value)) {
			table = append(table, tf.Field{Key: tf.Text(key), Value: Decoded(value[key])})
		}
		return table
	case []any:
		items := tf.Tuple{}
		for _, item := range value {
			items = append(items, Decoded(item))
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
	case json.Number:
		if whole, err := value.Int64(); err == nil {
			return tf.Number(whole)
		}
	}
	// NaN stands for a float or a date, neither of which is text or a whole number. In TOML, not even 40.0 is.
	return tf.Number(math.NaN())
}
