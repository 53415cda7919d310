package nodes

import (
	"errors"

	"github.com/genhcl/genhcl/infra/nodepool"
	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/internal/terraform/values"
	"github.com/genhcl/genhcl/tf"
)

// CheckKubelet validates the rules that involve more than one kubelet field.
func CheckKubelet(k nodepool.Kubelet) error {
	var problems check.Problems
	requireMatching := func(field string, signals, others tf.Map, message string) {
		for signal := range signals.Known() {
			if others.Expression().IsZero() && values.Get(others, signal) == nil {
				problems.At([]string{field, signal}, errors.New(message))
			}
		}
	}
	requireMatching("evictionSoft", k.EvictionSoft, k.EvictionSoftGracePeriod,
		"needs a duration in evictionSoftGracePeriod")
	requireMatching("evictionSoftGracePeriod", k.EvictionSoftGracePeriod, k.EvictionSoft,
		"needs a threshold in evictionSoft")
	problems.Nest("", check.ImageCollection(k.ImageGCHighThresholdPercent, k.ImageGCLowThresholdPercent))
	return problems.Err()
}
