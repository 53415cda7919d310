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

// fieldTag is the struct tag of a field. Its keys load and validate say how the field may be written in a config.
type fieldTag reflect.StructTag

// The options of the struct tag load. A field has at most one.
const (
	// verbatim text keeps its leading and trailing spaces. It is for free text, such as a description.
	verbatim = "verbatim"
	// content is like verbatim, but may also be empty.
	content = "content"
	// included is like content, but may also be read from another file, with {file: PATH}.
	included = "included"
	// localPath is the path of a file that Terraform opens. program is a command that Terraform runs.
	localPath = "path"
	program   = "program"
	// single accepts one value in place of a list with one item, as IAM does.
	single = "single"
	// onOff accepts true for an empty section, and false for no section.
	onOff = "switch"
	// inline puts the keys of a struct at the same level as its parent's keys.
	inline = "inline"
	// wrapped also accepts a map that is nested under the key tags, as the AWS provider writes default_tags.
	wrapped = "wrapped"
)

func (t fieldTag) has(option string) bool { return reflect.StructTag(t).Get("load") == option }

func (t fieldTag) shape() check.Shape { return check.ShapeOf(reflect.StructTag(t).Get("validate")) }

func (d *decoder) text(n *node, path []string, tag fieldTag, want string) string {
	text := n.text
	isContent := tag.has(content) || tag.has(included)
	if !tag.has(verbatim) && !isContent {
		text = strings.TrimSpace(text)
	}
	if d.expect(n, scalar, path, want) && text == "" && !isContent {
		d.reject(path, "is empty; give a value, or remove it")
	}
	return text
}

// choice is like [decoder.text], but also corrects the spelling of an enum value, such as IPv6 to ipv6.
func (d *decoder) choice(n *node, path []string, tag fieldTag) string {
	text := d.text(n, path, tag, "text")
	for _, allowed := range tag.shape().OneOf {
		if fold(allowed) == fold(text) {
			return allowed
		}
	}
	return text
}

func (d *decoder) boolean(n *node, path []string, want string) bool {
	spelled := fold(n.text)
	if d.expect(n, scalar, path, want) && spelled != "true" && spelled != "false" {
		d.reject(path, "expected %s, found %q", want, n.text)
	}
	return spelled != "false"
}

// number decodes a whole number. Unless mayBeZero is set it rejects 0, which would silently select the default.
func (d *decoder) number(n *node, path []string, mayBeZero bool) int {
	want := "a whole number above 0"
	if mayBeZero {
		want = "a whole number"
	}
	number, err := strconv.Atoi(strings.TrimSpace(n.text))
	if d.expect(n, scalar, path, want) && (err != nil || (number <= 0 && !mayBeZero)) {
		d.reject(path, "expected %s, found %q", want, n.text)
	}
	return number
}

// decimal decodes a number above 0, which may have a fraction.
func (d *decoder) decimal(n *node, path []string) float64 {
	const want = "a number above 0, such as 0.25"
	number, err := strconv.ParseFloat(strings.TrimSpace(n.text), 64)
	if d.expect(n, scalar, path, want) && (err != nil || !(number > 0) || math.IsInf(number, 0)) {
		d.reject(path, "expected %s, found %q", want, n.text)
		return 0
	}
	return number
}

// expression returns SOURCE if n is {expr: SOURCE}, and otherwise false.
func expression(n *node) (string, bool) {
	if len(n.entries) != 1 || fold(n.entries[0].key) != "expr" || n.entries[0].value.kind != scalar {
		return "", false
	}
	return n.entries[0].value.text, true
}

