package check

import (
	"fmt"

	"github.com/genhcl/genhcl/internal/karpenter/releases"
	"github.com/genhcl/genhcl/internal/terraform/values"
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
// rows of fields apply to the same path, only the first is reported.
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
