package azure

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/genhcl/genhcl/infra/nodepool"
	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/internal/karpenter/launch"
	"github.com/genhcl/genhcl/internal/karpenter/nodes"
	"github.com/genhcl/genhcl/internal/karpenter/releases"
	"github.com/genhcl/genhcl/internal/terraform/values"
	"github.com/genhcl/genhcl/internal/warning"
	"github.com/genhcl/genhcl/tf"
)

const (
	sku         = classGroup + "/sku-"
	aksDomain   = "kubernetes.azure.com"
	ciliumLabel = aksDomain + "/ebpf-dataplane"
	ciliumTaint = "node.cilium.io/agent-not-ready"
)

// labels returns every label that a pool may use in Azure's two label domains.
var labels = sync.OnceValue(func() map[string]releases.Span {
	all := map[string]releases.Span{}
	for domain, names := range map[string]string{
		classGroup: `aksnodeclass placement-scope sku-cpu sku-family sku-gpu-count sku-gpu-manufacturer
			sku-gpu-name sku-memory sku-name sku-networking-accelerated sku-series sku-storage-ephemeralos-maxsize
			sku-storage-premium-capable sku-storage-ultra-ssd sku-version`,
		aksDomain: `cluster ebpf-dataplane ebpf-host-routing fips_enabled hostedvm mode network-policy os-sku priority
			scalesetpriority sku-cpu sku-memory`,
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

var skuName = launch.Label{
	PicksTypes: true, Validate: check.Matching(`^Standard_`, "is not a size such as Standard_D4s_v5").Validate,
}

var labelForms = map[string]launch.Label{
	launch.TypeLabel: skuName, sku + "name": skuName,
	sku + "family": launch.Matching(`^[A-Z]+$`, "a family, which is only capital letters, such as D"),
	sku + "cpu":    launch.Number("CPUs"), aksDomain + "/sku-cpu": launch.Number("CPUs"),
	sku + "memory": launch.Number("MiB"), aksDomain + "/sku-memory": launch.Number("MiB"),
	sku + "version": launch.Number(""), sku + "gpu-count": launch.Number(""),
	sku + "storage-ephemeralos-maxsize": {Number: true},
}

// armName matches the name or the series of an arm64 size, which Azure marks with a p among its features.
var armName = regexp.MustCompile(`^(Standard_)?[A-Z]+[-\d]*[a-z]*p[a-z]*_?v\d`)

// implies returns what Azure's names say about a node with a label.
func implies(key, value string) []nodepool.Requirement {
	switch {
	case key == sku+"gpu-count" && value != "0":
		return []nodepool.Requirement{nodepool.Require(sku+"family", "In", "N")}
	case (labelForms[key].PicksTypes || key == sku+"series") && armName.MatchString(value):
		return []nodepool.Requirement{nodepool.Require(launch.ArchLabel, "In", "arm64")}
	}
	return nil
}

const setByAKS = "is set by AKS itself, and a pool cannot use it"

var refusedLabels = map[string]string{
	nodes.AWSLabelDomain: nodes.AWSLabelReason + "; Azure's labels start with " + classGroup + "/sku-",
	"agentpool":          setByAKS, "storageprofile": setByAKS, "storagetier": setByAKS, "accelerator": setByAKS,
}

// cloud describes Karpenter for Azure in this cluster, for validating the pools and adding their defaults.
func (s scope) cloud() nodes.Cloud {
	region, _ := s.Cluster.Region.Literal()
	cloud := nodes.Cloud{
		Release: s.Release, Region: region, NumberedZones: true, Group: classGroup, Kind: classKind,
		Labels: labels(), Values: labelValues, Domains: []string{aksDomain}, Refused: refusedLabels,
		Forms: labelForms, Implies: implies, BestEffort: nodes.BestEffort(s.Install),
		UnsupportedValues: []string{"windows", "reserved"},
		DefaultInstances:  []nodepool.Requirement{nodepool.Require(sku+"family", "In", "D")},
		InstanceLabels: []string{
			sku + "family", sku + "series", sku + "name", sku + "gpu-name",
			sku + "gpu-manufacturer", "node.kubernetes.io/instance-type",
		},
	}
	if s.Cluster.Network.Dataplane == cilium {
		// With the label, Karpenter counts Cilium's pod when it sizes a node. Cilium removes the taint once its agent
		// runs.
		cloud.NodeLabels = tf.TextMap(map[string]string{ciliumLabel: cilium})
		cloud.StartupTaints = []nodepool.Taint{{Key: ciliumTaint, Value: "true", Effect: "NoExecute"}}
	}
	return cloud
}

// ciliumWarnings warns about Cilium's label and startup taint in a cluster that does not run Cilium. Users copy them
// from upstream's example pools.
func (s scope) ciliumWarnings() (warnings check.Problems) {
	if s.Cluster.Network.Dataplane != "azure" {
		return nil
	}
	for _, name := range slices.Sorted(maps.Keys(s.NodePools)) {
		template := s.NodePools[name].Template
		if values.Get(template.Metadata.Labels, ciliumLabel) != nil {
			path := []string{"nodePools", name, "template", "metadata", "labels", ciliumLabel}
			warnings.At(path, warning.NetworkNeeds.Errorf("is for Cilium, but the dataplane is azure; remove it"))
		}
		path := []string{"nodePools", name, "template", "spec", "startupTaints"}
		warnings.At(path, check.Each(template.Spec.StartupTaints, func(taint nodepool.Taint) error {
			if taint.Key != ciliumTaint {
				return nil
			}
			return warning.NetworkNeeds.Errorf("is a taint that only Cilium removes, but the dataplane is azure, " +
				"so no pod could run on the nodes; remove it")
		}))
	}
	return warnings
}
