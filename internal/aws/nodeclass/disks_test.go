package nodeclass_test

import (
	"fmt"
	"strings"
	"testing"
)

// withDisks adds mappings to a class. Each is a device, a size, and optionally the word root, such as "xvda 20Gi root".
func withDisks(class string, disks ...string) string {
	for i, disk := range disks {
		words := strings.Fields(disk)
		disks[i] = fmt.Sprintf("{deviceName: /dev/%s, ebs: {volumeSize: %s}, rootVolume: %t}",
			words[0], words[1], len(words) > 2)
	}
	return class + ", blockDeviceMappings: [" + strings.Join(disks, ", ") + "]"
}

func TestDisksOfEachFamily(t *testing.T) {
	const notMapped, notForPods, small = "disk-not-mapped", "disk-not-for-pods", "disk-too-small"
	const ownAL2 = "amiFamily: AL2, " + ownImage
	assertVerdicts(t, []verdict{
		{"", al2023 + ", blockDeviceMappings: [{ebs: {volumeSize: 20Gi}}]", refused, "needs a deviceName"},
		{"", al2023 + ", blockDeviceMappings: [{deviceName: /dev/xvda}]", refused, "ebs: needs volumeSize"},
		{"", withDisks(al2023, "nvme0n1 20Gi"), refused, "not a device name"},
		{"", withDisks(al2023, "xvda 20Gi", "xvda 30Gi"), refused, "[1].deviceName"},

		{"", withDisks(al2023, "sda1 100Gi"), notMapped, "/dev/xvda"},
		{"", withDisks(windows, "xvda 100Gi"), notMapped, "/dev/sda1"},
		{"", withDisks(bottlerocket, "xvdb 80Gi"), notMapped, "/dev/xvda"},
		{"", withDisks(bottlerocket, "xvda 4Gi"), notMapped, "/dev/xvdb"},
		{"", withDisks(ownAL2, "sda1 100Gi root"), accepted, ""},
		{"", withDisks(custom, "sda1 100Gi"), accepted, ""},

		{"", withDisks(bottlerocket, "xvda 100Gi", "xvdb 20Gi"), notForPods, "/dev/xvdb"},
		{"", withDisks(bottlerocket, "xvda 4Gi root", "xvdb 80Gi"), notForPods, "rootVolume"},
		{"", withDisks(bottlerocket, "xvda 10Gi", "xvdb 80Gi root"), accepted, ""},
		{"", withDisks(al2023, "xvda 20Gi", "xvdb 80Gi root"), notForPods, "rootVolume"},
		{"", withDisks(al2023+`, userData: "#!/bin/sh\nmount -a"`, "xvda 20Gi", "xvdb 80Gi root"), accepted, ""},
		{"", withDisks(bottlerocket, "xvda 100Gi", "xvdb 200Gi"), notForPods, "[0].ebs.volumeSize"},
		{"", withDisks(bottlerocket, "xvda 4Gi", "xvdb 20Gi", "xvdc 80Gi"), notForPods, "nothing mounts"},
		{"", withDisks(al2023, "xvda 20Gi", "xvdb 200Gi"), notForPods, "nothing mounts"},
		{"", withDisks(al2, "xvda 20Gi", "xvdb 200Gi"), notForPods, "nothing mounts"},
		{"", withDisks(al2023, "xvda 20Gi root", "xvdb 200Gi"), accepted, ""},
		{"", withDisks(al2023, "xvda 80Gi", "xvdb 20Gi"), accepted, ""},
		{"", withDisks(ownAL2, "xvda 20Gi", "xvdb 200Gi"), accepted, ""},
		{"", withDisks(with(al2023, script+"mount -a"), "xvda 20Gi", "xvdb 200Gi"), accepted, ""},
		{"", withDisks(custom, "sda1 50Gi", "sdf 500Gi"), notForPods, "/dev/sda1"},
		{"", withDisks(custom, "sda1 50Gi root", "sdf 500Gi"), accepted, ""},

		{"", withDisks(al2023, "xvda 20G"), refused, "is 19 GiB"},
		{"", withDisks(al2023, "xvda 21G"), accepted, ""},
		{"", withDisks("amiFamily: AL2023, "+ownImage, "xvda 10Gi"), small, "20Gi"},
		{"", withDisks(al2, "xvda 3Gi"), refused, "4Gi"},
		{"", withDisks(al2, "xvda 10Gi"), accepted, ""},
		{"", withDisks(windows, "sda1 20Gi"), refused, "50Gi"},
		{"", withDisks(windows, "sda1 40Gi"), small, "50Gi"},
		{"", withDisks(bottlerocket, "xvda 1Gi", "xvdb 20Gi"), refused, "snapshot"},
		{"", withDisks(bottlerocket, "xvda 2Gi", "xvdb 20Gi"), small, "NVIDIA"},
	})
}

