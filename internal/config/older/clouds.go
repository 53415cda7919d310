package older

import (
	"cmp"
	"errors"
	"maps"
	"slices"

	"github.com/genhcl/genhcl/infra/azure"
	"github.com/genhcl/genhcl/infra/nodeclass"
	"github.com/genhcl/genhcl/infra/nodepool"
	"github.com/genhcl/genhcl/internal/karpenter/nodes"
)

// FinishAWS adds a class for each inline provider, and moves the kubelet settings of the older pools to their classes.
// It changes both maps, which have all of the config's pools and classes.
func (c *Converter) FinishAWS(pools map[string]nodepool.Spec, classes map[string]nodeclass.Spec) {
	s := set[nodeclass.Spec]{
		Converter: c, pools: pools, classes: classes,
		hasKubelet: func(class nodeclass.Spec) bool { return !isZero(class.Kubelet) },
		withKubelet: func(class nodeclass.Spec, kubelet nodepool.Kubelet) nodeclass.Spec {
			class.Kubelet = kubelet
			return class
		},
		kubeletMoved: func(class string, from poolKubelet) {
			c.Paths.set([]string{ClassesKey, class, "kubelet"}, from.written)
		},
	}
	s.addDefaultClass()
	for _, pool := range slices.Sorted(maps.Keys(c.providers)) {
		name := pool
		if !s.isFree(name, pool) {
			name = s.freeName(pool+"-provider", pool)
		}
		classes[name] = c.providers[pool]
		c.Paths.copyClass(name, unnamed(pool))
		s.setClass(pool, name)
	}
	s.keepKubelets()
	s.moveKubelets()
}

// FinishAzure is [Converter.FinishAWS] for Azure, whose class has only some of the kubelet settings. explain says why
// it lacks another, given its key.
func (c *Converter) FinishAzure(
	pools map[string]nodepool.Spec, classes map[string]azure.NodeClass, explain func(key string) string,
) {
	inClass := map[string][]string{"maxPods": {"maxPods"}}
	for _, key := range []string{"cpuCFSQuota", "imageGCHighThresholdPercent", "imageGCLowThresholdPercent"} {
		inClass[key] = []string{"kubelet", key}
	}
	for _, pool := range slices.Sorted(maps.Keys(c.kubelets)) {
		kubelet := c.kubelets[pool]
		for _, key := range kubelet.keys() {
			if inClass[key] == nil {
				c.Problems.At(kubelet.pathOf(key), errors.New(explain(key)))
			}
		}
		if kubelet.MaxPods != nil && *kubelet.MaxPods == 0 { // a class would take it for the default
			c.Problems.At(kubelet.pathOf("maxPods"), errors.New("is 0, so no pod could run; set 10 or more"))
		}
	}
	s := set[azure.NodeClass]{
		Converter: c, pools: pools, classes: classes,
		hasKubelet: func(class azure.NodeClass) bool { return class.MaxPods != 0 || !isZero(class.Kubelet) },
		withKubelet: func(class azure.NodeClass, from nodepool.Kubelet) azure.NodeClass {
			to := &class.Kubelet
			class.MaxPods = cmp.Or(valueOf(from.MaxPods), class.MaxPods)
			to.CPUCFSQuota = cmp.Or(from.CPUCFSQuota, to.CPUCFSQuota)
			to.ImageGCHighThresholdPercent = cmp.Or(from.ImageGCHighThresholdPercent, to.ImageGCHighThresholdPercent)
			to.ImageGCLowThresholdPercent = cmp.Or(from.ImageGCLowThresholdPercent, to.ImageGCLowThresholdPercent)
			return class
		},
		kubeletMoved: func(class string, from poolKubelet) {
			for _, key := range from.keys() {
				if inClass[key] != nil {
					c.Paths.set(append([]string{ClassesKey, class}, inClass[key]...), from.pathOf(key))
				}
			}
		},
	}
	s.addDefaultClass()
	s.moveKubelets()
}

// keys returns the key of each setting.
func (k poolKubelet) keys() (keys []string) {
	settings, _ := nodes.SpecObject(k.Kubelet) // it fails only for a number past 53 bits, which the class reports
	for _, field := range settings {
		keys = append(keys, field.Key.String())
	}
	return keys
}

func (k poolKubelet) pathOf(key string) []string { return append(slices.Clip(k.written), key) }
