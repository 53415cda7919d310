package nodeclass

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/genhcl/genhcl/infra/eks"
	"github.com/genhcl/genhcl/infra/nodeclass"
	"github.com/genhcl/genhcl/infra/nodepool"
	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/internal/terraform/fields"
	"github.com/genhcl/genhcl/internal/terraform/values"
	"github.com/genhcl/genhcl/internal/warning"
)

// imageDisk is a disk of the images that AWS publishes for a family. Sizes are in GiB.
type imageDisk struct {
	device string
	// size is the size that Karpenter gives the disk by default.
	size int
	// smallest and largest are the sizes of the disk's snapshot across the family's images. EC2 refuses a volume that
	// is smaller than its snapshot.
	smallest, largest int
	// gp3 says that a mapping without a volumeType gets gp3 from the image.
	gp3 bool
}

// The disks of each family. A node boots from the first, and keeps images and the data of pods on the last.
var (
	al2Disks          = []imageDisk{{device: "/dev/xvda", size: 20, smallest: 4, largest: 4}}
	al2023Disks       = []imageDisk{{device: "/dev/xvda", size: 20, smallest: 20, largest: 20, gp3: true}}
	ubuntuDisks       = []imageDisk{{device: "/dev/sda1", size: 20}}
	windowsDisks      = []imageDisk{{device: "/dev/sda1", size: 50, smallest: 30, largest: 50}}
	bottlerocketDisks = []imageDisk{
		{device: "/dev/xvda", size: 4, smallest: 2, largest: 4},
		{device: "/dev/xvdb", size: 20, smallest: 1, largest: 1},
	}
)

var deviceName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(/dev/)?(sd|xvd|hd)[a-z]+\d*$`) })

const mappings = "blockDeviceMappings"

func diskField(index int, field string) string {
	return strings.TrimSuffix(mappings+"."+check.Index(index)+"."+field, ".")
}

// mapping returns the index of the first mapping of a device, or -1.
func (s classSpec) mapping(device string) int {
	return slices.IndexFunc(s.BlockDeviceMappings, func(d nodeclass.BlockDevice) bool { return d.DeviceName == device })
}

// rootVolume returns the index of the first mapping with rootVolume, or -1.
func (s classSpec) rootVolume() int {
	return slices.IndexFunc(s.BlockDeviceMappings, func(d nodeclass.BlockDevice) bool { return d.RootVolume })
}

func (r *review) checkDisks() {
	for i, disk := range r.spec.BlockDeviceMappings {
		switch name := diskField(i, "deviceName"); {
		case disk.DeviceName == "":
			r.failf(diskField(i, ""), "needs a deviceName, such as /dev/xvda: without it, Karpenter panics or EC2 "+
				"refuses the launch")
		case !deviceName().MatchString(disk.DeviceName):
			r.failf(name, "is not a device name that EC2 takes, whatever the node calls the disk; "+
				"write a name such as /dev/xvda or /dev/sdf")
		case r.spec.mapping(disk.DeviceName) < i:
			r.failf(name, "is also the name of an earlier disk, so EC2 refuses the launch; give each disk its own name")
		}
		if disk.RootVolume && r.spec.rootVolume() < i {
			r.failf(diskField(i, "rootVolume"),
				"is also true for an earlier disk, and a node has only one root volume; remove it from one disk")
		}
		r.checkVolume(i, disk)
	}
	if fields.Has(r.spec.Expressions, mappings+".*.deviceName", mappings+".*.rootVolume") {
		return // only Terraform knows which disk is which
	}
	if len(r.spec.BlockDeviceMappings) > 0 && len(r.family.disks) > 0 {
		r.checkFamilyDisks()
		r.checkPodDisk()
	}
	if r.family.name == custom && r.spec.rootVolume() < 0 && !fields.Has(r.spec.Expressions, mappings) {
		r.checkLastDisk()
	}
}

// checkFamilyDisks reports each disk of the family that the class leaves out, or makes too small.
func (r *review) checkFamilyDisks() {
	f := r.family
	if !r.published && values.Text(values.Get(r.spec.Original.Spec, "amiFamily")) == ubuntu {
		f = ubuntuFamily // from 1.0 the class is converted to AL2, but its image keeps Ubuntu's disk
	}
	for _, disk := range f.disks {
		at := r.spec.mapping(disk.device)
		if at >= 0 {
			r.checkSnapshotFits(at, disk)
			continue
		}
		// An image of the user's may boot from another device. Then rootVolume tells Karpenter which one to count.
		if r.published || r.spec.rootVolume() < 0 || r.family.name == bottlerocket.name {
			r.warnf(warning.DiskNotMapped, mappings, "leaves out %s, a disk of %s. Any mapping replaces all of "+
				"Karpenter's defaults, so that disk gets the image's own size and type, and no encryption unless the "+
				"account turns it on; "+
				"add {deviceName: %[1]s, ebs: {volumeSize: %[3]dGi, volumeType: gp3, encrypted: true}}",
				disk.device, f.name, disk.size)
		}
	}
}

func (r *review) checkSnapshotFits(index int, disk imageDisk) {
	volume, field := r.spec.BlockDeviceMappings[index].EBS, diskField(index, "ebs.volumeSize")
	size, isOSDisk := gibibytes(volume.VolumeSize), disk == bottlerocketDisks[0]
	switch {
	case size == 0 || !volume.SnapshotID.IsZero():
	case size < disk.smallest:
		r.failOrWarnf(r.published, warning.DiskTooSmall, field, "is %d GiB, less than the snapshot of AWS's %s "+
			"images, so EC2 refuses to launch them; set at least %dGi", size, r.family.name, disk.largest)
	case isOSDisk && size < 6 && r.kubernetes.AtLeast("1.37"):
		r.warnf(warning.DiskTooSmall, field, "is too small for Bottlerocket's NVIDIA AMIs on Kubernetes 1.37 or "+
			"later, so a node with such a GPU cannot launch; set at least 6Gi")
	case isOSDisk && size < disk.largest:
		if mayLaunchAccelerators(r.pools()) {
			r.warnf(warning.DiskTooSmall, field, "is too small for Bottlerocket's NVIDIA AMIs, "+
				"so a node with such a GPU cannot launch; set at least %dGi", disk.largest)
		}
	case size < disk.largest:
		r.warnf(warning.DiskTooSmall, field, "is less than the %d GiB that AWS's %s images for EKS come with, and EC2 "+
			"refuses a volume that is smaller than its snapshot; set at least %[1]dGi", disk.largest, r.family.name)
	}
}

// smallestDisks returns [nodes.Object.SmallestDisks].
func (s classSpec) smallestDisks(scope *eks.Scope) map[string]int {
	if !fields.Has(s.Expressions, mappings) {
		return nil
	}
	r, sizes := s.withAMI(scope.Release).newReview(scope), map[string]int{}
	r.pools = func() []nodepool.Spec { return nil }
	if r.checkImages() {
		for _, disk := range r.family.disks {
			sizes[disk.device] = disk.smallest
		}
	}
	return sizes
}
