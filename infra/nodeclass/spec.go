// Package nodeclass defines [Spec], the spec of an EC2NodeClass, with the fields of Karpenter's v1 API. Put specs in
// infra.Config.NodeClasses. infra.New validates them, and converts them to the API version of the config's release.
package nodeclass

import (
	"github.com/genhcl/genhcl/infra/nodepool"
	"github.com/genhcl/genhcl/tf"
)

// Spec is the spec of a v1 EC2NodeClass. The zero value uses the newest Amazon Linux, with the instance profile,
// subnets and security groups from infra.Config.Nodes.
type Spec struct {
	// Metadata is the labels and annotations of the EC2NodeClass object.
	Metadata nodepool.Metadata `yaml:"metadata" tf:"-"`
	// NodeRole is a key of `nodes.roles`. The nodes run as that role, in place of the default for their operating
	// system. It is genhcl's key, and becomes the class's `instanceProfile` or `role`.
	NodeRole string `yaml:"nodeRole" tf:"-" literal:"it decides which role's resources the class refers to"`
	// Role is the name of an IAM role, for which Karpenter creates an instance profile. Needs Karpenter 0.32 or later.
	Role tf.String `yaml:"role" tf:"role" validate:"omitempty,noderole"`
	// InstanceProfile is the name of an instance profile. If neither this nor `role` is set, the class uses the profile
	// that genhcl creates.
	InstanceProfile tf.String `yaml:"instanceProfile" tf:"instanceProfile" validate:"omitempty,nodeprofile"`
	// AMIFamily decides how a node is set up. It is required if `amiSelectorTerms` is set and has no alias. `AL2023`
	// needs Karpenter 0.35, Windows needs 0.29, and `Windows2025` needs 1.9. `Ubuntu` was removed in 1.0.
	AMIFamily string `yaml:"amiFamily" tf:"amiFamily" validate:"omitempty,oneof=AL2 AL2023 Bottlerocket Custom Ubuntu Windows2019 Windows2022 Windows2025"`
	// AMISelectorTerms select the AMIs. The default is the newest AMI of the family. The default family is `AL2023`, or
	// `AL2` before Karpenter 0.35.
	AMISelectorTerms []AMITerm `yaml:"amiSelectorTerms" tf:"amiSelectorTerms" validate:"omitnil,min=1,max=30,dive"`
	// SubnetSelectorTerms select the subnets. The default comes from `nodes.subnetIds`.
	SubnetSelectorTerms []SubnetTerm `yaml:"subnetSelectorTerms" tf:"subnetSelectorTerms" validate:"omitnil,min=1,max=30,dive"`
	// SecurityGroupSelectorTerms select the security groups. The default comes from `nodes.securityGroupIds`.
	SecurityGroupSelectorTerms []SecurityGroupTerm `yaml:"securityGroupSelectorTerms" tf:"securityGroupSelectorTerms" validate:"omitnil,min=1,max=30,dive"`
	// CapacityReservationSelectorTerms select capacity reservations, and turn on the feature gate `reservedCapacity`.
	// Needs Karpenter 1.3 or later.
	CapacityReservationSelectorTerms []ReservationTerm `yaml:"capacityReservationSelectorTerms" tf:"capacityReservationSelectorTerms" validate:"omitnil,min=1,max=30,dive"`
	// PlacementGroupSelector selects a placement group. Needs Karpenter 1.11 or later.
	PlacementGroupSelector PlacementGroup `yaml:"placementGroupSelector" tf:"placementGroupSelector"`
	// BlockDeviceMappings replace the default disks of the AMI family.
	BlockDeviceMappings []BlockDevice `yaml:"blockDeviceMappings" tf:"blockDeviceMappings" validate:"max=50,dive"`
	// InstanceStorePolicy makes nodes use their instance store disks for ephemeral storage. Needs Karpenter 0.34 or
	// later. Before 1.1, on Bottlerocket your user data must set the disks up.
	InstanceStorePolicy string `yaml:"instanceStorePolicy" tf:"instanceStorePolicy" validate:"omitempty,oneof=RAID0"`
	// MetadataOptions configure the instance metadata service.
	MetadataOptions MetadataOptions `yaml:"metadataOptions" tf:"metadataOptions"`
	// Kubelet configures the kubelet. Before Karpenter 1.0, genhcl writes these settings into each pool that uses the
	// class. With Karpenter 1.15 or later and AL2023, you can put more settings under `extra`. See
	// docs/how-to/configure-node-pools.md#kubelet-settings.
	Kubelet nodepool.Kubelet `yaml:"kubelet" tf:"kubelet"`
	// UserData is the nodes' user data, in the format of the AMI family. In a config file, `{file: PATH}` reads it from
	// another file. See docs/how-to/configure-node-pools.md#user-data.
	UserData tf.String `yaml:"userData" tf:"userData" load:"included"`
	// Tags are added to instances, volumes and launch templates. The top-level `tags` are not added to them.
	Tags tf.Map `yaml:"tags" tf:"tags" validate:"instancetags"`
	// DetailedMonitoring turns on EC2's detailed monitoring.
	DetailedMonitoring *bool `yaml:"detailedMonitoring" tf:"detailedMonitoring"`
	// AssociatePublicIPAddress says whether each node gets a public IP address. It overrides the subnet's setting.
	// Needs Karpenter 0.35 or later.
	AssociatePublicIPAddress *bool `yaml:"associatePublicIPAddress" tf:"associatePublicIPAddress"`
	// IPPrefixCount is how many IP prefixes the first network interface gets at launch. Needs Karpenter 1.8 or later.
	IPPrefixCount *int `yaml:"ipPrefixCount" tf:"ipPrefixCount" validate:"omitnil,min=0,max=2147483647"`
	// NetworkInterfaces configure the network interfaces of each instance. Needs Karpenter 1.11 or later.
	NetworkInterfaces []NetworkInterface `yaml:"networkInterfaces" tf:"networkInterfaces" validate:"max=150,dive"`
	// ConnectionTracking sets the idle timeouts of connections on the network interfaces. Needs Karpenter 1.13 or
	// later.
	ConnectionTracking ConnectionTracking `yaml:"connectionTracking" tf:"connectionTracking"`
	// CPUOptions configure the processor. Needs Karpenter 1.13 or later.
	CPUOptions CPUOptions `yaml:"cpuOptions" tf:"cpuOptions"`
	// EnclaveOptions configure AWS Nitro Enclaves. Needs Karpenter 1.15 or later.
	EnclaveOptions EnclaveOptions `yaml:"enclaveOptions" tf:"enclaveOptions"`
	// Context is a reserved field of EC2's CreateFleet.
	Context string `yaml:"context" tf:"context"`
	// Extra is merged into the spec without validation. Use it for fields that genhcl does not know. See
	// docs/how-to/configure-node-pools.md#newer-fields.
	Extra tf.Object `yaml:"extra" tf:"-"`
	// Expressions gives Terraform expressions to the fields that take none themselves, by the path of the key, such as
	// "blockDeviceMappings[0].ebs.volumeSize". An expression overrides its field. It is not a config key.
	Expressions map[string]tf.String `tf:"-" validate:"-"`
	// Original is set by genhcl for a class from an older manifest. Leave it unset.
	Original nodepool.Original `tf:"-" validate:"-"`
}

// MetadataOptions configure the instance metadata service. genhcl uses the defaults of Karpenter v1 for every release.
type MetadataOptions struct {
	// HTTPEndpoint turns the instance metadata service on or off. The default is `enabled`.
	HTTPEndpoint string `yaml:"httpEndpoint" tf:"httpEndpoint" validate:"omitempty,oneof=enabled disabled"`
	// HTTPProtocolIPv6 makes the instance metadata service available over IPv6 too. The default is `disabled`.
	HTTPProtocolIPv6 string `yaml:"httpProtocolIPv6" tf:"httpProtocolIPv6" validate:"omitempty,oneof=enabled disabled"`
	// HTTPPutResponseHopLimit is how many network hops a response of the metadata service may travel. Pods need 2 to
	// reach the service. The default is 1, in every release.
	HTTPPutResponseHopLimit int `yaml:"httpPutResponseHopLimit" tf:"httpPutResponseHopLimit" validate:"omitempty,min=1,max=64"`
	// HTTPTokens says whether requests to the metadata service need a token (IMDSv2). The default is `required`.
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
