package config

import (
	"fmt"
	"math"
	"reflect"
	"strconv"
	"strings"

	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/internal/terraform/fields"
	"github.com/genhcl/genhcl/tf"
)

// fieldTag is the struct tag of a field. Its keys "load" and "validate" say how the field may be written in a config.
type fieldTag reflect.StructTag

// These are the values of the struct tag "load", as in load:"verbatim". A field has at most one.
const (
	// verbatim marks text that keeps its leading and trailing spaces. It is for free text, such as a description.
	verbatim = "verbatim"
	// content is like verbatim, but may also be empty.
	content = "content"
	// included is like content, but may also be read from another file, with {file: PATH}.
	included = "included"
	// localPath marks the path of a file that Terraform opens, and program marks a command that Terraform runs. A
	// relative path in either is rewritten by [decoder.pathForTerraform].
	localPath = "path"
	program   = "program"
	// single accepts one value in place of a list with one item, as IAM does.
	single = "single"
	// onOff lets a section be written as a boolean: true means {}, and false is the same as leaving the section out.
	onOff = "switch"
	// inline puts the keys of a struct at the same level as its parent's keys.
	inline = "inline"
	// wrapped accepts {tags: MAP} as well as MAP, because default_tags has that form in the AWS provider.
	wrapped = "wrapped"
)

func (t fieldTag) has(option string) bool { return reflect.StructTag(t).Get("load") == option }

func (t fieldTag) shape() check.Shape { return check.ShapeOf(reflect.StructTag(t).Get("validate")) }

func (c cursor) readText(want string) string {
	text := c.text
	isContent := c.tag.has(content) || c.tag.has(included)
	if !c.tag.has(verbatim) && !isContent {
		text = strings.TrimSpace(text)
	}
	if c.expect(scalar, want) && text == "" && !isContent {
		c.reject("is empty; give a value, or remove it")
	}
	return text
}

// readChoice is like [cursor.readText], but also corrects the spelling of an enum value, such as IPv6 to ipv6.
func (c cursor) readChoice() string {
	text := c.readText("text")
	for _, allowed := range c.tag.shape().OneOf {
		if fold(allowed) == fold(text) && c.defaults.at(c.path) == "" { // Terraform corrects no default
			return allowed
		}
	}
	return text
}

// expectScalar rejects the value unless it is a scalar and valid is true.
func (c cursor) expectScalar(valid bool, want string) {
	if c.expect(scalar, want) && !valid {
		c.reject("expected %s, found %q", want, c.text)
	}
}

func (c cursor) readBool(want string) bool {
	spelled := fold(c.text)
	c.expectScalar(spelled == "true" || spelled == "false", want)
	return spelled != "false"
}

// readInt reads a whole number. Unless mayBeZero is set it rejects 0, which would silently select the default.
func (c cursor) readInt(mayBeZero bool) int {
	number, err := strconv.Atoi(strings.TrimSpace(c.text))
	if mayBeZero {
		c.expectScalar(err == nil, "a whole number")
	} else {
		c.expectScalar(err == nil && number > 0, "a whole number above 0")
	}
	return number
}

// readDecimal reads a number above 0, which may have a fraction.
func (c cursor) readDecimal() float64 {
	number, err := strconv.ParseFloat(strings.TrimSpace(c.text), 64)
	if err != nil || !(number > 0) || math.IsInf(number, 0) {
		number = 0
	}
	c.expectScalar(number > 0, "a number above 0, such as 0.25")
	return number
}

// readExpression reads and validates {expr: SOURCE}, or returns false for any other value. wantType is the Terraform
// type that the field needs, or empty if it accepts several.
func (c cursor) readExpression(wantType string) (tf.String, bool) {
	if !c.isExpression() {
		return tf.String{}, false
	}
	source := c.entries[0].value.text
	if len(source) > maxExpressionBytes {
		c.reject("the expression is longer than %d characters, the limit for a config; move it to a local value",
			maxExpressionBytes)
		source = "null"
	} else if c.expressionBytes += len(source); c.expressionBytes > maxTotalExpressionBytes {
		c.reject("the expressions up to here are longer than %d characters, the limit for a config",
			maxTotalExpressionBytes)
		source = "null"
	}
	value := tf.Expr(source)
	if name, byDefault := c.defaults.of(c.node); byDefault != nil && byDefault.kind == null {
		value = tf.Variable{Name: name, Default: tf.Null()}.Ref()
	}
	err := value.Err()
	for _, address := range value.References() {
		if root, _, _ := strings.Cut(address, "."); root == "each" || root == "count" || root == "self" {
			err = fmt.Errorf("refers to %s, which has no meaning in genhcl's resources; "+
				"to use count or for_each, generate a module and write {expr: var.NAME} here", address)
		}
	}
	if err != nil {
		c.addf(c.entries[0].value.at, c.path, "%v", err)
		c.rejected[pathKey(c.path)], value = true, tf.Expr("null")
	}
	c.expressions = append(c.expressions, expressionUse{c.path, value, wantType})
	return value, true
}

