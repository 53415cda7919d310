package helm

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/internal/terraform/values"
	"github.com/genhcl/genhcl/internal/warning"
	"github.com/genhcl/genhcl/release"
	"github.com/genhcl/genhcl/tf"
)

// Overrides reports whether the user's values are certain to change or remove the generated value at a path. If either
// value is an expression the two cannot be compared, and the result is false unless the user's value is empty.
func Overrides(user tf.Object, generated tf.Value, path ...string) bool {
	want, _ := generated.(tf.String)
	for depth := range path {
		switch userValue := values.Get(user, path[:depth+1]...).(type) {
		case nil:
			return false
		case tf.Object:
		case tf.String:
			unknown := userValue.IsExpression() || (want.IsExpression() && userValue.String() != "")
			return !unknown && userValue.String() != want.String()
		default:
			return true
		}
	}
	return true
}

// RefuseOverride returns an error if the user's values change or remove the generated value at a path (see
// [Overrides]). The argument why is the error's message.
func RefuseOverride(user tf.Object, generated tf.Value, why string, path ...string) error {
	var problems check.Problems
	if Overrides(user, generated, path...) {
		problems.At(path, errors.New(why))
	}
	return problems.Err()
}

// CheckServiceAccount reports the user's values if they rename the service account, because the controller's role
// trusts only the configured name.
func CheckServiceAccount(user tf.Object, serviceAccount string) error {
	why := fmt.Sprintf("the controller's role is for the service account %s; change karpenter.serviceAccount instead",
		serviceAccount)
	return RefuseOverride(user, tf.Text(serviceAccount), why, "serviceAccount", "name")
}

// IgnoredKeys returns a warning for each of the user's keys that the chart of release v ignores. It checks the
// top-level keys and the keys directly inside sections. For each key, the function ignores returns whether the chart
// ignores the key, and advice to append to the warning.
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
			warnings.At(path, warning.IgnoredChartValue.Errorf("the chart of %s ignores this key%s", v, advice))
		}
	}
	return warnings.Err()
}
