package alibaba

import (
	"github.com/genhcl/genhcl/infra/nodepool"
	"github.com/genhcl/genhcl/tf"
)

// NodeClass is the spec of a v1alpha1 ECSNodeClass. The zero value is the newest Alibaba Cloud
// Linux 3 for x64, in the vSwitches and security group of [Nodes].
type NodeClass struct {
	// Metadata is the ECSNodeClass's own.
	Metadata nodepool.Metadata `yaml:"metadata" tf:"-"`
	// ClusterID is always the cluster's: without it nodes would get a script for kubeadm.
	ClusterID tf.String `yaml:"clusterID" tf:"clusterID" validate:"omitempty,ackid"`
	// VSwitchSelectorTerms pick the vSwitches, and so the zones. The default comes from `nodes.subnetIds`.
	VSwitchSelectorTerms []VSwitchTerm `yaml:"vSwitchSelectorTerms" tf:"vSwitchSelectorTerms" validate:"omitnil,min=1,dive"`
	// SecurityGroupSelectorTerms pick groups, of which only the first is attached. The default comes from `nodes.securityGroupIds`.
	SecurityGroupSelectorTerms []SecurityGroupTerm `yaml:"securityGroupSelectorTerms" tf:"securityGroupSelectorTerms" validate:"omitnil,min=1,max=5,dive"`
	// ImageSelectorTerms pick images, of which the first is used for every architecture. The default is the
	// family `acs:alibaba_cloud_linux_3_2104_lts_x64`.
	ImageSelectorTerms []ImageTerm `yaml:"imageSelectorTerms" tf:"imageSelectorTerms" validate:"omitnil,min=1,dive"`
	// SystemDisk is the disk that a node boots from.
	SystemDisk SystemDisk `yaml:"systemDisk" tf:"systemDisk"`
	// DataDisks are further ones.
	DataDisks []DataDisk `yaml:"dataDisks" tf:"dataDisks" validate:"max=16,dive"`
	// SpotStrategy is for pools that ask for spot. The default is `SpotAsPriceGo`.
	SpotStrategy string `yaml:"spotStrategy" tf:"spotStrategy" validate:"omitempty,oneof=SpotAsPriceGo SpotWithPriceLimit"`
	// SpotPriceLimit is the most to pay for an hour, with `SpotWithPriceLimit`.
	SpotPriceLimit float64 `yaml:"spotPriceLimit" tf:"spotPriceLimit" validate:"min=0"`
	// UserData replaces the join script, and so must join the node itself. In a file, `{file: PATH}` reads it from another.
	UserData tf.String `yaml:"userData" tf:"userData" load:"included"`
	// Tags go on instances. The config's own `tags` do not.
	Tags tf.Map `yaml:"tags" tf:"tags" validate:"ecstags"`

	// ClusterName is ignored. See docs/alibaba.md#ignored-fields.
	ClusterName string `yaml:"clusterName" tf:"clusterName"`
	// ClusterEndpoint is ignored.
	ClusterEndpoint string `yaml:"clusterEndpoint" tf:"clusterEndpoint"`
	// Role is ignored, but must exist.
	Role tf.String `yaml:"role" tf:"role"`
	// Kubelet is ignored.
	Kubelet nodepool.Kubelet `yaml:"kubelet" tf:"kubelet"`
	// MetadataOptions are ignored.
	MetadataOptions MetadataOptions `yaml:"metadataOptions" tf:"metadataOptions"`
	// LaunchTemplateID is ignored.
	LaunchTemplateID string `yaml:"launchTemplateID" tf:"launchTemplateID"`
	// CapacityReservationPreference is ignored.
	CapacityReservationPreference string `yaml:"capacityReservationPreference" tf:"capacityReservationPreference" validate:"omitempty,oneof=open target none"`
	// CapacityReservationSelectorTerms are ignored.
	CapacityReservationSelectorTerms []ReservationTerm `yaml:"capacityReservationSelectorTerms" tf:"capacityReservationSelectorTerms" validate:"dive"`

	// Extra is laid over the spec unchecked, for fields that genhcl lacks. See docs/node-pools.md#newer-fields.
	Extra tf.Object `yaml:"extra" tf:"-"`
}

// VSwitchTerm picks vSwitches.
type VSwitchTerm struct {
	// ID picks one.
	ID tf.String `yaml:"id" tf:"id" validate:"omitempty,vswitchid"`
	// Tags pick those that have them all.
	Tags tf.Map `yaml:"tags" tf:"tags" validate:"selectortags"`
	// ZoneID is ignored.
	ZoneID string `yaml:"zoneID" tf:"zoneID"`
}

