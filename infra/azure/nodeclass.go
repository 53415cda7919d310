package azure

import (
	"errors"
	"fmt"

	"github.com/genhcl/genhcl/infra/nodepool"
	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/internal/karpenter/nodes"
	"github.com/genhcl/genhcl/internal/terraform/fields"
	"github.com/genhcl/genhcl/tf"
)

// NodeClass is the spec of a v1beta1 AKSNodeClass. The zero value launches the newest Ubuntu image in the cluster's
// subnet. Set taints and node labels in the pool, not here.
type NodeClass struct {
	// Metadata is the labels and annotations of the AKSNodeClass object itself.
	Metadata nodepool.Metadata `yaml:"metadata" tf:"-"`
	// ImageFamily is the nodes' operating system. Karpenter always uses its newest image. The default is `Ubuntu`.
	ImageFamily string `yaml:"imageFamily" tf:"imageFamily" validate:"omitempty,oneof=Ubuntu Ubuntu2204 Ubuntu2404 AzureLinux"`
	// OSDiskSizeGB is the size of the OS disk in GB. The default is 128.
	OSDiskSizeGB int `yaml:"osDiskSizeGB" tf:"osDiskSizeGB" validate:"omitempty,min=30,max=2048"`
	// VNetSubnetID is a different subnet for this class, in the cluster's virtual network. The network must be your
	// own, not one that AKS manages. The controller gets a role on the subnet. The default is `nodes.subnetId`. See
	// docs/how-to/set-up-azure.md#roles.
	VNetSubnetID tf.String `yaml:"vnetSubnetID" tf:"vnetSubnetID" validate:"omitempty,azuresubnetid"`
	// MaxPods is the maximum number of pods on a node. The default is 250, or 30 with `node-subnet`.
	MaxPods int `yaml:"maxPods" tf:"maxPods" validate:"omitempty,min=10,max=250"`
	// Kubelet is the kubelet settings that Karpenter lets you change. See
	// docs/how-to/set-up-azure.md#what-karpenter-fixes.
	Kubelet Kubelet `yaml:"kubelet" tf:"kubelet"`
	// GPU configures nodes that have a GPU.
	GPU GPU `yaml:"gpu" tf:"gpu"`
	// Security configures encryption.
	Security Security `yaml:"security" tf:"security"`
	// FIPSMode can only be `Disabled`, because a self-hosted Karpenter has no FIPS images.
	FIPSMode string `yaml:"fipsMode" tf:"fipsMode"`
	// Tags are added to virtual machines, disks and network interfaces, with each `/` in a key replaced by `_`. The
	// top-level `tags` are not added to them.
	Tags tf.Map `yaml:"tags" tf:"tags" validate:"vmtags"`
	// Extra is merged into the spec without validation, for fields that genhcl does not know. See
	// docs/how-to/configure-node-pools.md#newer-fields.
	Extra tf.Object `yaml:"extra" tf:"-"`
	// Expressions gives Terraform expressions to the fields that take none themselves, by the path of the key, such as
	// "osDiskSizeGB" or "kubelet.podPidsLimit". An expression overrides its field. It is not a config key.
	Expressions map[string]tf.String `tf:"-" validate:"-"`
}

