package config

import (
	"reflect"
	"slices"
	"strings"

	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/tf"
)

// decoder fills structs from nodes. It goes on after a mistake, and remembers
// where each field was written.
type decoder struct {
	report
	places map[string]position
	// unread holds the fields whose values were refused. Their rules would only
	// complain a second time, that they are missing.
	unread [][]string
}

func pathKey(path []string) string { return strings.Join(path, "\x00") }

// place reports problems at their fields, or for a field that is not in the file,
// at the nearest key above it that is.
func (d *decoder) place(problems []check.Problem) {
	for _, p := range problems {
		if slices.ContainsFunc(d.unread, func(unread []string) bool { return startsWith(p.Path, unread) }) {
			continue
		}
		at := startOfFile
		for n := range p.Path {
			if found, ok := d.places[pathKey(p.Path[:n+1])]; ok {
				at = found
			}
		}
		d.addf(at, p.Path, "%s", p.Message)
	}
}

func startsWith(path, prefix []string) bool {
	return len(path) >= len(prefix) && slices.Equal(path[:len(prefix)], prefix)
}

func (d *decoder) refuse(path []string, format string, args ...any) {
	d.addf(d.places[pathKey(path)], path, format, args...)
	d.unread = append(d.unread, path)
}

// expect refuses a node of another kind. want says what belongs there.
func (d *decoder) expect(n *node, k kind, path []string, want string) bool {
	switch _, isExpression := expression(n); {
	case isExpression:
		d.refuse(path, "takes no {expr: ...}; expected %s", want)
	case n.kind == k:
		return true
	case n.kind == invalid:
		d.unread = append(d.unread, path)
	default:
		d.refuse(path, "expected %s, found %s", want, n.kind)
	}
	return false
}

// locate notes where a field is: a scalar at its value, anything else at its key.
func (d *decoder) locate(n *node, path []string, key position) {
	if n.kind == scalar {
		key = n.at
	}
	d.places[pathKey(path)] = key
}

func (d *decoder) decode(n *node, into reflect.Value, path []string, key position) {
	d.locate(n, path, key)
	if n.kind == null {
		// Whether a section is there at all can be a switch, as with fargate.
		if into.Kind() == reflect.Pointer && into.Type().Elem().Kind() == reflect.Struct {
			d.refuse(path, "has no value, so it is unclear whether you want it; give its keys (%s), or remove the line",
				strings.Join(keysOf(into.Type().Elem()), ", "))
		}
		return
	}
	if into.Kind() == reflect.Pointer {
		into.Set(reflect.New(into.Type().Elem()))
		into = into.Elem()
	}
	switch target := into.Addr().Interface().(type) {
	case *tf.String:
		*target = d.textOrExpression(n, path)
	case *tf.List:
		*target = d.list(n, path)
	case *map[string]string:
		*target = d.textMap(n, path)
	case *bool:
		*target = d.boolean(n, path)
	default:
		if into.Kind() == reflect.String {
			into.SetString(d.text(n, path, "text"))
		} else {
			d.structure(n, into, path)
		}
	}
}

func (d *decoder) structure(n *node, into reflect.Value, path []string) {
	if !d.expect(n, mapping, path, "a mapping with keys such as "+strings.Join(keysOf(into.Type()), ", ")) {
		return
	}
	for _, e := range n.entries {
		if field, ok := fieldFor(into.Type(), e.key); ok {
			d.decode(e.value, into.FieldByIndex(field.Index), child(path, e.key), e.at)
			continue
		}
		d.addf(e.at, child(path, e.key), "unknown key; %s", suggest(e.key, into.Type()))
	}
}

func (d *decoder) text(n *node, path []string, want string) string {
	if d.expect(n, scalar, path, want) && n.text == "" {
		d.refuse(path, "is empty; give a value, or remove it")
	}
	return n.text
}

func (d *decoder) boolean(n *node, path []string) bool {
	spelled := strings.ToLower(n.text)
	if d.expect(n, scalar, path, "true or false") && spelled != "true" && spelled != "false" {
		d.refuse(path, "expected true or false, found %q", n.text)
	}
	return spelled != "false"
}

// expression returns the source in {expr: SOURCE}, or false for any other node.
func expression(n *node) (string, bool) {
	if len(n.entries) != 1 || n.entries[0].key != "expr" || n.entries[0].value.kind != scalar {
		return "", false
	}
	return n.entries[0].value.text, true
}

func (d *decoder) textOrExpression(n *node, path []string) tf.String {
	if source, ok := expression(n); ok {
		return tf.Expr(source)
	}
	return tf.Text(d.text(n, path, "text or {expr: EXPRESSION}"))
}

func (d *decoder) list(n *node, path []string) tf.List {
	if source, ok := expression(n); ok {
		return tf.ListExpr(source)
	}
	d.expect(n, list, path, "a list or {expr: EXPRESSION}")
	items := make([]tf.String, len(n.items))
	for i, item := range n.items {
		itemPath := child(path, check.Index(i))
		d.locate(item, itemPath, item.at)
		items[i] = d.textOrExpression(item, itemPath)
	}
	return tf.ListOf(items...)
}

func (d *decoder) textMap(n *node, path []string) map[string]string {
	if !d.expect(n, mapping, path, "a mapping of keys to text") {
		return nil
	}
	texts := make(map[string]string, len(n.entries))
	for _, e := range n.entries {
		d.locate(e.value, child(path, e.key), e.at)
		d.expect(e.value, scalar, child(path, e.key), `text ("" for none)`)
		texts[e.key] = e.value.text
	}
	return texts
}
