package config

import (
	"bytes"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/genhcl/genhcl/internal/testkit"
)

// linked turns a comment's "docs/page.md#section" into a link from another page.
func linked(text string) string {
	return regexp.MustCompile(`docs/(([\w-]+\.md)(#[\w-]+)?)`).ReplaceAllString(text, "[$2]($1)")
}

func (g *generator) rows(out *bytes.Buffer, t reflect.Type, prefix string) {
	for _, f := range fieldsOf(t) {
		_, words := g.value(f.Type, reading(f.Tag))
		if reading(f.Tag).shape().Required {
			words += ", required"
		}
		fmt.Fprintf(out, "| `%s%s` | %s | %s |\n", prefix, f.key, words, linked(g.description(t, f)))
		if inner := f.Type; strings.Contains(words, "section") {
			joint := "."
			if inner.Kind() == reflect.Slice {
				joint = "[]."
			}
			if inner.Kind() != reflect.Struct {
				inner = inner.Elem()
			}
			g.rows(out, inner, prefix+f.key+joint)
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
		fmt.Fprintf(&out, "\n## %s\n\n| Key | Takes | Meaning |\n| --- | --- | --- |\n%s", heading, strings.Join(rows, ""))
	}
	common := rowsOf(dialects()[0].file)
	for _, c := range dialects() {
		own := rowsOf(c.file)
		common = slices.DeleteFunc(common, func(row string) bool { return !slices.Contains(own, row) })
	}
	table("Every cloud", common)
	for _, c := range dialects() {
		table(c.Name, slices.DeleteFunc(rowsOf(c.file), func(row string) bool { return slices.Contains(common, row) }))
	}
	for _, s := range shared {
		table(s.name, rowsOf(s.of))
	}
	testkit.GoldenTail(t, "docs/keys.md", out.Bytes())
}
