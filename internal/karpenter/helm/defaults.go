package helm

import (
	"slices"
	"strings"

	"github.com/genhcl/genhcl/internal/terraform/values"
	"github.com/genhcl/genhcl/tf"
)

// WithoutDefaults returns the user's values without the chart's defaults that would override genhcl's own values, if
// the user's values are a copy of the chart's values.yaml.
//
// A copy is recognised by a Required key that is still empty, which nobody writes on purpose. Other values are returned
// unchanged, because in them a default is a choice, such as an empty endpoint behind a tunnel.
// The keys in keep always stay.
func (c Chart) WithoutDefaults(user tf.Object, keep ...string) tf.Object {
	isDefault := func(key, text string) bool {
		value := ValueAt(user, key)
		return value != nil && !isNull(value) && rendered(value) == text
	}
	if !slices.ContainsFunc(c.Required, func(key string) bool { return isDefault(key, "") }) {
		return user
	}
	for _, key := range c.defaultImageKeys(user) {
		user = prune(user, key)
	}
	for entry := range strings.FieldsSeq(c.Defaults) {
		if key, text, _ := strings.Cut(entry, "="); isDefault(key, text) && !slices.Contains(keep, key) {
			user = prune(user, key)
		}
	}
	return user
}

// defaultImageKeys returns the keys under which a copy of values.yaml still names the chart's own image. Its tag and
// digest cannot be listed: they differ in each patch, and upstream's repository has those of an earlier release.
func (c Chart) defaultImageKeys(user tf.Object) []string {
	const image = "controller.image"
	whole := values.Text(ValueAt(user, image)) // the oldest chart takes the image as one string
	if strings.HasPrefix(whole, c.Image+":") && strings.Contains(whole, "@") {
		return []string{image}
	}
	switch {
	case values.Text(ValueAt(user, image+".repository")) != c.Image:
		return nil
	case isEmpty(ValueAt(user, image+".digest")):
		return []string{image + ".repository"}
	}
	return []string{image + ".repository", image + ".tag", image + ".digest"}
}

// prune removes a dotted key, and each section around it that is then empty.
func prune(object tf.Object, key string) tf.Object {
	object = values.Without(object, key)
	if at := strings.LastIndex(key, "."); at >= 0 && isEmpty(ValueAt(object, key[:at])) {
		return prune(object, key[:at])
	}
	return object
}

// defaultOf returns the chart's default for a key, or nil if Defaults does not list the key.
func (c Chart) defaultOf(key string) tf.Value {
	for entry := range strings.FieldsSeq(c.Defaults) {
		switch name, text, _ := strings.Cut(entry, "="); {
		case name != key:
		case text == "false":
			return tf.Bool(false)
		case text == "{}":
			return tf.Object{}
		default:
			return tf.Text(text)
		}
	}
	return nil
}
