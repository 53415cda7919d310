package config

import (
	"bytes"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/genhcl/genhcl/internal/cloud"
	"github.com/genhcl/genhcl/internal/testkit"
	"github.com/genhcl/genhcl/internal/warning"
)

// linked turns each "docs/page.md#section" in a comment into a Markdown link that works from docs/reference/keys.md.
func linked(text string) string {
	return regexp.MustCompile(`docs/([\w-]+/([\w-]+\.md)(#[\w-]+)?)`).ReplaceAllString(text, "[$2](../$1)")
}

// rows writes a table row for each key of the struct t, and for the keys of its sections.
func (g *generator) rows(out *bytes.Buffer, t reflect.Type, prefix string) {
	for _, f := range fieldsOf(t) {
		_, words := g.field(t, f)
		if fieldTag(f.Tag).shape().Required {
			words += ", required"
		}
		fmt.Fprintf(out, "| `%s%s` | %s | %s |\n", prefix, f.key, words, linked(g.description(t, f)))
		if strings.Contains(words, "section") {
			inner, separator := f.Type, "."
			if inner.Kind() == reflect.Slice {
				separator = "[]."
			}
			if inner.Kind() != reflect.Struct {
				inner = inner.Elem()
			}
			g.rows(out, inner, prefix+f.key+separator)
		}
	}
}

func TestTheManualListsEveryKey(t *testing.T) {
	var out bytes.Buffer
	g := newGenerator(t)
	rowsOf := func(of reflect.Type) []string {
		var rows bytes.Buffer
		g.rows(&rows, of, "")
		return slices.Collect(strings.Lines(rows.String()))
	}
	table := func(heading string, rows []string) {
		const header = "| Key | Takes | Meaning |\n| --- | --- | --- |\n"
		fmt.Fprintf(&out, "\n## %s\n\n"+header+"%s", heading, strings.Join(rows, ""))
	}
	common := rowsOf(fileType(cloud.AWS))
	for _, c := range cloud.All {
		own := rowsOf(fileType(c))
		common = slices.DeleteFunc(common, func(row string) bool { return !slices.Contains(own, row) })
	}
	for _, key := range []string{"karpenter", "install", "nodePools"} {
		require.Contains(t, strings.Join(common, ""), "| `"+key+"` |",
			"give this field the same comment in each cloud's Config, or the manual and the schema repeat it")
	}
	table("Every cloud", common)
	for _, c := range cloud.All {
		isCommon := func(row string) bool { return slices.Contains(common, row) }
		table(c.Info().Name, slices.DeleteFunc(rowsOf(fileType(c)), isCommon))
	}
	for _, s := range shared {
		table(s.name, rowsOf(s.of))
	}
	testkit.GoldenPage(t, "docs/reference/keys.md", "golden", "Keys",
		"\nA type marked \\* also takes an [expression](config-file.md#expressions).\n"+out.String())
}

func TestTheManualListsEveryWarning(t *testing.T) {
	out := bytes.NewBufferString("\n| Code | Given when |\n| --- | --- |\n")
	for _, kind := range warning.All() {
		fmt.Fprintf(out, "| `%s` | %s |\n", kind.Code, linked(kind.Meaning))
	}
	testkit.GoldenPage(t, "docs/reference/warnings.md", "golden", "Warnings",
		"\nTo accept a warning, list its code under [`allow`](config-file.md#errors-and-warnings).\n"+out.String())
}
