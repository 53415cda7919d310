package release

import (
	"fmt"

	"github.com/genhcl/genhcl/internal/karpenter/releases"
)

// Provider is another cloud's Karpenter, which numbers its releases by itself. A [Span]
// holds one of them if it holds the core that the release is built on.
type Provider struct {
	cloud string
	// oldest and newest are the releases whose facts were read. All between are built on core.
	oldest, newest, core string
}

// Azure returns Azure/karpenter-provider-azure.
func Azure() Provider {
	return Provider{"Azure", releases.AzureOldest, releases.AzureNewest, releases.AzureCore}
}

// Alibaba returns AliyunContainerService/karpenter-provider-alibabacloud.
func Alibaba() Provider {
	return Provider{"Alibaba Cloud", releases.AlibabaOldest, releases.AlibabaNewest, releases.AlibabaCore}
}

// Parse is [Parse] for the provider's versions.
func (p Provider) Parse(text string) (Version, error) {
	v, err := spelled(text, p.newest)
	if err != nil {
		return Version{}, err
	}
	if compare(v.String(), p.oldest) < 0 {
		return Version{}, fmt.Errorf("%s is older than %s, the oldest supported Karpenter for %s", v, p.oldest, p.cloud)
	}
	v.latest, v.of, v.known = p.core, p, compare(v.minor, p.newest) <= 0
	return v, nil
}

// Newest returns the provider's newest known release.
func (p Provider) Newest() Version {
	v, _ := p.Parse(p.newest) // which fails only for the zero Provider
	return v
}

// String returns the known releases in words.
func (p Provider) String() string {
	return fmt.Sprintf("Karpenter %s to %s for %s", p.oldest, p.newest, p.cloud)
}
