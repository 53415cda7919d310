package config

import (
	"strconv"

	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/internal/lazy"
	"github.com/genhcl/genhcl/tf"
)

// object reads a mapping whose keys are not ours, such as a chart's values.
func (d *decoder) object(n *node, path []string) tf.Object {
	if !d.expect(n, mapping, path, "a mapping, in which any value may be {expr: ...}") {
		return nil
	}
	object := make(tf.Object, len(n.entries))
	for i, e := range n.entries {
		path := child(path, e.key)
		d.locate(e.value, path, e.at)
		object[i] = tf.Field{Key: tf.Text(e.key), Value: d.data(e.value, path)}
	}
	return object
}

func (d *decoder) data(n *node, path []string) tf.Value {
	if value, ok := d.expression(n, path, ""); ok {
		return value
	}
	switch n.kind {
	case mapping:
		return d.object(n, path)
	case list:
		return tf.Tuple(items(d, n, path, "", "", d.data))
	case scalar:
		return d.scalar(n, path)
	default:
		return tf.Null()
	}
}

var (
	// oldSwitch is a switch to Helm and kubectl, and text to YAML 1.2.
	oldSwitch = lazy.Regexp(`^(?i:y|n|yes|no|on|off)$`)
	fileMode  = lazy.Regexp(`^0o?[0-7]{3}$`)
	decimal   = lazy.Regexp(`^-?(0|[1-9]\d{0,14})(\.\d{0,14}[1-9])?$`)
)

// scalar takes for a number only what keeps its spelling as one, so that 1.10 stays 1.10.
func (d *decoder) scalar(n *node, path []string) tf.Value {
	switch {
	case n.boolean:
		return tf.Bool(fold(n.text) == "true")
	case n.quoted:
	case oldSwitch.MatchString(n.text):
		d.refuse(path, "%s may be a switch or text; write true or false, or put quotes round it", n.text)
	case fileMode.MatchString(n.text):
		mode, _ := strconv.ParseInt(n.text, 0, 0)
		return tf.Number(mode)
	case decimal.MatchString(n.text):
		number, _ := strconv.ParseFloat(n.text, 64)
		return tf.Number(number)
	case check.HasInterpolation(n.text):
		d.refuse(path, "%q is plain text here; for a Terraform expression write {expr: ...}, and for this very text put quotes round it", n.text)
	}
	return tf.Text(n.text)
}
