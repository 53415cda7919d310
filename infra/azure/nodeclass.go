package azure

import (
	"errors"
	"fmt"

	"github.com/genhcl/genhcl/infra/nodepool"
	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/internal/karpenter/nodes"
	"github.com/genhcl/genhcl/tf"
)

// NodeClass is the spec of a v1beta1 AKSNodeClass. The zero value is the newest Ubuntu, in
// the cluster's subnet. Taints and labels belong to the pool.
type NodeClass struct {
	// Metadata is the AKSNodeClass's own.
	Metadata nodepool.Metadata `yaml:"metadata" tf:"-"`
	// ImageFamily is the operating system, always in its newest image. The default is `Ubuntu`.
	ImageFamily string `yaml:"imageFamily" tf:"imageFamily" validate:"omitempty,oneof=Ubuntu Ubuntu2204 Ubuntu2404 AzureLinux"`
	// OSDiskSizeGB is the size of the system's disk. The default is 128.
	OSDiskSizeGB int `yaml:"osDiskSizeGB" tf:"osDiskSizeGB" validate:"omitempty,min=30,max=2048"`
	// VNetSubnetID is another subnet of the cluster's virtual network, which must be your own.
	// The controller gets a role on it. The default is `nodes.subnetId`. See docs/azure.md#roles.
	VNetSubnetID tf.String `yaml:"vnetSubnetID" tf:"vnetSubnetID" validate:"omitempty,azuresubnetid"`
	// MaxPods is the most pods on a node. The default is 250, or 30 with `node-subnet`.
	MaxPods int `yaml:"maxPods" tf:"maxPods" validate:"omitempty,min=10,max=250"`
	// Kubelet holds the settings that Karpenter does not fix itself. See docs/azure.md#what-karpenter-fixes.
	Kubelet Kubelet `yaml:"kubelet" tf:"kubelet"`
	// GPU configures the machines that have one.
	GPU GPU `yaml:"gpu" tf:"gpu"`
	// Security configures encryption.
	Security Security `yaml:"security" tf:"security"`
	// FIPSMode can only be off: a Karpenter that you host finds no FIPS image.
	FIPSMode string `yaml:"fipsMode" tf:"fipsMode"`
	// Tags go on machines, disks and network interfaces, with `_` for each `/` in a key. The config's own `tags` do not.
	Tags tf.Map `yaml:"tags" tf:"tags" validate:"vmtags"`
	// Extra is laid over the spec unchecked, for fields that genhcl lacks. See docs/node-pools.md#newer-fields.
	Extra tf.Object `yaml:"extra" tf:"-"`
}

// Kubelet holds the kubelet settings that an AKSNodeClass can change.
type Kubelet struct {
	// CPUManagerPolicy set to `static` gives some pods cores of their own.
	CPUManagerPolicy string `yaml:"cpuManagerPolicy" tf:"cpuManagerPolicy" validate:"omitempty,oneof=none static"`
	// CPUCFSQuota enforces containers' CPU limits. The default is `true`.
	CPUCFSQuota *bool `yaml:"cpuCFSQuota" tf:"cpuCFSQuota"`
	// CPUCFSQuotaPeriod can only be `100ms`, which the API server fills in.
	CPUCFSQuotaPeriod string `yaml:"cpuCFSQuotaPeriod" tf:"cpuCFSQuotaPeriod"`
	// ImageGCHighThresholdPercent is the disk use at which images are removed.
	ImageGCHighThresholdPercent *int `yaml:"imageGCHighThresholdPercent" tf:"imageGCHighThresholdPercent" validate:"omitnil,min=0,max=100"`
	// ImageGCLowThresholdPercent is the use at which that stops.
	ImageGCLowThresholdPercent *int `yaml:"imageGCLowThresholdPercent" tf:"imageGCLowThresholdPercent" validate:"omitnil,min=0,max=100"`
	// TopologyManagerPolicy aligns a pod's resources with NUMA nodes.
	TopologyManagerPolicy string `yaml:"topologyManagerPolicy" tf:"topologyManagerPolicy" validate:"omitempty,oneof=none restricted best-effort single-numa-node"`
	// AllowedUnsafeSysctls are those that pods may set, or patterns that end in `*`.
	AllowedUnsafeSysctls []string `yaml:"allowedUnsafeSysctls" tf:"allowedUnsafeSysctls" validate:"sysctls"`
	// ContainerLogMaxSize is the size at which a log is rotated. The default is `50Mi`.
	ContainerLogMaxSize string `yaml:"containerLogMaxSize" tf:"containerLogMaxSize" validate:"omitempty,logsize"`
	// ContainerLogMaxFiles is how many logs a container keeps. The default is 5.
	ContainerLogMaxFiles int `yaml:"containerLogMaxFiles" tf:"containerLogMaxFiles" validate:"omitempty,min=2,max=2147483647"`
	// PodPidsLimit is the most processes in a pod, or -1 for no limit.
	PodPidsLimit *int `yaml:"podPidsLimit" tf:"podPidsLimit" validate:"omitnil,min=-1,max=2147483647"`
}

// GPU configures the machines that have one. A pool's requirements pick them.
type GPU struct {
	// Mode set to `None` leaves the driver to you, as with NVIDIA's operator. The default is `Driver`.
	Mode string `yaml:"mode" tf:"mode" validate:"omitempty,oneof=Driver None"`
}

// Security configures a node's encryption.
type Security struct {
	// EncryptionAtHost encrypts temporary disks and caches too. The subscription must have that feature.
	EncryptionAtHost *bool `yaml:"encryptionAtHost" tf:"encryptionAtHost"`
}

const classGroup, classKind = "karpenter.azure.com", "AKSNodeClass"

func (s scope) class(name string, spec NodeClass) (nodes.Class, error) {
	class, problems := nodes.ClassDraft[NodeClass]{
		APIVersion: classGroup + "/v1beta1", Kind: classKind, Name: name, Spec: spec, Metadata: spec.Metadata, Extra: spec.Extra,
	}.Class()
	kubelet := spec.Kubelet
	problems.Nest("kubelet", check.ImageCollection(kubelet.ImageGCHighThresholdPercent, kubelet.ImageGCLowThresholdPercent))
	if period := kubelet.CPUCFSQuotaPeriod; period != "" && period != "100ms" {
		problems.Addf("kubelet.cpuCFSQuotaPeriod", "is fixed by Karpenter for Azure at 100ms, since its boot script passes no other on; remove it")
	}
	if spec.FIPSMode != "" && spec.FIPSMode != "Disabled" {
		problems.Addf("fipsMode", "can only be Disabled: FIPS images are for AKS's managed Karpenter, so no node would launch")
	}
	problems.Nest("vnetSubnetID", s.checkSubnet(spec.VNetSubnetID))
	class.Warnings.Nest("vnetSubnetID", check.DataSourceWarning(spec.VNetSubnetID))
	return class, problems.Err()
}

// checkSubnet finds a subnet with which a class would never be ready.
func (s scope) checkSubnet(subnet tf.String) error {
	own, known := parseID(subnet)
	clusters, knownToo := parseID(s.Nodes.SubnetID)
	switch {
	case !known || !knownToo || subnet.String() == s.Nodes.SubnetID.String():
		return nil
	case s.Cluster.isManaged(s.Nodes.SubnetID):
		return errors.New("needs a cluster in a virtual network of your own, and nodes.subnetId is in one that AKS manages; remove it")
	case own != clusters:
		return fmt.Errorf("must be in the virtual network of nodes.subnetId, spelled in the same case: %s", networkOf(s.Nodes.SubnetID))
	}
	return nil
}
