// Package nodeclass holds the spec of an EC2NodeClass, in Karpenter's v1 shape. infra.Config
// takes it under NodeClasses, checks it, and writes it in the API of the pinned release.
package nodeclass

import (
	"github.com/genhcl/genhcl/infra/nodepool"
	"github.com/genhcl/genhcl/tf"
)

// Spec is the spec of a v1 EC2NodeClass. The zero value is the newest Amazon Linux, with
// the instance profile, subnets and security groups of the config's Nodes.
type Spec struct {
	// Metadata is the EC2NodeClass's own.
	Metadata nodepool.Metadata `yaml:"metadata" tf:"-"`
	// Role is the name of a role, for which Karpenter makes an instance profile. From 0.32.
	Role tf.String `yaml:"role" tf:"role" validate:"omitempty,noderole"`
	// InstanceProfile is the name of a profile. With neither this nor `role`, the class gets genhcl's.
	InstanceProfile tf.String `yaml:"instanceProfile" tf:"instanceProfile" validate:"omitempty,nodeprofile"`
	// AMIFamily decides how a node is set up. It is required unless an alias, or nothing, selects
	// the AMI. `AL2023` is from 0.35, Windows from 0.29, and `Windows2025` from 1.9.
	AMIFamily string `yaml:"amiFamily" tf:"amiFamily" validate:"omitempty,oneof=AL2 AL2023 Bottlerocket Custom Windows2019 Windows2022 Windows2025"`
	// AMISelectorTerms pick the AMIs. The default is the family's newest, and the default family
	// is `AL2023`, or `AL2` before 0.35.
	AMISelectorTerms []AMITerm `yaml:"amiSelectorTerms" tf:"amiSelectorTerms" validate:"omitnil,min=1,max=30,dive"`
	// SubnetSelectorTerms pick the subnets. The default comes from `nodes.subnetIds`.
	SubnetSelectorTerms []SubnetTerm `yaml:"subnetSelectorTerms" tf:"subnetSelectorTerms" validate:"omitnil,min=1,max=30,dive"`
	// SecurityGroupSelectorTerms pick the security groups. The default comes from `nodes.securityGroupIds`.
	SecurityGroupSelectorTerms []SecurityGroupTerm `yaml:"securityGroupSelectorTerms" tf:"securityGroupSelectorTerms" validate:"omitnil,min=1,max=30,dive"`
	// CapacityReservationSelectorTerms pick reservations, and turn on the gate `reservedCapacity`. From 1.3.
	CapacityReservationSelectorTerms []ReservationTerm `yaml:"capacityReservationSelectorTerms" tf:"capacityReservationSelectorTerms" validate:"omitnil,min=1,max=30,dive"`
	// PlacementGroupSelector picks a placement group. From 1.11.
	PlacementGroupSelector PlacementGroup `yaml:"placementGroupSelector" tf:"placementGroupSelector"`
	// BlockDeviceMappings replace the family's disks.
	BlockDeviceMappings []BlockDevice `yaml:"blockDeviceMappings" tf:"blockDeviceMappings" validate:"max=50,dive"`
	// InstanceStorePolicy puts local disks to use. From 0.34; with Bottlerocket, from 1.1.
	InstanceStorePolicy string `yaml:"instanceStorePolicy" tf:"instanceStorePolicy" validate:"omitempty,oneof=RAID0"`
	// MetadataOptions configure the instance metadata service.
	MetadataOptions MetadataOptions `yaml:"metadataOptions" tf:"metadataOptions"`
	// Kubelet holds the kubelet's settings. Before 1.0 they are written into each pool of the class.
	// From 1.15, AL2023 takes further ones under `extra`. See docs/node-pools.md#kubelet-settings.
	Kubelet nodepool.Kubelet `yaml:"kubelet" tf:"kubelet"`
	// UserData is in the family's format. In a file, `{file: PATH}` reads it from another. See docs/node-pools.md#user-data.
	UserData tf.String `yaml:"userData" tf:"userData" load:"included"`
	// Tags go on instances, volumes and launch templates. The config's own `tags` do not.
	Tags tf.Map `yaml:"tags" tf:"tags" validate:"instancetags"`
	// DetailedMonitoring turns on EC2's detailed monitoring.
	DetailedMonitoring *bool `yaml:"detailedMonitoring" tf:"detailedMonitoring"`
	// AssociatePublicIPAddress overrides the subnet's setting. From 0.35.
	AssociatePublicIPAddress *bool `yaml:"associatePublicIPAddress" tf:"associatePublicIPAddress"`
	// IPPrefixCount is how many prefixes the first interface gets at launch. From 1.8.
	IPPrefixCount *int `yaml:"ipPrefixCount" tf:"ipPrefixCount" validate:"omitnil,min=0,max=2147483647"`
	// NetworkInterfaces lay out an instance's interfaces. From 1.11.
	NetworkInterfaces []NetworkInterface `yaml:"networkInterfaces" tf:"networkInterfaces" validate:"max=150,dive"`
	// ConnectionTracking sets the interfaces' idle timeouts. From 1.13.
	ConnectionTracking ConnectionTracking `yaml:"connectionTracking" tf:"connectionTracking"`
	// CPUOptions configure the processor. From 1.13.
	CPUOptions CPUOptions `yaml:"cpuOptions" tf:"cpuOptions"`
	// EnclaveOptions configure AWS Nitro Enclaves. From 1.15.
	EnclaveOptions EnclaveOptions `yaml:"enclaveOptions" tf:"enclaveOptions"`
	// Context is a reserved field of EC2's CreateFleet.
	Context string `yaml:"context" tf:"context"`
	// Extra is laid over the spec unchecked, for fields that genhcl lacks. See docs/node-pools.md#newer-fields.
	Extra tf.Object `yaml:"extra" tf:"-"`
}

// MetadataOptions configure the instance metadata service. The defaults are v1's in every release.
type MetadataOptions struct {
	// HTTPEndpoint turns the service on or off. The default is `enabled`.
	HTTPEndpoint string `yaml:"httpEndpoint" tf:"httpEndpoint" validate:"omitempty,oneof=enabled disabled"`
	// HTTPProtocolIPv6 serves it over IPv6 too. The default is `disabled`.
	HTTPProtocolIPv6 string `yaml:"httpProtocolIPv6" tf:"httpProtocolIPv6" validate:"omitempty,oneof=enabled disabled"`
	// HTTPPutResponseHopLimit must be 2 for pods to reach it. The default is 1, in every release.
	HTTPPutResponseHopLimit int `yaml:"httpPutResponseHopLimit" tf:"httpPutResponseHopLimit" validate:"omitempty,min=1,max=64"`
	// HTTPTokens says whether callers need a token. The default is `required`.
	HTTPTokens string `yaml:"httpTokens" tf:"httpTokens" validate:"omitempty,oneof=required optional"`
}

// CPUOptions configure an instance's processor.
type CPUOptions struct {
	// NestedVirtualization lets the instance run virtual machines.
	NestedVirtualization string `yaml:"nestedVirtualization" tf:"nestedVirtualization" validate:"omitempty,oneof=enabled disabled"`
}

// EnclaveOptions configure AWS Nitro Enclaves.
type EnclaveOptions struct {
	// Enabled turns enclaves on, and limits the class to instance types that support them.
	Enabled *bool `yaml:"enabled" tf:"enabled"`
}