// specExpressions collects the expressions for the plain fields of a spec. depth is the length of the spec's path.
type specExpressions struct {
	depth int
	found fields.Expressions
}

// decodeSpec is [cursor.decodeStruct] for a struct whose plain fields take expressions: see package fields.
func (c cursor) decodeSpec(into reflect.Value) {
	c.spec = &specExpressions{depth: len(c.path)}
	c.decodeStruct(into)
	if c.spec.found != nil {
		fields.In(into).Set(reflect.ValueOf(c.spec.found))
		_ = fields.SetStandIns(into) // readPlainExpression has accepted each of them
	}
	c.spec = nil
}

// readPlainExpression reads {expr: SOURCE} for a plain field of type t.
func (c cursor) readPlainExpression(t reflect.Type) {
	if err := fields.Refusal(t, reflect.StructTag(c.tag)); err != nil {
		c.reject("%v", err)
		return
	}
	value, _ := c.readExpression(fields.TypeOf(t))
	c.spec.found = fields.With(c.spec.found, fields.Key(c.path[c.spec.depth:]), value)
}

func (c cursor) readTextOrExpression() tf.String {
	if value, ok := c.readExpression("string"); ok {
		return value
	}
	return tf.Text(c.readText("text or {expr: EXPRESSION}"))
}

// readString reads a field of type tf.String.
func (c cursor) readString() tf.String {
	switch {
	case c.tag.has(included) && c.hasOnlyKey("file"):
		return c.readIncluded()
	case c.tag.has(included) && !c.isExpression():
		return tf.Text(c.readText("text, {file: PATH} or {expr: EXPRESSION}"))
	case c.tag.has(localPath) || (c.tag.has(program) && strings.Contains(c.text, "/")):
		value := c.readTextOrExpression()
		if path, _ := value.Literal(); path != "" {
			c.localFiles[pathKey(c.path)] = c.files.name(path)
		}
		return c.pathForTerraform(value)
	}
	return c.readTextOrExpression()
}

// readItems calls read for each item of a list, and returns the results. want describes the list for the error message.
func readItems[T any](c cursor, want string, read func(cursor) T) []T {
	nodes := c.items
	if c.tag.has(single) && c.kind == scalar {
		nodes = []*node{c.node}
	} else {
		c.expect(list, want)
	}
	values := make([]T, len(nodes))
	for i, n := range nodes {
		item := c.enter(n, child(c.path, check.Index(i)), n.at)
		item.tag = c.tag
		values[i] = read(item)
	}
	return values
}

func (c cursor) readList() tf.List {
	wantType := "list(string)"
	if c.tag.has(single) {
		wantType = ""
	}
	if value, ok := c.readExpression(wantType); ok {
		return value.AsList()
	}
	return tf.ListOf(readItems(c, "a list or {expr: EXPRESSION}", cursor.readTextOrExpression)...)
}

// unwrap returns the inner map if the field is [wrapped] and n is {tags: MAP}. Otherwise it returns n.
func (t fieldTag) unwrap(n *node) *node {
	if n.hasOnlyKey("tags") && n.entries[0].value.kind == mapping && t.has(wrapped) {
		return n.entries[0].value
	}
	return n
}

func (c cursor) readMap() tf.Map {
	c.node = c.tag.unwrap(c.node)
	if value, ok := c.readExpression("map(string)"); ok {
		return value.AsMap()
	}
	if !c.expect(mapping, "a mapping of keys to text, or {expr: EXPRESSION}") {
		return tf.Map{}
	}
	values := make(map[string]tf.String, len(c.entries))
	for _, e := range c.entries {
		inner := c.enterKey(e)
		value, ok := inner.readExpression("string")
		if !ok {
			inner.expect(scalar, `text ("" for none)`)
			value = tf.Text(inner.text)
		}
		values[e.key] = value
	}
	return tf.MapOf(values)
}
