package check

import (
	"fmt"

	"github.com/genhcl/genhcl/internal/karpenter/releases"
	"github.com/genhcl/genhcl/internal/terraform/values"
	"github.com/genhcl/genhcl/release"
	"github.com/genhcl/genhcl/tf"
)

// Needs reports a feature that a Karpenter version lacks. The zero version, which stands for
// one that cannot be read and so has a problem of its own, passes.
func Needs(v release.Version, span release.Span, feature string) error {
	switch {
	case v == release.Version{} || span.Contains(v):
		return nil
	case v.Core() != "":
		return fmt.Errorf("%s needs Karpenter's core %s, but karpenter.version %s is built on %s", feature, span, v, v.Core())
	case !v.Known():
		return fmt.Errorf("%s is not in Karpenter %s, whose facts %s gets; the releases that have it: %s",
			feature, v.Minor(), v, span)
	case !release.Span{Since: span.Since}.Contains(v):
		return fmt.Errorf("%s needs Karpenter %s or later, but karpenter.version is %s", feature, span.Since, v)
	}
	return fmt.Errorf("%s is gone after Karpenter %s, and karpenter.version is %s", feature, span.Until, v)
}

// Gates reports what a spec uses and a version lacks. Of several rows for one
// field, the first that applies is reported.
func Gates(spec tf.Object, v release.Version, gates []releases.Field) error {
	var problems Problems
	for _, gate := range gates {
		if v.In(gate.Releases) {
			continue
		}
		for path, value := range values.Find(spec, gate.Path) {
			if gate.Value == "" {
				problems.At(path, Needs(v, gate.Releases, "this field"))
			} else if values.Text(value) == gate.Value {
				problems.At(path, Needs(v, gate.Releases, gate.Value))
			}
		}
	}
	return problems.Err()
}
