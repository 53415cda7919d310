package nodeclass

import (
	"github.com/genhcl/genhcl/tf"
)

// A resource is selected if it matches any term in a list. To match a term, it must match every field of the term.

// AMITerm selects AMIs.
type AMITerm struct {
	// Alias is `FAMILY@VERSION`, such as `al2023@v20260714`. It cannot be combined with other fields or terms. Before
	// Karpenter 1.0 the version must be `latest`.
	Alias tf.String `yaml:"alias" tf:"alias" validate:"omitempty,alias"`
	// ID is the ID of an AMI.
	ID tf.String `yaml:"id" tf:"id" validate:"omitempty,amiid"`
	// Name is the name of the AMI, which may contain the wildcard `*`. Needs Karpenter 0.26 or later.
	Name tf.String `yaml:"name" tf:"name" validate:"omitempty,selector"`
	// Owner is the owner of the AMI: an account ID, `self` or `amazon`. Needs Karpenter 0.26 or later.
	Owner tf.String `yaml:"owner" tf:"owner" validate:"omitempty,selector"`
	// SSMParameter is the name of an SSM parameter that contains an AMI's ID. Needs Karpenter 1.4 or later.
	SSMParameter tf.String `yaml:"ssmParameter" tf:"ssmParameter" validate:"omitempty,selector"`
	// Tags selects the AMIs that have all of these tags. The value `*` matches any value.
	Tags tf.Map `yaml:"tags" tf:"tags" validate:"selectortags"`
}

// SubnetTerm selects subnets.
type SubnetTerm struct {
	// ID is the ID of a subnet.
	ID tf.String `yaml:"id" tf:"id" validate:"omitempty,subnetid"`
	// Tags selects the subnets that have all of these tags.
	Tags tf.Map `yaml:"tags" tf:"tags" validate:"selectortags"`
}

// SecurityGroupTerm selects security groups.
type SecurityGroupTerm struct {
	// ID is the ID of a security group.
	ID tf.String `yaml:"id" tf:"id" validate:"omitempty,securitygroupid"`
	// Name is the name of a security group. Needs Karpenter 0.32 or later.
	Name tf.String `yaml:"name" tf:"name" validate:"omitempty,selector"`
	// Tags selects the security groups that have all of these tags.
	Tags tf.Map `yaml:"tags" tf:"tags" validate:"selectortags"`
}

// ReservationTerm selects capacity reservations.
type ReservationTerm struct {
	// ID is the ID of a capacity reservation.
	ID tf.String `yaml:"id" tf:"id" validate:"omitempty,reservationid"`
	// OwnerID is the ID of the account that owns the reservations.
	OwnerID tf.String `yaml:"ownerID" tf:"ownerID" validate:"omitempty,account"`
	// InstanceMatchCriteria selects only open or only targeted reservations. Needs Karpenter 1.8 or later.
	InstanceMatchCriteria string `yaml:"instanceMatchCriteria" tf:"instanceMatchCriteria" validate:"omitempty,oneof=open targeted"`
	// Tags selects the reservations that have all of these tags.
	Tags tf.Map `yaml:"tags" tf:"tags" validate:"selectortags"`
}

// PlacementGroup selects one placement group.
type PlacementGroup struct {
	// ID is the ID of the placement group.
	ID tf.String `yaml:"id" tf:"id" validate:"omitempty,placementid"`
	// Name is the name of the placement group.
	Name tf.String `yaml:"name" tf:"name" validate:"omitempty,selector"`
}
