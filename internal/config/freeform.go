package config

import (
	"regexp"
	"strconv"

	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/internal/terraform/fields"
	"github.com/genhcl/genhcl/tf"
)

// readObject reads a mapping that may have any keys, such as a chart's values.
func (c cursor) readObject() tf.Object {
	if !c.expect(mapping, "a mapping, in which any value may be {expr: ...}") {
		return nil
	}
	object := make(tf.Object, len(c.entries))
	for i, e := range c.entries {
		object[i] = tf.Field{Key: tf.Text(e.key), Value: c.enterKey(e).readAny()}
	}
	return object
}

var (
	// Helm and kubectl follow YAML 1.1 and read these words as booleans. YAML 1.2 reads them as text.
	yaml11Boolean = regexp.MustCompile(`^(?i:y|n|yes|no|on|off)$`)
	fileMode      = regexp.MustCompile(`^0o?[0-7]{3}$`)
	plainNumber   = regexp.MustCompile(`^-?(0|[1-9]\d{0,14})(\.\d{0,14}[1-9])?$`)
)

// readAny reads a value that may have any type, such as a Helm chart's value. A scalar becomes a number only if
// printing that number gives the same spelling, so 1.10 stays text. A file mode such as 0644 is the exception.
func (c cursor) readAny() tf.Value {
	if value, ok := c.readExpression(""); ok {
		return value
	}
	isDefault := fields.Within(c.path, "terraform.variables")
	switch {
	case c.kind == mapping:
		return c.readObject()
	case c.kind == list:
		return tf.Tuple(readItems(c, "", cursor.readAny))
	case c.kind != scalar:
		return tf.Null()
	// In a field that takes text, True stays True. In a default it would become true, which may replace nodes.
	case c.boolean && isDefault && c.text != fold(c.text):
		c.reject("%s could be a boolean or text; write %s, or put quotes around it", c.text, fold(c.text))
	case c.boolean:
		return tf.Bool(fold(c.text) == "true")
	case c.quoted:
	case yaml11Boolean.MatchString(c.text):
		c.reject("%s could be a boolean or text; write true or false, or put quotes around it", c.text)
	case fileMode.MatchString(c.text) && !isDefault:
		mode, _ := strconv.ParseInt(c.text, 0, 0)
		return tf.Number(mode)
	case plainNumber.MatchString(c.text):
		number, _ := strconv.ParseFloat(c.text, 64)
		return tf.Number(number)
	case check.HasInterpolation(c.text):
		c.reject("%q is read as a literal value; for a Terraform expression write {expr: ...}, "+
			"or to keep it as text put quotes around it", c.text)
	}
	return tf.Text(c.text)
}
