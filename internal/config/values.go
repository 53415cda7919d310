package config

import (
	"reflect"
	"strconv"
	"strings"

	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/tf"
)

// reading is a field's struct tag, as far as it says how the field may be written.
// The tag load takes one of the options below.
type reading reflect.StructTag

const (
	// verbatim text keeps the spaces round it: it is the user's own, and no identifier.
	verbatim = "verbatim"
	// single lets one value stand for a list of one, as IAM does.
	single = "single"
	// onOff lets true stand for an empty section, and false for none.
	onOff = "switch"
	// wrapped lets a map stand under a key of its own, tags, as in the AWS provider.
	wrapped = "wrapped"
)

func (r reading) is(option string) bool { return reflect.StructTag(r).Get("load") == option }

func (r reading) shape() check.Shape { return check.ShapeOf(reflect.StructTag(r).Get("validate")) }

func (d *decoder) text(n *node, path []string, how reading, want string) string {
	text := n.text
	if !how.is(verbatim) {
		text = strings.TrimSpace(text)
	}
	if d.expect(n, scalar, path, want) && text == "" {
		d.refuse(path, "is empty; give a value, or remove it")
	}
	return text
}

// choice is [decoder.text], and gives a value of an enum its proper spelling.
func (d *decoder) choice(n *node, path []string, how reading) string {
	text := d.text(n, path, how, "text")
	for _, allowed := range how.shape().OneOf {
		if fold(allowed) == fold(text) {
			return allowed
		}
	}
	return text
}

func (d *decoder) boolean(n *node, path []string, want string) bool {
	spelled := fold(n.text)
	if d.expect(n, scalar, path, want) && spelled != "true" && spelled != "false" {
		d.refuse(path, "expected %s, found %q", want, n.text)
	}
	return spelled != "false"
}

// number refuses 0, which in a struct means the default.
func (d *decoder) number(n *node, path []string) int {
	const want = "a whole number above 0"
	number, err := strconv.Atoi(strings.TrimSpace(n.text))
	if d.expect(n, scalar, path, want) && (err != nil || number <= 0) {
		d.refuse(path, "expected %s, found %q", want, n.text)
	}
	return number
}

// expression returns the source in {expr: SOURCE}, or false for any other node.
func expression(n *node) (string, bool) {
	if len(n.entries) != 1 || fold(n.entries[0].key) != "expr" || n.entries[0].value.kind != scalar {
		return "", false
	}
	return n.entries[0].value.text, true
}

// expression is the function of that name, and refuses a source past the limit.
func (d *decoder) expression(n *node, path []string) (string, bool) {
	source, ok := expression(n)
	if len(source) > maxExpression {
		d.refuse(path, "the expression is longer than %d characters, the limit for a config; move it to a local value", maxExpression)
		return "null", true
	}
	if d.expressions += len(source); ok && d.expressions > maxExpressions {
		d.refuse(path, "the expressions up to here are longer than %d characters, the limit for a config", maxExpressions)
		return "null", true
	}
	return source, ok
}

func (d *decoder) textOrExpression(n *node, path []string, how reading) tf.String {
	if source, ok := d.expression(n, path); ok {
		return tf.Expr(source)
	}
	return tf.Text(d.text(n, path, how, "text or {expr: EXPRESSION}"))
}

// items reads each item of a list.
func items[T any](d *decoder, n *node, path []string, how reading, want string, read func(*node, []string) T) []T {
	nodes := n.items
	if how.is(single) && n.kind == scalar {
		nodes = []*node{n}
	} else {
		d.expect(n, list, path, want)
	}
	values := make([]T, len(nodes))
	for i, item := range nodes {
		itemPath := child(path, check.Index(i))
		d.locate(item, itemPath, item.at)
		values[i] = read(item, itemPath)
	}
	return values
}

func (d *decoder) texts(n *node, path []string, how reading) []string {
	return items(d, n, path, how, "a list", func(item *node, path []string) string { return d.text(item, path, how, "text") })
}

func (d *decoder) textsOrExpressions(n *node, path []string, how reading, want string) []tf.String {
	return items(d, n, path, how, want, func(item *node, path []string) tf.String { return d.textOrExpression(item, path, how) })
}

func (d *decoder) list(n *node, path []string, how reading) tf.List {
	if source, ok := d.expression(n, path); ok {
		return tf.ListExpr(source)
	}
	return tf.ListOf(d.textsOrExpressions(n, path, how, "a list or {expr: EXPRESSION}")...)
}

func (d *decoder) textMap(n *node, path []string, how reading) map[string]string {
	if how.is(wrapped) && len(n.entries) == 1 && fold(n.entries[0].key) == "tags" && n.entries[0].value.kind == mapping {
		n = n.entries[0].value
	}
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
