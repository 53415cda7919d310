package config

import (
	"fmt"
	"math"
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
	// content is verbatim, and may be empty.
	content = "content"
	// included is content that may stand in another file, as {file: PATH}.
	included = "included"
	// localPath names a file that Terraform will open, and program one that it will run.
	localPath = "path"
	program   = "program"
	// single lets one value stand for a list of one, as IAM does.
	single = "single"
	// onOff lets true stand for an empty section, and false for none.
	onOff = "switch"
	// inline has a struct's keys stand among those of its parent.
	inline = "inline"
	// wrapped lets a map stand under a key of its own, tags, as in the AWS provider.
	wrapped = "wrapped"
)

func (r reading) is(option string) bool { return reflect.StructTag(r).Get("load") == option }

func (r reading) shape() check.Shape { return check.ShapeOf(reflect.StructTag(r).Get("validate")) }

func (d *decoder) text(n *node, path []string, how reading, want string) string {
	text := n.text
	isContent := how.is(content) || how.is(included)
	if !how.is(verbatim) && !isContent {
		text = strings.TrimSpace(text)
	}
	if d.expect(n, scalar, path, want) && text == "" && !isContent {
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

// number refuses 0 for a field in which that would mean the default.
func (d *decoder) number(n *node, path []string, mayBeZero bool) int {
	want := "a whole number above 0"
	if mayBeZero {
		want = "a whole number"
	}
	number, err := strconv.Atoi(strings.TrimSpace(n.text))
	if d.expect(n, scalar, path, want) && (err != nil || (number <= 0 && !mayBeZero)) {
		d.refuse(path, "expected %s, found %q", want, n.text)
	}
	return number
}

// fraction refuses 0, as [decoder.number] does.
func (d *decoder) fraction(n *node, path []string) float64 {
	const want = "a number above 0, such as 0.25"
	number, err := strconv.ParseFloat(strings.TrimSpace(n.text), 64)
	if d.expect(n, scalar, path, want) && (err != nil || !(number > 0) || math.IsInf(number, 0)) {
		d.refuse(path, "expected %s, found %q", want, n.text)
		return 0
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

// expression reads {expr: SOURCE}, and refuses a source past the limit. yields is the
// Terraform type that belongs there.
func (d *decoder) expression(n *node, path []string, yields string) (tf.String, bool) {
	source, ok := expression(n)
	if !ok {
		return tf.String{}, false
	}
	if len(source) > maxExpression {
		d.refuse(path, "the expression is longer than %d characters, the limit for a config; move it to a local value", maxExpression)
		source = "null"
	} else if d.expressions += len(source); d.expressions > maxExpressions {
		d.refuse(path, "the expressions up to here are longer than %d characters, the limit for a config", maxExpressions)
		source = "null"
	}
	value := tf.Expr(source)
	err := value.Err()
	for _, address := range value.References() {
		if root, _, _ := strings.Cut(address, "."); root == "each" || root == "count" || root == "self" {
			err = fmt.Errorf("refers to %s, which has no meaning in genhcl's resources; to vary by instance, call a module and pass {expr: var.NAME}", address)
		}
	}
	if err != nil {
		d.addf(n.entries[0].value.at, path, "%v", err)
		d.unread[pathKey(path)], value = true, tf.Expr("null")
	}
	d.uses = append(d.uses, use{path, value, yields})
	return value, true
}

func (d *decoder) textOrExpression(n *node, path []string, how reading) tf.String {
	if value, ok := d.expression(n, path, "string"); ok {
		return value
	}
	return tf.Text(d.text(n, path, how, "text or {expr: EXPRESSION}"))
}

// stringValue reads a field that is a tf.String.
func (d *decoder) stringValue(n *node, path []string, how reading) tf.String {
	if how.is(included) {
		return d.included(n, path, how)
	}
	value := d.textOrExpression(n, path, how)
	if how.is(localPath) || (how.is(program) && strings.Contains(n.text, "/")) {
		return d.forTerraform(value)
	}
	return value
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
	return items(d, n, path, how, "a list", func(item *node, path []string) string { return d.choice(item, path, how) })
}

func (d *decoder) textsOrExpressions(n *node, path []string, how reading, want string) []tf.String {
	return items(d, n, path, how, want, func(item *node, path []string) tf.String { return d.textOrExpression(item, path, how) })
}

func (d *decoder) list(n *node, path []string, how reading) tf.List {
	yields := "list(string)"
	if how.is(single) {
		yields = ""
	}
	if value, ok := d.expression(n, path, yields); ok {
		return value.AsList()
	}
	return tf.ListOf(d.textsOrExpressions(n, path, how, "a list or {expr: EXPRESSION}")...)
}

// unwrap returns the map that a [wrapped] field holds.
func (r reading) unwrap(n *node) *node {
	if len(n.entries) == 1 && n.entries[0].value.kind == mapping && r.is(wrapped) && fold(n.entries[0].key) == "tags" {
		return n.entries[0].value
	}
	return n
}

func (d *decoder) textMap(n *node, path []string, how reading) tf.Map {
	n = how.unwrap(n)
	if value, ok := d.expression(n, path, "map(string)"); ok {
		return value.AsMap()
	}
	if !d.expect(n, mapping, path, "a mapping of keys to text, or {expr: EXPRESSION}") {
		return tf.Map{}
	}
	values := make(map[string]tf.String, len(n.entries))
	for _, e := range n.entries {
		path := child(path, e.key)
		d.locate(e.value, path, e.at)
		value, ok := d.expression(e.value, path, "string")
		if !ok {
			d.expect(e.value, scalar, path, `text ("" for none)`)
			value = tf.Text(e.value.text)
		}
		values[e.key] = value
	}
	return tf.MapOf(values)
}
