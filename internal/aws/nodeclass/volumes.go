package nodeclass

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/genhcl/genhcl/infra/nodeclass"
	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/internal/terraform/fields"
	"github.com/genhcl/genhcl/internal/warning"
)

// volumeLimits is what EC2 takes for a type of volume. Sizes are in GiB. maxIOPS is 0 if the type takes no iops.
type volumeLimits struct {
	minSize, maxSize             int
	minIOPS, maxIOPS, iopsPerGiB int
	cannotBoot                   bool
}

// volumeTypes has the highest limits that EC2 documents. Some instance types and Outposts have lower ones.
var volumeTypes = map[string]volumeLimits{
	"gp2":      {minSize: 1, maxSize: 16384},
	gp3:        {minSize: 1, maxSize: 65536, minIOPS: gp3IOPS, maxIOPS: 80000, iopsPerGiB: 500},
	"io1":      {minSize: 4, maxSize: 16384, minIOPS: 100, maxIOPS: 64000, iopsPerGiB: 50},
	"io2":      {minSize: 4, maxSize: 65536, minIOPS: 100, maxIOPS: 256000, iopsPerGiB: 1000},
	"st1":      {minSize: 125, maxSize: 16384, cannotBoot: true},
	"sc1":      {minSize: 125, maxSize: 16384, cannotBoot: true},
	"standard": {minSize: 1, maxSize: 1024},
}

const (
	gp3 = "gp3"
	// gp3IOPS is what a gp3 volume of any size gets by default.
	gp3IOPS = 3000
	// The throughput of gp3, in MiB per second, and the IOPS that each MiB per second needs.
	minThroughput, maxThroughput, iopsPerThroughput = 125, 2000, 4

	refused       = "so EC2 refuses the launch"
	belowBaseline = "is %d, which EC2 raises to the %d that every gp3 volume gets at no extra cost; remove it"
)

// gibibytes returns a volumeSize as Karpenter sends it to EC2: in GiB, rounded up. It returns 0 for an invalid size.
func gibibytes(size string) int {
	digits := strings.TrimRight(size, "GTi")
	number, _ := strconv.ParseUint(digits, 10, 16)
	unit := map[string]float64{"G": 1e9, "T": 1e12, "Gi": 1 << 30, "Ti": 1 << 40}[size[len(digits):]]
	return int(math.Ceil(float64(number) * unit / (1 << 30)))
}

// checkVolume validates the volume of the mapping at an index.
func (r *review) checkVolume(index int, disk nodeclass.BlockDevice) {
	volume, at := disk.EBS, diskField(index, "ebs")
	if volume.SnapshotID.IsZero() && volume.VolumeSize == "" {
		r.failf(at, "needs volumeSize or snapshotID")
	}
	if volume.SnapshotID.IsZero() && volume.VolumeInitializationRate != 0 {
		r.failf(at+".volumeInitializationRate", "needs snapshotID")
	}
	if !volume.KMSKeyID.IsZero() && !check.IsOn(volume.Encrypted) && !r.isExpression(at+".encrypted") {
		r.failOrWarnf(check.IsOff(volume.Encrypted), warning.VolumeIncomplete, at+".kmsKeyID",
			"needs encrypted: true, because EC2 refuses a key for a volume that is not set to be encrypted")
	}

	boots := len(r.family.disks) > 0 && disk.DeviceName == r.family.disks[0].device
	if volume.VolumeType == "" && r.isExpression(diskField(index, "deviceName")) {
		return // the type depends on whether the node boots from the disk
	}
	if volume.VolumeType == "" && boots && r.family.disks[0].gp3 {
		if !r.published {
			return
		}
		volume.VolumeType = gp3
	}
	if volume.VolumeType == "" && (volume.IOPS > 0 || volume.Throughput > 0) {
		r.warnf(warning.VolumeIncomplete, at, "has no volumeType, so it is gp2 unless the image says otherwise, and "+
			"EC2 refuses iops and throughput for gp2; add volumeType: gp3")
	}
	limits, known := volumeTypes[volume.VolumeType]
	if !known {
		return
	}
	// EC2 keeps these two names for the disk that an image boots from.
	mayBoot := slices.Contains([]string{"/dev/xvda", "/dev/sda1"}, disk.DeviceName)
	if limits.cannotBoot && (boots || (mayBoot && len(r.family.disks) == 0)) {
		r.failf(at+".volumeType", "is %s, from which no instance can boot, %s; use gp3", volume.VolumeType, refused)
	}
	if size := gibibytes(volume.VolumeSize); size > 0 && (size < limits.minSize || size > limits.maxSize) {
		r.failf(at+".volumeSize", "is %d GiB, %s; a volume of type %s takes %dGi to %dGi",
			size, refused, volume.VolumeType, limits.minSize, limits.maxSize)
	}
	r.checkSpeed(at, volume, limits, mayBoot && !r.published)
}

// checkSpeed validates iops and throughput. mayInherit says that the image's own mapping may supply the iops.
func (r *review) checkSpeed(at string, volume nodeclass.Volume, limits volumeLimits, mayInherit bool) {
	kind, iops, size := volume.VolumeType, volume.IOPS, gibibytes(volume.VolumeSize)
	switch {
	case r.isExpression(at + ".iops"):
	case iops <= 0:
		if limits.maxIOPS > 0 && kind != gp3 {
			r.failOrWarnf(!mayInherit, warning.VolumeIncomplete, at, "is of type %s but has no iops, %s; add iops",
				kind, refused)
		}
	case limits.maxIOPS == 0:
		r.failf(at+".iops", "does not apply to %s, %s; remove it, or use gp3, io1 or io2", kind, refused)
	case kind == gp3 && iops < gp3IOPS:
		r.warnf(warning.VolumeBelowBaseline, at+".iops", belowBaseline, iops, gp3IOPS)
	case iops < limits.minIOPS || iops > limits.maxIOPS:
		r.failf(at+".iops", "is %d, %s; %s takes %d to %d", iops, refused, kind, limits.minIOPS, limits.maxIOPS)
	case size > 0 && iops > size*limits.iopsPerGiB && iops > limits.minIOPS:
		r.failf(at+".iops", "is more than the %d for each GiB that %s takes, %s; lower it, or set volumeSize to %dGi",
			limits.iopsPerGiB, kind, refused, (iops+limits.iopsPerGiB-1)/limits.iopsPerGiB)
	}

	switch throughput, field := volume.Throughput, at+".throughput"; {
	case throughput <= 0:
	case kind != gp3:
		r.failf(field, "does not apply to %s, %s; remove it, or use gp3", kind, refused)
	case throughput < minThroughput:
		r.warnf(warning.VolumeBelowBaseline, field, belowBaseline, throughput, minThroughput)
	case throughput > maxThroughput:
		r.failf(field, "is %d, %s; gp3 takes %d to %d", throughput, refused, minThroughput, maxThroughput)
	case throughput*iopsPerThroughput > max(iops, gp3IOPS) && !r.isExpression(at+".iops"):
		r.failOrWarnf(iops > 0 || !mayInherit, warning.VolumeIncomplete, field,
			"is more than a quarter of the volume's %d iops, %s; lower it, or set iops to %d",
			max(iops, gp3IOPS), refused, throughput*iopsPerThroughput)
	}
}

func (r *review) isExpression(field string) bool { return fields.Has(r.spec.Expressions, field) }
