package check

import (
	"fmt"

	"github.com/genhcl/genhcl/release"
)

// Since reports a feature that a Karpenter version lacks. A version that cannot
// be read has a problem of its own, and passes here.
func Since(version string, releases release.Span, feature string) error {
	if v, err := release.Parse(version); err == nil && !releases.Contains(v) {
		return fmt.Errorf("%s needs Karpenter %s or later, but karpenter.version is %s", feature, releases.Since, v)
	}
	return nil
}

func kubernetesVersion(version string) error {
	_, err := release.ParseKubernetes(version)
	return err
}

func karpenterRelease(version string) error {
	_, err := release.Parse(version)
	return err
}
