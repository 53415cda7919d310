package azure

import (
	"strings"
	"sync"

	"github.com/genhcl/genhcl/infra/nodepool"
	"github.com/genhcl/genhcl/internal/nodes"
	"github.com/genhcl/genhcl/release"
	"github.com/genhcl/genhcl/tf"
)

const aksDomain = "kubernetes.azure.com"

// labels holds all that a pool may use in Azure's two domains.
var labels = sync.OnceValue(func() map[string]release.Span {
	all := map[string]release.Span{}
	for domain, names := range map[string]string{
		classGroup: `aksnodeclass placement-scope sku-cpu sku-family sku-gpu-count sku-gpu-manufacturer sku-gpu-name sku-memory sku-name
			sku-networking-accelerated sku-series sku-storage-ephemeralos-maxsize sku-storage-premium-capable sku-storage-ultra-ssd sku-version`,
		aksDomain: `cluster ebpf-dataplane ebpf-host-routing fips_enabled hostedvm mode network-policy os-sku priority scalesetpriority sku-cpu sku-memory`,
	} {
		for name := range strings.FieldsSeq(names) {
			all[domain+"/"+name] = release.Span{}
		}
	}
	return all
})

const legacyLabel = "is AKS's to set, and a pool cannot use it"

var refusedLabels = map[string]string{
	nodes.AWSLabels: nodes.AWSOnly + "; Azure's start with " + classGroup + "/sku-",
	"agentpool":     legacyLabel, "storageprofile": legacyLabel, "storagetier": legacyLabel, "accelerator": legacyLabel,
}

func (s scope) forPools() nodepool.Cloud {
	const sku = classGroup + "/sku-"
	region, _ := s.Cluster.Region.Literal()
	cloud := nodepool.Cloud{
		Release: s.release, Region: region, NoZone: "0", Group: classGroup, Kind: classKind,
		Labels: labels(), Domains: []string{aksDomain}, Refused: refusedLabels, Lacks: []string{"windows", "reserved"},
		Instances:      []nodepool.Requirement{nodepool.Require(sku+"family", "In", "D")},
		InstanceLabels: []string{sku + "family", sku + "series", sku + "name", sku + "gpu-name", sku + "gpu-manufacturer", "node.kubernetes.io/instance-type"},
	}
	if s.Cluster.Network.Dataplane == cilium {
		// The label lets Karpenter count Cilium's own pod, and the taint is Cilium's until its agent runs.
		cloud.NodeLabels = tf.TextMap(map[string]string{aksDomain + "/ebpf-dataplane": cilium})
		cloud.StartupTaints = []nodepool.Taint{{Key: "node.cilium.io/agent-not-ready", Value: "true", Effect: "NoExecute"}}
	}
	return cloud
}