// expression decodes and validates {expr: SOURCE}, or returns false for any other node. wantType is the Terraform type
// that the field needs, or empty if it accepts several.
func (d *decoder) expression(n *node, path []string, wantType string) (tf.String, bool) {
	source, ok := expression(n)
	if !ok {
		return tf.String{}, false
	}
	if len(source) > maxExpressionBytes {
		d.reject(path, "the expression is longer than %d characters, the limit for a config; "+
			"move it to a local value", maxExpressionBytes)
		source = "null"
	} else if d.expressionBytes += len(source); d.expressionBytes > maxTotalExpressionBytes {
		d.reject(path, "the expressions up to here are longer than %d characters, the limit for a config",
			maxTotalExpressionBytes)
		source = "null"
	}
	value := tf.Expr(source)
	err := value.Err()
	for _, address := range value.References() {
		if root, _, _ := strings.Cut(address, "."); root == "each" || root == "count" || root == "self" {
			err = fmt.Errorf("refers to %s, which has no meaning in genhcl's resources; "+
				"to vary by instance, call a module and pass {expr: var.NAME}", address)
		}
	}
	if err != nil {
		d.addf(n.entries[0].value.at, path, "%v", err)
		d.rejected[pathKey(path)], value = true, tf.Expr("null")
	}
	d.expressions = append(d.expressions, expressionUse{path, value, wantType})
	return value, true
}

func (d *decoder) textOrExpression(n *node, path []string, tag fieldTag) tf.String {
	if value, ok := d.expression(n, path, "string"); ok {
		return value
	}
	return tf.Text(d.text(n, path, tag, "text or {expr: EXPRESSION}"))
}

// stringValue decodes a field of type tf.String.
func (d *decoder) stringValue(n *node, path []string, tag fieldTag) tf.String {
	if tag.has(included) {
		return d.included(n, path, tag)
	}
	value := d.textOrExpression(n, path, tag)
	if tag.has(localPath) || (tag.has(program) && strings.Contains(n.text, "/")) {
		return d.pathForTerraform(value)
	}
	return value
}

// items decodes each item of a list with read. want describes the list for the error message.
func items[T any](d *decoder, n *node, path []string, tag fieldTag, want string, read func(*node, []string) T) []T {
	nodes := n.items
	if tag.has(single) && n.kind == scalar {
		nodes = []*node{n}
	} else {
		d.expect(n, list, path, want)
	}
	values := make([]T, len(nodes))
	for i, item := range nodes {
		itemPath := child(path, check.Index(i))
		d.recordPosition(item, itemPath, item.at)
		values[i] = read(item, itemPath)
	}
	return values
}

func (d *decoder) texts(n *node, path []string, tag fieldTag) []string {
	return items(d, n, path, tag, "a list", func(item *node, path []string) string {
		return d.choice(item, path, tag)
	})
}

func (d *decoder) textsOrExpressions(n *node, path []string, tag fieldTag, want string) []tf.String {
	return items(d, n, path, tag, want, func(item *node, path []string) tf.String {
		return d.textOrExpression(item, path, tag)
	})
}

func (d *decoder) list(n *node, path []string, tag fieldTag) tf.List {
	wantType := "list(string)"
	if tag.has(single) {
		wantType = ""
	}
	if value, ok := d.expression(n, path, wantType); ok {
		return value.AsList()
	}
	return tf.ListOf(d.textsOrExpressions(n, path, tag, "a list or {expr: EXPRESSION}")...)
}

// unwrap returns the inner map if the field is [wrapped] and n is {tags: MAP}. Otherwise it returns n.
func (t fieldTag) unwrap(n *node) *node {
	if len(n.entries) == 1 && n.entries[0].value.kind == mapping && t.has(wrapped) && fold(n.entries[0].key) == "tags" {
		return n.entries[0].value
	}
	return n
}

func (d *decoder) textMap(n *node, path []string, tag fieldTag) tf.Map {
	n = tag.unwrap(n)
	if value, ok := d.expression(n, path, "map(string)"); ok {
		return value.AsMap()
	}
	if !d.expect(n, mapping, path, "a mapping of keys to text, or {expr: EXPRESSION}") {
		return tf.Map{}
	}
	values := make(map[string]tf.String, len(n.entries))
	for _, e := range n.entries {
		path := child(path, e.key)
		d.recordPosition(e.value, path, e.at)
		value, ok := d.expression(e.value, path, "string")
		if !ok {
			d.expect(e.value, scalar, path, `text ("" for none)`)
			value = tf.Text(e.value.text)
		}
		values[e.key] = value
	}
	return tf.MapOf(values)
}
