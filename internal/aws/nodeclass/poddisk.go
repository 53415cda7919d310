package nodeclass

import (
	"slices"

	"github.com/genhcl/genhcl/internal/warning"
	"github.com/genhcl/genhcl/release"
)

// mountsNoDisk reports whether the user data shows no sign of moving the data of pods to another disk.
func (r *review) mountsNoDisk() bool {
	return r.userDataLacks("mount", "mkfs", "pvcreate", "mdadm", "bootstrap-containers", "Initialize-Disk")
}

// checkLastDisk warns if the last mapping of the family Custom is not the disk for pods, because Karpenter counts it as
// that disk unless one has rootVolume.
func (r *review) checkLastDisk() {
	disks := r.spec.BlockDeviceMappings
	if len(disks) < 2 {
		return
	}
	pods := max(r.spec.mapping("/dev/xvda"), r.spec.mapping("/dev/sda1"))
	if formatOf(r.userData) == toml {
		pods = r.spec.mapping(bottlerocketDisks[1].device)
	}
	last := len(disks) - 1
	if pods >= 0 && disks[pods].EBS.VolumeSize != disks[last].EBS.VolumeSize && r.mountsNoDisk() {
		r.warnf(warning.DiskNotForPods, diskField(last, ""), "is the last disk, which Karpenter counts as the room "+
			"for pods in the family Custom; if the node keeps them on %s, list that disk last", disks[pods].DeviceName)
	}
}

// checkPodDisk warns if the class means a disk for pods, but the node keeps them on another.
func (r *review) checkPodDisk() {
	disks, pods := r.spec.BlockDeviceMappings, r.family.disks[len(r.family.disks)-1]
	osDisk := -1
	if r.family.name == bottlerocket.name {
		osDisk = r.spec.mapping(bottlerocketDisks[0].device)
	}
	if at := r.spec.rootVolume(); at >= 0 && disks[at].DeviceName != pods.device &&
		(at == osDisk || (r.published && r.mountsNoDisk())) {
		r.warnf(warning.DiskNotForPods, diskField(at, "rootVolume"), "makes Karpenter count this disk as the room for "+
			"pods, but %s keeps them on %s; move rootVolume to that disk", r.family.name, pods.device)
	}
	if osDisk >= 0 && gibibytes(disks[osDisk].EBS.VolumeSize) > pods.size {
		r.warnf(warning.DiskNotForPods, diskField(osDisk, "ebs.volumeSize"), "gives pods no more room: this disk "+
			"holds only Bottlerocket itself, which keeps images and the data of pods on %s; "+
			"make only that disk large", pods.device)
	}
	if at := r.spec.mapping(pods.device); at >= 0 && r.published && r.spec.rootVolume() < 0 {
		r.checkFurtherDisks(pods.device, gibibytes(disks[at].EBS.VolumeSize))
	}
}

// checkFurtherDisks warns about each disk that the image does not use, and that is larger than the disk for pods.
func (r *review) checkFurtherDisks(pods string, room int) {
	fix := "make that disk the large one, mount this one in userData, or set rootVolume on " + pods +
		" if this one has another use"
	if r.release.API() == release.Alpha { // which has no rootVolume
		fix = "make that disk the large one, or mount this one in userData"
	}
	for i, disk := range r.spec.BlockDeviceMappings {
		inImage := slices.ContainsFunc(r.family.disks, func(d imageDisk) bool { return d.device == disk.DeviceName })
		if !inImage && room > 0 && gibibytes(disk.EBS.VolumeSize) > room && r.mountsNoDisk() {
			r.warnf(warning.DiskNotForPods, diskField(i, "ebs.volumeSize"), "gives pods no more room: nothing mounts "+
				"this disk, and %s keeps images and the data of pods on %s; %s", r.family.name, pods, fix)
		}
	}
}