// Kubelet is the kubelet settings that an AKSNodeClass can change.
type Kubelet struct {
	// CPUManagerPolicy is the kubelet's CPU manager policy. With `static`, Guaranteed pods that request whole CPUs get
	// exclusive cores.
	CPUManagerPolicy string `yaml:"cpuManagerPolicy" tf:"cpuManagerPolicy" validate:"omitempty,oneof=none static"`
	// CPUCFSQuota enforces containers' CPU limits. The default is `true`.
	CPUCFSQuota *bool `yaml:"cpuCFSQuota" tf:"cpuCFSQuota"`
	// CPUCFSQuotaPeriod can only be `100ms`, which the API server fills in.
	CPUCFSQuotaPeriod string `yaml:"cpuCFSQuotaPeriod" tf:"cpuCFSQuotaPeriod"`
	// ImageGCHighThresholdPercent is the disk usage, in percent, at which the kubelet starts to remove unused images.
	ImageGCHighThresholdPercent *int `yaml:"imageGCHighThresholdPercent" tf:"imageGCHighThresholdPercent" validate:"omitnil,min=0,max=100"`
	// ImageGCLowThresholdPercent is the disk usage, in percent, at which the kubelet stops removing unused images.
	ImageGCLowThresholdPercent *int `yaml:"imageGCLowThresholdPercent" tf:"imageGCLowThresholdPercent" validate:"omitnil,min=0,max=100"`
	// TopologyManagerPolicy aligns a pod's resources with NUMA nodes.
	TopologyManagerPolicy string `yaml:"topologyManagerPolicy" tf:"topologyManagerPolicy" validate:"omitempty,oneof=none restricted best-effort single-numa-node"`
	// AllowedUnsafeSysctls are the unsafe sysctls that pods may set, as names or as patterns that end in `*`.
	AllowedUnsafeSysctls []string `yaml:"allowedUnsafeSysctls" tf:"allowedUnsafeSysctls" validate:"sysctls"`
	// ContainerLogMaxSize is the size at which a container's log file is rotated. The default is `50Mi`.
	ContainerLogMaxSize string `yaml:"containerLogMaxSize" tf:"containerLogMaxSize" validate:"omitempty,logsize"`
	// ContainerLogMaxFiles is the maximum number of log files for a container. The default is 5.
	ContainerLogMaxFiles int `yaml:"containerLogMaxFiles" tf:"containerLogMaxFiles" validate:"omitempty,min=2,max=2147483647"`
	// PodPidsLimit is the maximum number of processes in a pod, or -1 for no limit.
	PodPidsLimit *int `yaml:"podPidsLimit" tf:"podPidsLimit" validate:"omitnil,min=-1,max=2147483647"`
}

// GPU configures nodes that have a GPU. To get such nodes, select them in a pool's requirements.
type GPU struct {
	// Mode says whether Karpenter installs the GPU driver. Use `None` to install it yourself, for example with NVIDIA's
	// GPU Operator. The default is `Driver`.
	Mode string `yaml:"mode" tf:"mode" validate:"omitempty,oneof=Driver None"`
}

// Security configures a node's encryption.
type Security struct {
	// EncryptionAtHost also encrypts temporary disks and disk caches. The feature must be enabled in the subscription.
	EncryptionAtHost *bool `yaml:"encryptionAtHost" tf:"encryptionAtHost"`
}

const classGroup, classKind = "karpenter.azure.com", "AKSNodeClass"

// buildClass validates a node class and converts it to an AKSNodeClass.
func (s scope) buildClass(name string, spec NodeClass) (nodes.Class, error) {
	class, problems := nodes.LinuxClass(spec, nil, nodes.Draft{
		APIVersion: classGroup + "/v1beta1", Kind: classKind, Name: name, Metadata: spec.Metadata, Extra: spec.Extra,
	})
	kubelet := spec.Kubelet
	problems.Nest("kubelet",
		check.ImageCollection(kubelet.ImageGCHighThresholdPercent, kubelet.ImageGCLowThresholdPercent))
	if period := kubelet.CPUCFSQuotaPeriod; period != "" && period != "100ms" {
		problems.Addf("kubelet.cpuCFSQuotaPeriod",
			"is fixed by Karpenter for Azure at 100ms, since its boot script ignores any other value; remove it")
	}
	if spec.FIPSMode != "" && spec.FIPSMode != "Disabled" {
		problems.Addf("fipsMode",
			"can only be Disabled: FIPS images are for AKS's managed Karpenter, so no node would launch")
	}
	problems.Nest("vnetSubnetID", s.checkSubnet(spec.VNetSubnetID))
	class.Warnings.Nest("vnetSubnetID", check.DataSourceWarning(spec.VNetSubnetID))
	return class, fields.Excuse(spec, problems).Err()
}

// checkSubnet returns an error if Karpenter would reject a class's subnet. Such a class never becomes ready.
func (s scope) checkSubnet(subnet tf.String) error {
	classNetwork, classKnown := parseID(subnet)
	clusterNetwork, clusterKnown := parseID(s.Nodes.SubnetID)
	switch {
	case !classKnown || !clusterKnown || subnet.String() == s.Nodes.SubnetID.String():
		return nil
	case s.Cluster.isManagedSubnet(s.Nodes.SubnetID):
		return errors.New("needs a cluster in a virtual network of your own, " +
			"but nodes.subnetId is in a network that AKS manages; remove vnetSubnetID")
	case classNetwork != clusterNetwork:
		return fmt.Errorf("must be in the virtual network of nodes.subnetId, with the same upper and lower case: %s",
			networkOf(s.Nodes.SubnetID))
	}
	return nil
}
