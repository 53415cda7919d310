package config

import (
	"regexp"
	"strconv"

	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/tf"
)

// object decodes a mapping that may have any keys, such as a chart's values.
func (d *decoder) object(n *node, path []string) tf.Object {
	if !d.expect(n, mapping, path, "a mapping, in which any value may be {expr: ...}") {
		return nil
	}
	object := make(tf.Object, len(n.entries))
	for i, e := range n.entries {
		path := child(path, e.key)
		d.recordPosition(e.value, path, e.at)
		object[i] = tf.Field{Key: tf.Text(e.key), Value: d.anyValue(e.value, path)}
	}
	return object
}

func (d *decoder) anyValue(n *node, path []string) tf.Value {
	if value, ok := d.expression(n, path, ""); ok {
		return value
	}
	switch n.kind {
	case mapping:
		return d.object(n, path)
	case list:
		return tf.Tuple(items(d, n, path, "", "", d.anyValue))
	case scalar:
		return d.scalar(n, path)
	default:
		return tf.Null()
	}
}

var (
	// Helm and kubectl follow YAML 1.1 and read these words as booleans. YAML 1.2 reads them as text.
	yaml11Boolean = regexp.MustCompile(`^(?i:y|n|yes|no|on|off)$`)
	fileMode      = regexp.MustCompile(`^0o?[0-7]{3}$`)
	plainNumber   = regexp.MustCompile(`^-?(0|[1-9]\d{0,14})(\.\d{0,14}[1-9])?$`)
)

// scalar decodes a free-form scalar. It becomes a number only if printing that number gives the same spelling, so 1.10
// stays text. A file mode such as 0644 is the exception.
func (d *decoder) scalar(n *node, path []string) tf.Value {
	switch {
	case n.boolean:
		return tf.Bool(fold(n.text) == "true")
	case n.quoted:
	case yaml11Boolean.MatchString(n.text):
		d.reject(path, "%s could be a boolean or text; write true or false, or put quotes around it", n.text)
	case fileMode.MatchString(n.text):
		mode, _ := strconv.ParseInt(n.text, 0, 0)
		return tf.Number(mode)
	case plainNumber.MatchString(n.text):
		number, _ := strconv.ParseFloat(n.text, 64)
		return tf.Number(number)
	case check.HasInterpolation(n.text):
		d.reject(path, "%q is plain text here; for a Terraform expression write {expr: ...}, "+
			"or to keep it as text put quotes around it", n.text)
	}
	return tf.Text(n.text)
}
