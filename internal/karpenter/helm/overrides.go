package helm

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/internal/terraform/values"
	"github.com/genhcl/genhcl/release"
	"github.com/genhcl/genhcl/tf"
)

// Changes reports whether the user's values surely give a path another value than ours, or take it away.
func Changes(given tf.Object, ours tf.Value, path ...string) bool {
	want, _ := ours.(tf.String)
	for depth := range path {
		switch theirs := values.Get(given, path[:depth+1]...).(type) {
		case nil:
			return false
		case tf.Object:
		case tf.String:
			unknown := theirs.IsExpression() || (want.IsExpression() && theirs.String() != "")
			return !unknown && theirs.String() != want.String()
		default:
			return true
		}
	}
	return true
}

// Keep reports, at the path, values that [Changes] finds.
func Keep(given tf.Object, ours tf.Value, why string, path ...string) error {
	var problems check.Problems
	if Changes(given, ours, path...) {
		problems.At(path, errors.New(why))
	}
	return problems.Err()
}

// KeepSetting is [Keep] for a key under settings that one of the config's own keys gives.
func KeepSetting(given tf.Object, key string, ours tf.Value, from string) error {
	return Keep(given, ours, "comes from "+from+"; set that, and remove this", "settings", key)
}

// KeepAccount reports values that would have the controller run as another than the cloud trusts.
func KeepAccount(given tf.Object, serviceAccount string) error {
	why := fmt.Sprintf("the controller's role is for the service account %s; change karpenter.serviceAccount instead", serviceAccount)
	return Keep(given, tf.Text(serviceAccount), why, "serviceAccount", "name")
}

// Unread warns of the user's keys that a release's chart would ignore. It looks at the top
// level and into sections. ignores says whether the chart does, and then how the message ends.
func Unread(chartValues tf.Object, v release.Version, sections []string, ignores func(key string) (wayOut string, ignored bool)) error {
	var warnings check.Problems
	for path := range values.Walk(chartValues) {
		if len(path) == 0 || len(path) > 3 {
			continue
		}
		key, parent := strings.Join(path, "."), strings.Join(path[:len(path)-1], ".")
		wayOut, ignored := "; a dot does not nest here as it does in --set, so indent the parts", true
		switch {
		case parent != "" && !slices.Contains(sections, parent):
			continue
		case strings.Contains(path[len(path)-1], "."):
		case slices.Contains(sections, key):
			continue
		default:
			wayOut, ignored = ignores(key)
		}
		if ignored {
			warnings.At(path, fmt.Errorf("the chart of %s ignores this key%s", v, wayOut))
		}
	}
	return warnings.Err()
}

// Besides is what [Unread] asks, for a chart whose keys are one list. It judges no key of a newer release.
func Besides(keys string, v release.Version) func(string) (string, bool) {
	read := strings.Fields(keys)
	return func(key string) (string, bool) {
		if slices.Contains(read, key) || !v.Known() {
			return "", false
		}
		return check.DidYouMean(key, read), true
	}
}
