package helm

import (
	"cmp"
	"slices"
	"strings"

	"github.com/genhcl/genhcl/infra/chart"
	"github.com/genhcl/genhcl/internal/terraform/fields"
	"github.com/genhcl/genhcl/internal/terraform/values"
	"github.com/genhcl/genhcl/release"
	"github.com/genhcl/genhcl/tf"
)

// WithoutDefaults returns the config's values without the chart's defaults that would override genhcl's own values.
//
// A Required or Optional key that is empty or null always counts as unset. Any other default is removed only from a
// copy of the chart's values.yaml, because elsewhere it is a choice. The keys in keep stay even in a copy.
func (c Chart) WithoutDefaults(config chart.Config, keep ...string) tf.Object {
	user := config.Values
	for _, key := range slices.Concat(c.Required, c.Optional) {
		if isBlank(ValueAt(user, key)) {
			user = prune(user, key)
		}
	}
	if !c.isCopy(config.Values) {
		return user
	}
	if c.IsFilledIn(config.Values) {
		keep = slices.Concat(keep, c.workingDefaults(config))
	}
	defaults := c.defaultImageKeys(user)
	for entry := range strings.FieldsSeq(c.Defaults) {
		key, text, _ := strings.Cut(entry, "=")
		if value := ValueAt(user, key); value != nil && !isNull(value) && rendered(value) == text {
			defaults = append(defaults, key)
		}
	}
	for _, key := range defaults {
		if !slices.ContainsFunc(keep, func(kept string) bool { return Overlap(key, kept) }) {
			user = prune(user, key)
		}
	}
	return user
}

// isBlank reports whether a value is the empty string or null.
func isBlank(value tf.Value) bool { return value != nil && rendered(value) == "" }

// isCopy reports whether the user's values have more than two thirds of the chart's top-level keys.
func (c Chart) isCopy(user tf.Object) bool {
	all, present := map[string]bool{}, map[string]bool{}
	for _, key := range c.Keys {
		top, _, _ := strings.Cut(key, ".")
		all[top] = true
		if values.Get(user, top) != nil {
			present[top] = true
		}
	}
	return 3*len(present) > 2*len(all)
}

// IsFilledIn reports whether the user's values leave no Required key empty. Such a copy of values.yaml works as it
// stands, and so may describe a controller that is running.
func (c Chart) IsFilledIn(user tf.Object) bool {
	return !slices.ContainsFunc(c.Required, func(key string) bool { return isBlank(ValueAt(user, key)) })
}

// workingDefaults returns the keys that a filled-in copy keeps: the chart's default works, and the config does not ask
// for anything else. An image of another minor release does not suit the CRDs and the permissions, so it is not kept.
func (c Chart) workingDefaults(config chart.Config) (keys []string) {
	if !SetsResources(config) {
		keys = append(keys, "controller.resources")
	}
	if config.LogLevel == "" && !fields.Has(config.Expressions, "logLevel") {
		keys = append(keys, "logLevel", "logConfig")
	}
	image := ValueAt(config.Values, "controller.image")
	tag := cmp.Or(values.Text(values.Get(image, "tag")), strings.TrimPrefix(values.Text(image), c.Image+":"))
	tag, _, _ = strings.Cut(strings.TrimPrefix(tag, "v"), "@")
	version, err := release.Parse(tag)
	if Image(config.Image) == nil && (err != nil || version.Minor() == c.Release.Minor()) {
		keys = append(keys, "controller.image")
	}
	return keys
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
