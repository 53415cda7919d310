package check

import (
	"fmt"

	"github.com/genhcl/genhcl/internal/karpenter/releases"
	"github.com/genhcl/genhcl/internal/terraform/values"
	"github.com/genhcl/genhcl/internal/warning"
	"github.com/genhcl/genhcl/release"
	"github.com/genhcl/genhcl/tf"
)

// Needs returns an error if Karpenter version v is outside span, the releases that have a feature. feature names the
// feature in the message. The zero version is not an error: it means that the version could not be parsed, which is
// reported elsewhere.
func Needs(v release.Version, span release.Span, feature string) error {
	switch {
	case v == release.Version{} || span.Contains(v):
		return nil
	case v.Core() != "":
		return fmt.Errorf("%s needs Karpenter's core %s, but karpenter.version %s is built on %s",
			feature, span, v, v.Core())
	case !v.Known():
		return fmt.Errorf("%s is not in Karpenter %s, and %s is treated as %[2]s; the releases that have it: %[4]s",
			feature, v.Minor(), v, span)
	case !release.Span{Since: span.Since}.Contains(v):
		return fmt.Errorf("%s needs Karpenter %s or later, but karpenter.version is %s", feature, span.Since, v)
	}
	return fmt.Errorf("%s was removed after Karpenter %s, and karpenter.version is %s", feature, span.Until, v)
}

// SupportedFields returns an error for each field or value in spec that Karpenter version v does not have. If several
// entries of fields match the same path, only the first entry is reported.
func SupportedFields(spec tf.Object, v release.Version, fields []releases.Field) error {
	var problems Problems
	for _, field := range fields {
		if v.In(field.Releases) {
			continue
		}
		for path, value := range values.Find(spec, field.Path) {
			if field.Value == "" {
				problems.At(path, Needs(v, field.Releases, "this field"))
			} else if values.Text(value) == field.Value {
				problems.At(path, Needs(v, field.Releases, field.Value))
			}
		}
	}
	return problems.Err()
}

// RequireKnown returns an error if v is newer than every release that genhcl knows. The message ends with fix, which
// tells the user how to continue anyway. The zero version is not an error.
func RequireKnown(v release.Version, fix string) error {
	if v.Known() || v == (release.Version{}) {
		return nil
	}
	return fmt.Errorf("%s is newer than %s, the newest Karpenter that this genhcl knows, "+
		"and may need other permissions; correct the version, update genhcl, or %s", v, v.Minor(), fix)
}

// ParseRelease parses text, the value of karpenter.KEY in a config, with the cloud's parse function. treatAs is the
// value of karpenter.treatAs. A release newer than genhcl knows is an error unless treatAs is set.
//
// If the text cannot be parsed, the returned version is zero. The paths in the error are relative to karpenter.
func ParseRelease(parse func(string) (release.Version, error), key, text, treatAs string) (release.Version, error) {
	var problems Problems
	v, err := parse(text)
	problems.Nest(key, err)
	switch {
	case treatAs != "" && err != nil:
		future, _ := parse("9999.0") // stands in for the invalid version, so that treatAs is still validated
		_, err = future.TreatAs(treatAs)
		problems.Nest("treatAs", err)
	case treatAs != "":
		v, err = v.TreatAs(treatAs)
		problems.Nest("treatAs", err)
	case !v.Known():
		fix := fmt.Sprintf("set karpenter.treatAs: %[1]q to use the permissions of %[1]s", v.Minor())
		problems.Nest(key, RequireKnown(v, fix))
	}
	return v, problems.Err()
}

// TreatAsWarning returns the warning for karpenter.treatAs, or nil if the key is not set. releases are the versions in
// the config. If genhcl knows them all, the key is useless but not an error, so that the config still loads after an
// update of genhcl.
func TreatAsWarning(treatAs string, releases ...release.Version) error {
	if treatAs == "" {
		return nil
	}
	for _, v := range releases {
		if !v.Known() {
			return warning.UnknownRelease.Errorf("version %s will get the permissions and chart values of %s, "+
				"and may need more; read the upgrade notes for %[1]s before you apply", v, v.Minor())
		}
	}
	return warning.UnusedKey.Errorf("does nothing, since this genhcl knows the release; remove it")
}
