package nodeclass

import (
	"github.com/genhcl/genhcl/tf"
)

// BlockDevice is one disk of a node.
type BlockDevice struct {
	// DeviceName is the disk's device name: `/dev/xvda` for Amazon Linux's root disk, `/dev/xvdb` for Bottlerocket's
	// data disk, and `/dev/sda1` for Windows. It is required.
	DeviceName string `yaml:"deviceName" tf:"deviceName"`
	// RootVolume tells Karpenter that the kubelet keeps the data of pods on this disk. It mounts nothing. Needs
	// Karpenter 0.32 or later.
	RootVolume bool `yaml:"rootVolume" tf:"rootVolume"`
	// EBS configures the disk's EBS volume.
	EBS Volume `yaml:"ebs" tf:"ebs"`
}

// Volume is an EBS volume.
type Volume struct {
	// VolumeSize is the volume's size in Gi, G, Ti or T, such as `100Gi`. It is required unless `snapshotID` is set.
	VolumeSize string `yaml:"volumeSize" tf:"volumeSize" validate:"omitempty,volumesize"`
	// VolumeType is the EBS volume type.
	VolumeType string `yaml:"volumeType" tf:"volumeType" validate:"omitempty,oneof=standard io1 io2 gp2 sc1 st1 gp3"`
	// IOPS is the provisioned number of I/O operations per second. `io1` and `io2` need it, and `gp3` takes it.
	IOPS int `yaml:"iops" tf:"iops" validate:"omitempty,min=1"`
	// Throughput is the provisioned throughput of a `gp3` volume, in MiB per second.
	Throughput int `yaml:"throughput" tf:"throughput" validate:"omitempty,min=1"`
	// Encrypted encrypts the volume.
	Encrypted *bool `yaml:"encrypted" tf:"encrypted"`
	// KMSKeyID is the customer managed KMS key that encrypts the volume. List its ARN in `nodes.ebsKmsKeyArns` too.
	KMSKeyID tf.String `yaml:"kmsKeyID" tf:"kmsKeyID" validate:"omitempty,selector"`
	// DeleteOnTermination deletes the volume when its instance terminates.
	DeleteOnTermination *bool `yaml:"deleteOnTermination" tf:"deleteOnTermination"`
	// SnapshotID is the snapshot from which the volume is created.
	SnapshotID tf.String `yaml:"snapshotID" tf:"snapshotID" validate:"omitempty,snapshotid"`
	// VolumeInitializationRate is how fast the snapshot is copied to the volume, in MiB per second. Needs Karpenter 1.5
	// or later.
	VolumeInitializationRate int `yaml:"volumeInitializationRate" tf:"volumeInitializationRate" validate:"omitempty,min=100,max=300"`
}