func TestVolumesThatEC2Takes(t *testing.T) {
	const incomplete = "volume-incomplete"
	boot := func(class, ebs string) string {
		return class + ", blockDeviceMappings: [{deviceName: /dev/xvda, ebs: {volumeSize: 200Gi, " + ebs + "}}]"
	}
	data := func(size, kind, more string) string {
		return fmt.Sprintf(
			"%s, blockDeviceMappings: [{deviceName: /dev/sdf, ebs: {volumeSize: %s, volumeType: %s, %s}}]",
			custom, size, kind, more)
	}
	assertVerdicts(t, []verdict{
		{"", data("1Gi", "gp3", "iops: 3000, throughput: 750"), accepted, ""},
		{"", data("160Gi", "gp3", "iops: 80000, throughput: 2000"), accepted, ""},
		{"", data("58Ti", "gp3", ""), accepted, ""},
		{"", data("159Gi", "gp3", "iops: 80000"), refused, "volumeSize to 160Gi"},
		{"", data("1Ti", "gp3", "iops: 80001"), refused, "3000 to 80000"},
		{"", data("1Ti", "gp3", "iops: 2999"), "volume-below-baseline", "raises to the 3000"},
		{"", data("1Gi", "gp3", "iops: 1000, throughput: 500"), "volume-below-baseline", "iops"},
		{"", data("1Ti", "gp3", "throughput: 751"), refused, "set iops to 3004"},
		{"", data("1Ti", "gp3", "throughput: 124"), "volume-below-baseline", "raises to the 125"},
		{"", data("1Ti", "gp3", "iops: 9000, throughput: 2001"), refused, "125 to 2000"},
		{"", data("256Gi", "io2", "iops: 256000"), accepted, ""},
		{"", data("20Gi", "io1", "iops: 1000"), accepted, ""},
		{"", data("20Gi", "io1", "iops: 1001"), refused, "50 for each GiB"},
		{"", data("20Gi", "io2", ""), refused, "add iops"},
		{"", data("3Gi", "io2", "iops: 100"), refused, "4Gi to"},
		{"", data("20Gi", "io2", "iops: 100, throughput: 250"), refused, "throughput: does not apply"},
		{"", data("20Gi", "gp2", "iops: 100"), refused, "iops: does not apply"},
		{"", data("17Ti", "gp2", ""), refused, "16384Gi"},
		{"", data("2Ti", "standard", ""), refused, "1024Gi"},
		{"", data("100Gi", "st1", ""), refused, "125Gi to"},
		{"", data("125Gi", "sc1", ""), accepted, ""},

		{"", boot(al2023, "volumeType: st1"), refused, "boot"},
		{"", boot(al2023, "throughput: 500"), accepted, ""},
		{"", boot(al2, "throughput: 500"), incomplete, "add volumeType"},
		{"", boot(custom, "volumeType: io2"), incomplete, "add iops"},
		{"", boot(al2023, "kmsKeyID: alias/aws/ebs, encrypted: false"), refused, "encrypted: true"},
		{"", boot(al2023, "kmsKeyID: alias/aws/ebs"), incomplete, "encrypted: true"},
		{"", boot(al2023, "kmsKeyID: alias/aws/ebs, encrypted: true"), accepted, ""},
	})
}
