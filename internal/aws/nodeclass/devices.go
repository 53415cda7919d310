package nodeclass

import (
	"errors"
	"fmt"
	"reflect"

	"github.com/genhcl/genhcl/infra/nodeclass"
	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/internal/warning"
	"github.com/genhcl/genhcl/release"
)

func checkDisks(disks []nodeclass.BlockDevice) error {
	roots := 0
	return check.Each(disks, func(disk nodeclass.BlockDevice) error {
		var problems check.Problems
		if disk.RootVolume {
			roots++
			if roots > 1 {
				problems.Addf("rootVolume",
					"is also true for an earlier disk, and a node has only one root volume; remove it from one disk")
			}
		}
		if volume := disk.EBS; volume.SnapshotID.IsZero() {
			if volume.VolumeSize == "" && !reflect.ValueOf(volume).IsZero() {
				problems.Addf("ebs", "needs volumeSize or snapshotID")
			}
			if volume.VolumeInitializationRate != 0 {
				problems.Addf("ebs.volumeInitializationRate", "needs snapshotID")
			}
		}
		return problems.Err()
	})
}

// smallRootWarnings warns about a root volume that is too small for Bottlerocket's NVIDIA AMIs. The other Bottlerocket
// AMIs still fit.
func (s classSpec) smallRootWarnings(kubernetes release.Kubernetes) error {
	const device, size, from = "/dev/xvda", "6Gi", "1.37"
	if s.family().name != bottlerocket.name || !kubernetes.AtLeast(from) {
		return nil
	}
	return check.Each(s.BlockDeviceMappings, func(disk nodeclass.BlockDevice) error {
		if disk.DeviceName != device || !check.Exceeds(size, disk.EBS.VolumeSize) {
			return nil
		}
		return check.Under("ebs.volumeSize", warning.DiskTooSmall.Errorf("is too small for Bottlerocket's NVIDIA AMIs "+
			"on Kubernetes %s or later, so a node with such a GPU cannot launch; set at least %s", from, size))
	})
}

func checkInterfaces(interfaces []nodeclass.NetworkInterface) error {
	types, withEFA := map[[2]int]string{}, map[int]bool{}
	err := check.Each(interfaces, func(n nodeclass.NetworkInterface) error {
		if n.NetworkCardIndex == nil || n.DeviceIndex == nil {
			return nil // the validate tags report a missing index
		}
		card, device, isEFA := *n.NetworkCardIndex, *n.DeviceIndex, n.InterfaceType == "efa-only"
		if _, taken := types[[2]int{card, device}]; taken {
			return fmt.Errorf("device %d of card %d is listed twice", device, card)
		}
		if isEFA && withEFA[card] {
			return fmt.Errorf("card %d already has an efa-only interface", card)
		}
		types[[2]int{card, device}], withEFA[card] = n.InterfaceType, withEFA[card] || isEFA
		return nil
	})
	if err == nil && len(interfaces) > 0 && types[[2]int{}] != "interface" {
		return errors.New("needs a primary interface: card 0, device 0, of the type interface")
	}
	return err
}
