package azure

import (
	"errors"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/genhcl/genhcl/infra/nodepool"
	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/internal/karpenter/nodes"
	"github.com/genhcl/genhcl/internal/karpenter/releases"
	"github.com/genhcl/genhcl/internal/terraform/values"
	"github.com/genhcl/genhcl/tf"
)

const (
	aksDomain   = "kubernetes.azure.com"
	ciliumLabel = aksDomain + "/ebpf-dataplane"
	ciliumTaint = "node.cilium.io/agent-not-ready"
)

// labels holds all that a pool may use in Azure's two domains.
var labels = sync.OnceValue(func() map[string]releases.Span {
	all := map[string]releases.Span{}
	for domain, names := range map[string]string{
		classGroup: `aksnodeclass placement-scope sku-cpu sku-family sku-gpu-count sku-gpu-manufacturer sku-gpu-name sku-memory sku-name
			sku-networking-accelerated sku-series sku-storage-ephemeralos-maxsize sku-storage-premium-capable sku-storage-ultra-ssd sku-version`,
		aksDomain: `cluster ebpf-dataplane ebpf-host-routing fips_enabled hostedvm mode network-policy os-sku priority scalesetpriority sku-cpu sku-memory`,
	} {
		for name := range strings.FieldsSeq(names) {
			all[domain+"/"+name] = releases.Span{}
		}
	}
	return all
})

var labelValues = map[string][]string{
	classGroup + "/sku-networking-accelerated":  {"true", "false"},
	classGroup + "/sku-storage-premium-capable": {"true", "false"},
	classGroup + "/sku-storage-ultra-ssd":       {"true", "false"},
	classGroup + "/sku-gpu-manufacturer":        {"nvidia", "amd"},
	classGroup + "/placement-scope":             {"zonal", "regional"},
	aksDomain + "/mode":                         {"system", "user"},
	aksDomain + "/scalesetpriority":             {"regular", "spot"},
	aksDomain + "/priority":                     {"regular", "spot"},
	aksDomain + "/os-sku":                       {"Ubuntu", "AzureLinux"},
	aksDomain + "/fips_enabled":                 {"true"},
}

const legacyLabel = "is AKS's to set, and a pool cannot use it"

var refusedLabels = map[string]string{
	nodes.AWSLabels: nodes.AWSOnly + "; Azure's start with " + classGroup + "/sku-",
	"agentpool":     legacyLabel, "storageprofile": legacyLabel, "storagetier": legacyLabel, "accelerator": legacyLabel,
}

func (s scope) forPools() nodes.Cloud {
	const sku = classGroup + "/sku-"
	region, _ := s.Cluster.Region.Literal()
	cloud := nodes.Cloud{
		Release: s.Release, Region: region, NumberedZones: true, Values: labelValues, Group: classGroup, Kind: classKind,
		Labels: labels(), Domains: []string{aksDomain}, Refused: refusedLabels, Lacks: []string{"windows", "reserved"},
		Instances:      []nodepool.Requirement{nodepool.Require(sku+"family", "In", "D")},
		InstanceLabels: []string{sku + "family", sku + "series", sku + "name", sku + "gpu-name", sku + "gpu-manufacturer", "node.kubernetes.io/instance-type"},
	}
	if s.Cluster.Network.Dataplane == cilium {
		// The label lets Karpenter count Cilium's own pod, and the taint is Cilium's until its agent runs.
		cloud.NodeLabels = tf.TextMap(map[string]string{ciliumLabel: cilium})
		cloud.StartupTaints = []nodepool.Taint{{Key: ciliumTaint, Value: "true", Effect: "NoExecute"}}
	}
	return cloud
}

// strayCilium warns of what upstream's example pools have for Cilium, in a cluster that runs none.
func (s scope) strayCilium() (warnings check.Problems) {
	if s.Cluster.Network.Dataplane != "azure" {
		return nil
	}
	for _, name := range slices.Sorted(maps.Keys(s.NodePools)) {
		template := s.NodePools[name].Template
		if values.Get(template.Metadata.Labels, ciliumLabel) != nil {
			warnings.At([]string{"nodePools", name, "template", "metadata", "labels", ciliumLabel}, errors.New("is for Cilium, and the dataplane is azure; remove it"))
		}
		warnings.At([]string{"nodePools", name, "template", "spec", "startupTaints"}, check.Each(template.Spec.StartupTaints, func(taint nodepool.Taint) error {
			if taint.Key != ciliumTaint {
				return nil
			}
			return errors.New("is Cilium's to remove, and the dataplane is azure, so the nodes would take no pod; remove it")
		}))
	}
	return warnings
}