// SecurityGroupTerm picks security groups.
type SecurityGroupTerm struct {
	// ID picks one.
	ID tf.String `yaml:"id" tf:"id" validate:"omitempty,securitygroupid"`
	// Tags pick those that have them all.
	Tags tf.Map `yaml:"tags" tf:"tags" validate:"selectortags"`
	// Name is ignored.
	Name string `yaml:"name" tf:"name"`
}

// ImageTerm picks images.
type ImageTerm struct {
	// ImageFamily picks a family's.
	ImageFamily tf.String `yaml:"imageFamily" tf:"imageFamily" validate:"omitempty,ecsimage"`
	// ID picks one.
	ID tf.String `yaml:"id" tf:"id" validate:"omitempty,ecsimage"`
	// Name is ignored.
	Name string `yaml:"name" tf:"name"`
	// Tags are ignored.
	Tags tf.Map `yaml:"tags" tf:"tags" validate:"selectortags"`
	// ImageOwnerAlias is ignored.
	ImageOwnerAlias string `yaml:"imageOwnerAlias" tf:"imageOwnerAlias"`
	// ImageOwnerID is ignored.
	ImageOwnerID string `yaml:"imageOwnerID" tf:"imageOwnerID"`
}

// ReservationTerm would pick capacity reservations.
type ReservationTerm struct {
	// ID is ignored.
	ID tf.String `yaml:"id" tf:"id"`
	// Tags are ignored.
	Tags tf.Map `yaml:"tags" tf:"tags" validate:"selectortags"`
}

// SystemDisk is the disk that a node boots from.
type SystemDisk struct {
	// Category is its kind. The default is `cloud_essd`.
	Category string `yaml:"category" tf:"category" validate:"omitempty,oneof=cloud_essd cloud_essd_entry cloud_auto cloud_ssd cloud_efficiency"`
	// Size is in GB. The default is 40.
	Size int `yaml:"size" tf:"size" validate:"omitempty,min=20,max=500"`
	// PerformanceLevel is ignored.
	PerformanceLevel string `yaml:"performanceLevel" tf:"performanceLevel" validate:"omitempty,oneof=PL0 PL1 PL2 PL3"`
	// Encrypted cannot be `true`, since Karpenter ignores it. See docs/alibaba.md#ignored-fields.
	Encrypted *bool `yaml:"encrypted" tf:"encrypted"`
	// KMSKeyID is refused, since Karpenter ignores it.
	KMSKeyID tf.String `yaml:"kmsKeyID" tf:"kmsKeyID"`
}

// DataDisk is a further disk.
type DataDisk struct {
	// Category is its kind.
	Category string `yaml:"category" tf:"category" validate:"required,oneof=cloud_essd cloud_essd_entry cloud_auto cloud_ssd cloud_efficiency"`
	// Size is in GB.
	Size int `yaml:"size" tf:"size" validate:"required,min=20,max=32768"`
	// PerformanceLevel is that of an ESSD.
	PerformanceLevel string `yaml:"performanceLevel" tf:"performanceLevel" validate:"omitempty,oneof=PL0 PL1 PL2 PL3"`
	// Device is its mount point, such as `/dev/xvdb`.
	Device string `yaml:"device" tf:"device"`
	// Encrypted cannot be `true`, since Karpenter ignores it. See docs/alibaba.md#ignored-fields.
	Encrypted *bool `yaml:"encrypted" tf:"encrypted"`
	// SnapshotID is ignored.
	SnapshotID tf.String `yaml:"snapshotID" tf:"snapshotID"`
	// DeleteWithInstance is ignored.
	DeleteWithInstance *bool `yaml:"deleteWithInstance" tf:"deleteWithInstance"`
}

// MetadataOptions would configure the instance metadata service.
type MetadataOptions struct {
	// HTTPEndpoint is ignored.
	HTTPEndpoint string `yaml:"httpEndpoint" tf:"httpEndpoint" validate:"omitempty,oneof=enabled disabled"`
	// HTTPTokens is ignored.
	HTTPTokens string `yaml:"httpTokens" tf:"httpTokens" validate:"omitempty,oneof=optional required"`
	// HTTPPutResponseHopLimit is ignored.
	HTTPPutResponseHopLimit int `yaml:"httpPutResponseHopLimit" tf:"httpPutResponseHopLimit" validate:"omitempty,min=1,max=64"`
}
