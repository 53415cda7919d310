package nodeclass

import (
	"fmt"
	"iter"
	"regexp"
	"strings"
	"sync"

	"github.com/genhcl/genhcl/internal/terraform/values"
	"github.com/genhcl/genhcl/internal/warning"
	"github.com/genhcl/genhcl/tf"
)

// leaves yields each text, number and boolean in the settings of a NodeConfig or of Bottlerocket, with its path.
func leaves(settings tf.Value) iter.Seq2[[]string, tf.Value] {
	return func(yield func([]string, tf.Value) bool) {
		for path, value := range values.Walk(settings) {
			switch value.(type) {
			case tf.String, tf.Number, tf.Bool:
				if !yield(path, value) {
					return
				}
			}
		}
	}
}

// sameScalar reports whether a setting in the user data may be the same as the class's own, whatever their types. Of a
// list in the class, the first item counts.
func sameScalar(setting, own tf.Value) bool {
	if items, isList := values.Get(own).(tf.Tuple); isList && len(items) > 0 {
		own = items[0]
	}
	text, _ := own.(tf.String)
	return text.IsExpression() || fmt.Sprint(setting) == fmt.Sprint(own)
}

// placeholder matches what a shell, Terraform, Helm or the reader of an example was meant to fill in: ${NAME},
// $CLUSTER_NAME, $(command), {{ .Values.name }} and <cluster-name>.
var placeholder = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\$\{[^{}\n]+\}|\$[A-Z]+(_[A-Z0-9]+)+\b|\$\([a-z]+\b[^)\n]*\)|\{\{[^{}\n]+\}\}|` +
		`<([A-Z]{2,}([-_ ][A-Z]+)*|[a-z]+([-_][a-z]+)+)>`)
})

// isLiteral reports whether a setting is text with no placeholder, which has a warning of its own.
func isLiteral(text string) bool {
	return text != "" && (!strings.ContainsAny(text, "${<") || !placeholder().MatchString(text))
}

// checkPlaceholders warns about placeholders in settings that no shell reads. name is the path of the settings.
func (r *review) checkPlaceholders(settings tf.Value, name string) {
	if !strings.ContainsAny(r.userData, "${<") {
		return
	}
	for path, value := range leaves(settings) {
		where := mismatch{path: append([]string{name}, path...)}.dotted()
		if found := placeholder().FindString(where + "\n" + withoutComments(values.Text(value))); found != "" {
			r.warnf(warning.ClassPlaceholder, userData, "contains %s in %s, and nothing expands it, so the node gets "+
				"that very text; write the value itself, or build the user data with {expr: ...}", found, where)
		}
	}
}
