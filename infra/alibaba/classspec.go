package alibaba

import (
	"github.com/genhcl/genhcl/infra/nodepool"
	"github.com/genhcl/genhcl/tf"
)

// NodeClass is the spec of a v1alpha1 ECSNodeClass. The zero value launches the newest Alibaba Cloud Linux 3 image for
// x64, in the vSwitches and security group of [Nodes].
type NodeClass struct {
	// Metadata is the labels and annotations of the ECSNodeClass object itself.
	Metadata nodepool.Metadata `yaml:"metadata" tf:"-"`
	// ClusterID must equal `cluster.id`, which is the default. genhcl always writes it, because otherwise nodes would
	// get a join script for kubeadm.
	ClusterID tf.String `yaml:"clusterID" tf:"clusterID" validate:"omitempty,ackid"`
	// VSwitchSelectorTerms select the vSwitches, and therefore the zones. The default comes from `nodes.subnetIds`.
	VSwitchSelectorTerms []VSwitchTerm `yaml:"vSwitchSelectorTerms" tf:"vSwitchSelectorTerms" validate:"omitnil,min=1,dive"`
	// SecurityGroupSelectorTerms select security groups. Karpenter attaches only the first group. The default comes
	// from `nodes.securityGroupIds`.
	SecurityGroupSelectorTerms []SecurityGroupTerm `yaml:"securityGroupSelectorTerms" tf:"securityGroupSelectorTerms" validate:"omitnil,min=1,max=5,dive"`
	// ImageSelectorTerms select images. Karpenter uses the first image for every architecture. The default is the
	// family `acs:alibaba_cloud_linux_3_2104_lts_x64`.
	ImageSelectorTerms []ImageTerm `yaml:"imageSelectorTerms" tf:"imageSelectorTerms" validate:"omitnil,min=1,dive"`
	// SystemDisk is the disk that a node boots from.
	SystemDisk SystemDisk `yaml:"systemDisk" tf:"systemDisk"`
	// DataDisks are additional disks for each node.
	DataDisks []DataDisk `yaml:"dataDisks" tf:"dataDisks" validate:"max=16,dive"`
	// SpotStrategy is how spot instances are priced, for pools that request spot. The default is `SpotAsPriceGo`.
	SpotStrategy string `yaml:"spotStrategy" tf:"spotStrategy" validate:"omitempty,oneof=SpotAsPriceGo SpotWithPriceLimit"`
	// SpotPriceLimit is the maximum price per hour. It applies only with `SpotWithPriceLimit`.
	SpotPriceLimit float64 `yaml:"spotPriceLimit" tf:"spotPriceLimit" validate:"min=0"`
	// UserData replaces ACK's join script, so it must join the node to the cluster itself. In a config file, `{file:
	// PATH}` reads it from a file.
	UserData tf.String `yaml:"userData" tf:"userData" load:"included"`
	// Tags are added to instances. The top-level `tags` are not added to them.
	Tags tf.Map `yaml:"tags" tf:"tags" validate:"ecstags"`

	// ClusterName is ignored by Karpenter. See docs/how-to/set-up-alibaba-cloud.md#ignored-fields.
	ClusterName string `yaml:"clusterName" tf:"clusterName"`
	// ClusterEndpoint is ignored by Karpenter.
	ClusterEndpoint string `yaml:"clusterEndpoint" tf:"clusterEndpoint"`
	// Role is ignored when Karpenter launches an instance, but the role must exist.
	Role tf.String `yaml:"role" tf:"role"`
	// Kubelet is ignored by Karpenter.
	Kubelet nodepool.Kubelet `yaml:"kubelet" tf:"kubelet"`
	// MetadataOptions are ignored by Karpenter.
	MetadataOptions MetadataOptions `yaml:"metadataOptions" tf:"metadataOptions"`
	// LaunchTemplateID is ignored by Karpenter.
	LaunchTemplateID string `yaml:"launchTemplateID" tf:"launchTemplateID"`
	// CapacityReservationPreference is ignored by Karpenter.
	CapacityReservationPreference string `yaml:"capacityReservationPreference" tf:"capacityReservationPreference" validate:"omitempty,oneof=open target none"`
	// CapacityReservationSelectorTerms are ignored by Karpenter.
	CapacityReservationSelectorTerms []ReservationTerm `yaml:"capacityReservationSelectorTerms" tf:"capacityReservationSelectorTerms" validate:"dive"`

	// Extra is merged into the spec without validation, for fields that genhcl does not know. See
	// docs/how-to/configure-node-pools.md#newer-fields.
	Extra tf.Object `yaml:"extra" tf:"-"`
	// Expressions gives Terraform expressions to the fields that take none themselves, by the path of the key, such as
	// "systemDisk.size" or "dataDisks". An expression overrides its field. It is not a config key.
	Expressions map[string]tf.String `tf:"-" validate:"-"`
}

