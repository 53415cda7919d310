package nodepool

import (
	"github.com/genhcl/genhcl/tf"
)

// Kubelet has the kubelet settings that Karpenter takes into account when it chooses a node's size. Before the v1 API
// they belong to the pool. In v1 they belong to the node class, in the clouds that support them.
type Kubelet struct {
	// ClusterDNS lists the IP addresses of the cluster's DNS servers.
	ClusterDNS tf.List `yaml:"clusterDNS" tf:"clusterDNS" validate:"addresses"`
	// MaxPods is the maximum number of pods on a node.
	MaxPods *int `yaml:"maxPods" tf:"maxPods" validate:"omitnil,min=0,max=2147483647"`
	// PodsPerCore is the maximum number of pods for each CPU core.
	PodsPerCore *int `yaml:"podsPerCore" tf:"podsPerCore" validate:"omitnil,min=0,max=2147483647"`
	// SystemReserved reserves `cpu`, `memory`, `ephemeral-storage` or `pid` for the operating system.
	SystemReserved tf.Map `yaml:"systemReserved" tf:"systemReserved" validate:"reserved"`
	// KubeReserved reserves `cpu`, `memory`, `ephemeral-storage` or `pid` for Kubernetes' own components.
	KubeReserved tf.Map `yaml:"kubeReserved" tf:"kubeReserved" validate:"reserved"`
	// EvictionHard maps signals such as `memory.available` to the quantity or percentage at which the kubelet evicts
	// pods immediately.
	EvictionHard tf.Map `yaml:"evictionHard" tf:"evictionHard" validate:"thresholds"`
	// EvictionSoft maps signals such as `memory.available` to the quantity or percentage at which the kubelet evicts
	// pods after a grace period.
	EvictionSoft tf.Map `yaml:"evictionSoft" tf:"evictionSoft" validate:"thresholds"`
	// EvictionSoftGracePeriod maps each signal in `evictionSoft` to its grace period.
	EvictionSoftGracePeriod tf.Map `yaml:"evictionSoftGracePeriod" tf:"evictionSoftGracePeriod" validate:"graceperiods"`
	// EvictionMaxPodGracePeriod is the maximum number of seconds that a pod gets to stop in a soft eviction.
	EvictionMaxPodGracePeriod *int `yaml:"evictionMaxPodGracePeriod" tf:"evictionMaxPodGracePeriod" validate:"omitnil,min=-2147483648,max=2147483647"`
	// ImageGCHighThresholdPercent is the disk usage, in percent, at which the kubelet starts to remove unused images.
	ImageGCHighThresholdPercent *int `yaml:"imageGCHighThresholdPercent" tf:"imageGCHighThresholdPercent" validate:"omitnil,min=0,max=100"`
	// ImageGCLowThresholdPercent is the disk usage, in percent, at which the kubelet stops removing images.
	ImageGCLowThresholdPercent *int `yaml:"imageGCLowThresholdPercent" tf:"imageGCLowThresholdPercent" validate:"omitnil,min=0,max=100"`
	// CPUCFSQuota enforces containers' CPU limits.
	CPUCFSQuota *bool `yaml:"cpuCFSQuota" tf:"cpuCFSQuota"`
}
