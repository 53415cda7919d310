package helm

import (
	"fmt"
	"slices"
	"strings"

	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/internal/terraform/values"
	"github.com/genhcl/genhcl/release"
	"github.com/genhcl/genhcl/tf"
)

// IgnoredKeys returns a warning for each of the user's keys that the chart of release v ignores. It checks the
// top-level keys and the keys directly inside sections. For each, ignores returns whether the chart ignores the key,
// and advice to append to the warning.
func IgnoredKeys(
	user tf.Object, v release.Version, sections []string, ignores func(key string) (advice string, ignored bool),
) error {
	var warnings check.Problems
	for path := range values.Walk(user) {
		if len(path) == 0 || len(path) > 3 {
			continue
		}
		key, parent := strings.Join(path, "."), strings.Join(path[:len(path)-1], ".")
		advice := "; unlike in helm --set, a dot in a key does not nest, so write each part as a nested key"
		ignored := true
		switch {
		case parent != "" && !slices.Contains(sections, parent):
			continue
		case strings.Contains(path[len(path)-1], "."):
			// Keep the advice about dots.
		case slices.Contains(sections, key):
			continue
		default:
			advice, ignored = ignores(key)
		}
		if ignored {
			warnings.At(path, fmt.Errorf("the chart of %s ignores this key%s", v, advice))
		}
	}
	return warnings.Err()
}

// IgnoresAllBut returns the function that [IgnoredKeys] needs, for a chart that reads only the listed keys, which are
// separated by white space. It accepts every key for a release newer than genhcl knows.
func IgnoresAllBut(keys string, v release.Version) func(string) (string, bool) {
	read := strings.Fields(keys)
	return func(key string) (string, bool) {
		if slices.Contains(read, key) || !v.Known() {
			return "", false
		}
		return check.DidYouMean(key, read), true
	}
}
