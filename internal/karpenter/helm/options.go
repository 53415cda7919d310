package helm

import (
	"slices"
	"strings"
	"time"

	"github.com/genhcl/genhcl/internal/karpenter/releases"
	"github.com/genhcl/genhcl/internal/terraform/values"
	"github.com/genhcl/genhcl/internal/warning"
	"github.com/genhcl/genhcl/tf"
)

// allOptions yields the options of the core and of the cloud, for every release.
func (c Chart) allOptions(yield func(releases.Option) bool) {
	for _, options := range [][]releases.Option{releases.CoreOptions, c.Options} {
		for _, option := range options {
			if !yield(option) {
				return
			}
		}
	}
}

// checkOptions checks the keys that the chart passes on to the controller.
func (r *review) checkOptions() {
	for option := range r.allOptions {
		if option.Key == "" {
			continue
		}
		value := r.given(option.Key)
		_, overriddenAt := r.variable(option.Variable)
		switch {
		case value == nil || isNull(value) || overriddenAt != "" || !r.Release.In(option.Releases):
		case option.Type == releases.Gates:
			r.checkGateKeys(option.Key, value)
		case isEmpty(value) && r.Release.In(releases.SettingsInEnvironment):
			r.checkSkipped(option, value)
		default:
			r.checkOption(option.Key, shown(value), option, rendered(value))
		}
	}
	r.checkBatchWindow()
	r.checkLogConfig()
}

// checkSkipped warns about a zero or a false that the chart leaves out, if the controller's default is something else.
func (r *review) checkSkipped(option releases.Option, value tf.Value) {
	text := rendered(value)
	meant, err := parse(option.Type, text)
	used, _ := parse(option.Type, option.Default)
	if err == nil && hasNumericValue(option.Type) && meant != used {
		r.warnings.Warnf(warning.MisreadValue, option.Key, "is %s, which the chart leaves out, "+
			"so Karpenter uses its default, %s; write %[1]q in quotes", text, option.Default)
	}
}

// setting returns the text that the controller gets for an option, and the field in which the user has set it, if any.
// The text is empty if it is not known.
func (r *review) setting(variable, key, fallback string) (text, field string) {
	value, field := r.variable(variable)
	if field == "" && ValueAt(r.user, key) != nil && r.uses(key) {
		field = key
	}
	if field == "" || field == key {
		value = r.effective(key)
	}
	switch {
	case isUnknown(value):
		return "", ""
	case field == "" || isEmpty(value):
		return fallback, ""
	}
	return rendered(value), field
}

// checkBatchWindow warns about an idle time that never ends a batch, because the maximum ends it first.
func (r *review) checkBatchWindow() {
	idleText, idleField := r.setting("BATCH_IDLE_DURATION", "settings.batchIdleDuration", "1s")
	maxText, maxField := r.setting("BATCH_MAX_DURATION", "settings.batchMaxDuration", "10s")
	idle, idleErr := time.ParseDuration(idleText)
	maximum, maxErr := time.ParseDuration(maxText)
	switch {
	case idleErr != nil || maxErr != nil || idle <= maximum:
	case idleField != "":
		r.warnings.Warnf(warning.UnusualSetting, idleField, "is %s, but batchMaxDuration ends every batch after %s; "+
			"raise batchMaxDuration too", idleText, maxText)
	case maximum >= 0: // a negative maximum has a warning of its own
		r.warnings.Warnf(warning.UnusualSetting, maxField, "is %s, which ends every batch before the default "+
			"batchIdleDuration, %s, can; raise it, or lower batchIdleDuration too", maxText, idleText)
	}
}

// checkLogConfig checks the keys that releases before 1.0 put into the configuration of their logging library.
func (r *review) checkLogConfig() {
	levels := "controller.logLevel logConfig.logLevel.global logConfig.logLevel.controller logConfig.logLevel.webhook"
	if !r.Release.In(releases.SettingsInEnvironment) {
		levels += " logLevel webhook.logLevel"
	}
	warnUnless := func(words ...string) func(string, tf.Value) {
		return func(key string, value tf.Value) {
			if !isEmpty(value) && !slices.Contains(words, strings.ToLower(values.Text(value))) {
				r.warnings.Warnf(warning.MisreadValue, key, "is %s, which Karpenter's logger does not know; "+
					"write one of %s", shown(value), strings.Join(words, ", "))
			}
		}
	}
	r.each(levels, warnUnless("debug", "info", "warn", "error", "dpanic", "panic", "fatal"))
	r.each("logEncoding controller.logEncoding logConfig.logEncoding", warnUnless("json", "console"))
}
