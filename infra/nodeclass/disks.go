package nodeclass

import (
	"github.com/genhcl/genhcl/tf"
)

// BlockDevice is one disk.
type BlockDevice struct {
	// DeviceName is `/dev/xvda` for Amazon Linux's root, `/dev/xvdb` for Bottlerocket's data, and `/dev/sda1` for Windows.
	DeviceName string `yaml:"deviceName" tf:"deviceName"`
	// RootVolume marks the one disk that the kubelet uses. From 0.32.
	RootVolume bool `yaml:"rootVolume" tf:"rootVolume"`
	// EBS is the volume.
	EBS Volume `yaml:"ebs" tf:"ebs"`
}

// Volume is an EBS volume.
type Volume struct {
	// VolumeSize is in Gi, G, Ti or T. It is required without a snapshot.
	VolumeSize string `yaml:"volumeSize" tf:"volumeSize" validate:"omitempty,volumesize"`
	// VolumeType is the kind of volume.
	VolumeType string `yaml:"volumeType" tf:"volumeType" validate:"omitempty,oneof=standard io1 io2 gp2 sc1 st1 gp3"`
	// IOPS is the provisioned rate of operations.
	IOPS int `yaml:"iops" tf:"iops" validate:"omitempty,min=1"`
	// Throughput is in MiB a second.
	Throughput int `yaml:"throughput" tf:"throughput" validate:"omitempty,min=1"`
	// Encrypted encrypts the volume.
	Encrypted *bool `yaml:"encrypted" tf:"encrypted"`
	// KMSKeyID is a customer key. List its ARN in `nodes.ebsKmsKeyArns` too.
	KMSKeyID tf.String `yaml:"kmsKeyID" tf:"kmsKeyID" validate:"omitempty,selector"`
	// DeleteOnTermination deletes the volume with its instance.
	DeleteOnTermination *bool `yaml:"deleteOnTermination" tf:"deleteOnTermination"`
	// SnapshotID is what the volume starts from.
	SnapshotID tf.String `yaml:"snapshotID" tf:"snapshotID" validate:"omitempty,snapshotid"`
	// VolumeInitializationRate is how fast the snapshot is read, in MiB a second. From 1.5.
	VolumeInitializationRate int `yaml:"volumeInitializationRate" tf:"volumeInitializationRate" validate:"omitempty,min=100,max=300"`
}