// VSwitchTerm selects vSwitches.
type VSwitchTerm struct {
	// ID selects the vSwitch with this ID.
	ID tf.String `yaml:"id" tf:"id" validate:"omitempty,vswitchid"`
	// Tags select the vSwitches that have all of these tags.
	Tags tf.Map `yaml:"tags" tf:"tags" validate:"selectortags"`
	// ZoneID is ignored by Karpenter.
	ZoneID string `yaml:"zoneID" tf:"zoneID"`
}

// SecurityGroupTerm selects security groups.
type SecurityGroupTerm struct {
	// ID selects the security group with this ID.
	ID tf.String `yaml:"id" tf:"id" validate:"omitempty,securitygroupid"`
	// Tags select the security groups that have all of these tags.
	Tags tf.Map `yaml:"tags" tf:"tags" validate:"selectortags"`
	// Name is ignored by Karpenter.
	Name string `yaml:"name" tf:"name"`
}

// ImageTerm selects images.
type ImageTerm struct {
	// ImageFamily selects the images of this family.
	ImageFamily tf.String `yaml:"imageFamily" tf:"imageFamily" validate:"omitempty,ecsimage"`
	// ID selects the image with this ID.
	ID tf.String `yaml:"id" tf:"id" validate:"omitempty,ecsimage"`
	// Name is ignored by Karpenter.
	Name string `yaml:"name" tf:"name"`
	// Tags are ignored by Karpenter.
	Tags tf.Map `yaml:"tags" tf:"tags" validate:"selectortags"`
	// ImageOwnerAlias is ignored by Karpenter.
	ImageOwnerAlias string `yaml:"imageOwnerAlias" tf:"imageOwnerAlias"`
	// ImageOwnerID is ignored by Karpenter.
	ImageOwnerID string `yaml:"imageOwnerID" tf:"imageOwnerID"`
}

// ReservationTerm is a capacity reservation selector. The CRD accepts it, but Karpenter ignores it.
type ReservationTerm struct {
	// ID is ignored by Karpenter.
	ID tf.String `yaml:"id" tf:"id"`
	// Tags are ignored by Karpenter.
	Tags tf.Map `yaml:"tags" tf:"tags" validate:"selectortags"`
}

// SystemDisk is the disk that a node boots from.
type SystemDisk struct {
	// Category is the disk's type. The default is `cloud_essd`.
	Category string `yaml:"category" tf:"category" validate:"omitempty,oneof=cloud_essd cloud_essd_entry cloud_auto cloud_ssd cloud_efficiency"`
	// Size is the disk's size in GB. The default is 40.
	Size int `yaml:"size" tf:"size" validate:"omitempty,min=20,max=500"`
	// PerformanceLevel is ignored by Karpenter.
	PerformanceLevel string `yaml:"performanceLevel" tf:"performanceLevel" validate:"omitempty,oneof=PL0 PL1 PL2 PL3"`
	// Encrypted cannot be `true`, since Karpenter ignores it. See docs/how-to/set-up-alibaba-cloud.md#ignored-fields.
	Encrypted *bool `yaml:"encrypted" tf:"encrypted"`
	// KMSKeyID cannot be set, since Karpenter ignores it and would not encrypt the disk with the key.
	KMSKeyID tf.String `yaml:"kmsKeyID" tf:"kmsKeyID"`
}

// DataDisk is an additional disk of a node.
type DataDisk struct {
	// Category is the disk's type.
	Category string `yaml:"category" tf:"category" validate:"required,oneof=cloud_essd cloud_essd_entry cloud_auto cloud_ssd cloud_efficiency"`
	// Size is the disk's size in GB.
	Size int `yaml:"size" tf:"size" validate:"required,min=20,max=32768"`
	// PerformanceLevel is the performance level of an ESSD disk.
	PerformanceLevel string `yaml:"performanceLevel" tf:"performanceLevel" validate:"omitempty,oneof=PL0 PL1 PL2 PL3"`
	// Device is the disk's device name, such as `/dev/xvdb`.
	Device string `yaml:"device" tf:"device"`
	// Encrypted cannot be `true`, since Karpenter ignores it. See docs/how-to/set-up-alibaba-cloud.md#ignored-fields.
	Encrypted *bool `yaml:"encrypted" tf:"encrypted"`
	// SnapshotID is ignored by Karpenter.
	SnapshotID tf.String `yaml:"snapshotID" tf:"snapshotID"`
	// DeleteWithInstance is ignored by Karpenter.
	DeleteWithInstance *bool `yaml:"deleteWithInstance" tf:"deleteWithInstance"`
}

// MetadataOptions are options for the instance metadata service. The CRD accepts them, but Karpenter ignores them.
type MetadataOptions struct {
	// HTTPEndpoint is ignored by Karpenter.
	HTTPEndpoint string `yaml:"httpEndpoint" tf:"httpEndpoint" validate:"omitempty,oneof=enabled disabled"`
	// HTTPTokens is ignored by Karpenter.
	HTTPTokens string `yaml:"httpTokens" tf:"httpTokens" validate:"omitempty,oneof=optional required"`
	// HTTPPutResponseHopLimit is ignored by Karpenter.
	HTTPPutResponseHopLimit int `yaml:"httpPutResponseHopLimit" tf:"httpPutResponseHopLimit" validate:"omitempty,min=1,max=64"`
}
