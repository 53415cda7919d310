package nodeclass

import (
	"math"
	"slices"

	"github.com/genhcl/genhcl/infra/nodeclass"
	"github.com/genhcl/genhcl/internal/aws/catalog"
	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/internal/karpenter/launch"
)

// capacity returns how much of a resource Karpenter counts against a pool's limits for one instance of the class. It
// returns 0 if the instance has none, or if the amount is not known.
func (s classSpec) capacity(t launch.Type, resource string) float64 {
	switch resource {
	case "cpu":
		return t.Number(instance + "cpu")
	case "memory":
		// Karpenter takes off what Graviton reserves, and then the default of vmMemoryOverheadPercent.
		mebibytes := t.Number(instance + "memory")
		if t.Get(launch.ArchLabel) == "arm64" {
			mebibytes = max(0, mebibytes-64)
		}
		return (mebibytes - math.Ceil(mebibytes*0.075)) * (1 << 20)
	case "nodes":
		return 1
	case "pods":
		return s.maxPods(t)
	case "ephemeral-storage":
		return s.storage(t)
	case efa:
		if s.hides(interfaces) {
			return 0
		}
		if len(s.NetworkInterfaces) > 0 {
			return float64(len(s.efaInterfaces()))
		}
	}
	return t.Number(resource)
}

const efa = "vpc.amazonaws.com/efa"

func (s classSpec) efaInterfaces() []nodeclass.NetworkInterface {
	return slices.DeleteFunc(slices.Clone(s.NetworkInterfaces),
		func(n nodeclass.NetworkInterface) bool { return n.InterfaceType != "efa-only" })
}

func (s classSpec) maxPods(t launch.Type) float64 {
	takesAddresses := func(n nodeclass.NetworkInterface) bool { return *n.NetworkCardIndex == 0 }
	hidden := s.hides("kubelet") || s.hides(interfaces) || s.hides("amiFamily")
	if hidden || slices.ContainsFunc(s.efaInterfaces(), takesAddresses) {
		return 0
	}
	pods := t.Number("pods")
	if s.Kubelet.MaxPods != nil {
		pods = float64(*s.Kubelet.MaxPods)
	} else if s.family().os == "windows" {
		pods = 110
	}
	if perCore := s.Kubelet.PodsPerCore; perCore != nil && *perCore > 0 && s.family().name != bottlerocket.name {
		return min(pods, float64(*perCore)*t.Number(instance+"cpu"))
	}
	return pods
}

// storage returns the size of the disk that the kubelet uses, in bytes.
func (s classSpec) storage(t launch.Type) float64 {
	if s.hides("blockDeviceMappings") || s.hides("instanceStorePolicy") || s.hides("amiFamily") {
		return 0
	}
	if store := t.Number(catalog.StoreGB); store > 0 && s.InstanceStorePolicy != "" {
		return store * 1e9
	}
	f, disks := s.family(), s.BlockDeviceMappings
	podDisk := al2023Disks[0] // Karpenter's default disk, for a family that has no disks of its own
	if len(f.disks) > 0 {
		podDisk = f.disks[len(f.disks)-1]
	}
	at := s.rootVolume()
	if at < 0 && f.name == custom {
		at = len(disks) - 1
	} else if at < 0 {
		at = s.mapping(podDisk.device)
	}
	if at >= 0 && disks[at].EBS.VolumeSize != "" {
		return check.Quantity(disks[at].EBS.VolumeSize)
	}
	return float64(podDisk.size) * (1 << 30)
}
