package nodegroup

import (
	"cmp"
	"slices"
	"strings"

	"github.com/genhcl/genhcl/internal/aws/account"
	"github.com/genhcl/genhcl/internal/aws/facts"
	"github.com/genhcl/genhcl/release"
)

// disk is a disk that a node has if nothing maps it. The size is in GiB.
type disk struct{ device, size string }

// defaultDisks returns the disks that Karpenter gives the family. The last has the data of pods, and is the one that a
// group's diskSize is for. EKS gives it the same size by default.
func (c *conversion) defaultDisks() []disk {
	kubernetes, _ := release.ParseKubernetes(c.cluster.Kubernetes)
	switch {
	case c.ami.family == custom:
		return nil
	case c.ami.isWindows():
		return []disk{{"/dev/sda1", "50"}}
	case c.ami.family != bottlerocket:
		return []disk{{"/dev/xvda", "20"}}
	case kubernetes.AtLeast("1.37"):
		return []disk{{"/dev/xvda", "6"}, {"/dev/xvdb", "20"}}
	}
	return []disk{{"/dev/xvda", "4"}, {"/dev/xvdb", "20"}}
}

// ownDisks returns the disks that the group's nodes have where the launch template maps none.
func (c *conversion) ownDisks() []disk {
	disks, size := c.defaultDisks(), c.Settings.Take("diskSize")
	if c.ami.id != "" && c.Image != nil {
		disks = nil
		for _, mapping := range c.Image.Items("blockDeviceMapping") {
			if size := mapping.Get("ebs.volumeSize"); size != "" {
				disks = append(disks, disk{mapping.Get("deviceName"), size})
			}
		}
	} else if len(disks) > 0 {
		disks[len(disks)-1].size = cmp.Or(size, disks[len(disks)-1].size)
	}
	return disks
}

// convertDisks maps every disk of the nodes or none, because any mapping replaces all of Karpenter's defaults.
func (c *conversion) convertDisks() {
	mappings, own := c.class.at("blockDeviceMappings"), c.ownDisks()
	if c.ImageErr != nil {
		mappings.note("Check that each disk of the image is mapped, and is no smaller than in the image, which could " +
			"not be read: " + c.ImageErr.Error())
	}
	// A mapping without a volume, for an instance store or with noDevice, is left over.
	given := slices.DeleteFunc(c.Template.Items("blockDeviceMappingSet"),
		func(mapping *account.Field) bool { return len(mapping.Items("ebs")) == 0 })
	if len(given) == 0 && slices.Equal(own, c.defaultDisks()) {
		return
	}
	for _, d := range own {
		at := slices.IndexFunc(given, func(m *account.Field) bool { return m.Get("deviceName") == d.device })
		if at < 0 {
			mappings.add(nest("", text("deviceName", d.device),
				nest("ebs", text("volumeSize", d.size+"Gi"), text("volumeType", "gp3"), typed("encrypted", "true"))))
		} else {
			mappings.add(c.convertMapping(given[at], d.size))
			given = slices.Delete(given, at, at+1)
		}
	}
	// Karpenter counts the family's usual disk as the storage for pods, and an image of the user's may lack that disk.
	if usual := c.defaultDisks(); len(usual) == 1 && len(own) > 0 && own[0].device != usual[0].device {
		mappings.entries[0].add(typed("rootVolume", "true"))
	}
	for _, mapping := range given {
		mappings.add(c.convertMapping(mapping, ""))
	}
}

// convertMapping converts a mapping of the template. size is the size of the disk if the mapping gives none.
func (c *conversion) convertMapping(mapping *account.Field, size string) *entry {
	ebs := mapping.At("ebs")
	if size = cmp.Or(ebs.Take("volumeSize"), size); size != "" {
		size += "Gi"
	}
	same := func(key string) *entry { return typed(key, ebs.Take(key)) }
	key := ebs.Take("kmsKeyId")
	switch cluster, _ := facts.ParseARN(c.cluster.ARN); {
	case key == "" || strings.Contains(key, "alias/"): // IAM takes no alias, so validation warns about such a key
	case strings.HasPrefix(key, "arn:"):
		c.keyARNs = append(c.keyARNs, key)
	default:
		key = "arn:" + cluster.Partition + ":kms:" + cluster.Region + ":" + cluster.Account + ":key/" + key
		c.keyARNs = append(c.keyARNs, key)
	}
	return nest("", text("deviceName", mapping.Take("deviceName")), nest("ebs",
		text("volumeSize", size), same("volumeType"), same("iops"), same("throughput"), same("encrypted"),
		text("kmsKeyID", key), same("deleteOnTermination"), text("snapshotID", ebs.Take("snapshotId")),
		same("volumeInitializationRate")))
}
