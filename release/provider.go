package release

import (
	"fmt"

	"github.com/genhcl/genhcl/internal/karpenter/releases"
)

// Provider is Karpenter's implementation for a cloud other than AWS. It has its own version numbers, and each release
// is built on a release of Karpenter's core. [Span.Contains] compares the core's version, not the provider's.
type Provider struct {
	cloud string
	// oldest and newest are the first and last release that genhcl knows. core is the version of Karpenter's core that
	// all these releases are built on.
	oldest, newest, core string
}

// Azure returns the Provider for Azure/karpenter-provider-azure.
func Azure() Provider {
	return Provider{"Azure", releases.AzureOldest, releases.AzureNewest, releases.AzureCore}
}

// Alibaba returns the Provider for AliyunContainerService/karpenter-provider-alibabacloud.
func Alibaba() Provider {
	return Provider{"Alibaba Cloud", releases.AlibabaOldest, releases.AlibabaNewest, releases.AlibabaCore}
}

// Parse is like the function [Parse], but reads one of the provider's own version numbers.
func (p Provider) Parse(text string) (Version, error) {
	v, err := parseNumbers(text, p.newest)
	if err != nil {
		return Version{}, err
	}
	if compare(v.String(), p.oldest) < 0 {
		return Version{}, fmt.Errorf("%s is older than %s, the oldest supported Karpenter for %s", v, p.oldest, p.cloud)
	}
	v.effective, v.provider, v.known = p.core, p, compare(v.minor, p.newest) <= 0
	return v, nil
}

// Newest returns the provider's newest known release.
func (p Provider) Newest() Version {
	v, _ := p.Parse(p.newest) // this fails only for the zero Provider
	return v
}

// String describes the known releases, such as "Karpenter 0.2.0 to 0.2.4 for Alibaba Cloud".
func (p Provider) String() string {
	return fmt.Sprintf("Karpenter %s to %s for %s", p.oldest, p.newest, p.cloud)
}
