package nodepool

import (
	"github.com/genhcl/genhcl/tf"
)

// Kubelet holds the kubelet settings that Karpenter counts with when it sizes a node. They were
// the pool's before v1, and are now in the node classes of some clouds.
type Kubelet struct {
	// ClusterDNS lists the addresses of the cluster's DNS.
	ClusterDNS tf.List `yaml:"clusterDNS" tf:"clusterDNS" validate:"addresses"`
	// MaxPods is the most pods on a node.
	MaxPods *int `yaml:"maxPods" tf:"maxPods" validate:"omitnil,min=0,max=2147483647"`
	// PodsPerCore is the most for each core.
	PodsPerCore *int `yaml:"podsPerCore" tf:"podsPerCore" validate:"omitnil,min=0,max=2147483647"`
	// SystemReserved sets aside `cpu`, `memory`, `ephemeral-storage` or `pid` for the system.
	SystemReserved tf.Map `yaml:"systemReserved" tf:"systemReserved" validate:"reserved"`
	// KubeReserved does the same for Kubernetes.
	KubeReserved tf.Map `yaml:"kubeReserved" tf:"kubeReserved" validate:"reserved"`
	// EvictionHard maps signals such as `memory.available` to the quantity or share at which pods go at once.
	EvictionHard tf.Map `yaml:"evictionHard" tf:"evictionHard" validate:"thresholds"`
	// EvictionSoft is the same, for pods to go after a grace period.
	EvictionSoft tf.Map `yaml:"evictionSoft" tf:"evictionSoft" validate:"thresholds"`
	// EvictionSoftGracePeriod gives a duration for each signal of `evictionSoft`.
	EvictionSoftGracePeriod tf.Map `yaml:"evictionSoftGracePeriod" tf:"evictionSoftGracePeriod" validate:"graceperiods"`
	// EvictionMaxPodGracePeriod is the most seconds that a pod then gets to stop.
	EvictionMaxPodGracePeriod *int `yaml:"evictionMaxPodGracePeriod" tf:"evictionMaxPodGracePeriod" validate:"omitnil,min=-2147483648,max=2147483647"`
	// ImageGCHighThresholdPercent is the disk use at which images are removed.
	ImageGCHighThresholdPercent *int `yaml:"imageGCHighThresholdPercent" tf:"imageGCHighThresholdPercent" validate:"omitnil,min=0,max=100"`
	// ImageGCLowThresholdPercent is the use at which that stops.
	ImageGCLowThresholdPercent *int `yaml:"imageGCLowThresholdPercent" tf:"imageGCLowThresholdPercent" validate:"omitnil,min=0,max=100"`
	// CPUCFSQuota enforces containers' CPU limits.
	CPUCFSQuota *bool `yaml:"cpuCFSQuota" tf:"cpuCFSQuota"`
}
