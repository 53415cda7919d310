package nodeclass

import (
	"github.com/genhcl/genhcl/tf"
)

// Of a list of terms any may match; within a term, everything must.

// AMITerm selects AMIs.
type AMITerm struct {
	// Alias is `FAMILY@VERSION`, such as `al2023@v20260714`, and stands alone. Before 1.0 the
	// version can only be `latest`.
	Alias tf.String `yaml:"alias" tf:"alias" validate:"omitempty,alias"`
	// ID is one AMI.
	ID tf.String `yaml:"id" tf:"id" validate:"omitempty,amiid"`
	// Name may hold `*`. From 0.26.
	Name tf.String `yaml:"name" tf:"name" validate:"omitempty,selector"`
	// Owner is an account, `self` or `amazon`. From 0.26.
	Owner tf.String `yaml:"owner" tf:"owner" validate:"omitempty,selector"`
	// SSMParameter is the name of a parameter that holds an AMI's ID. From 1.4.
	SSMParameter tf.String `yaml:"ssmParameter" tf:"ssmParameter" validate:"omitempty,selector"`
	// Tags must all match. A value of `*` matches any.
	Tags tf.Map `yaml:"tags" tf:"tags" validate:"selectortags"`
}

// SubnetTerm selects subnets.
type SubnetTerm struct {
	// ID is one subnet.
	ID tf.String `yaml:"id" tf:"id" validate:"omitempty,subnetid"`
	// Tags must all match.
	Tags tf.Map `yaml:"tags" tf:"tags" validate:"selectortags"`
}

// SecurityGroupTerm selects security groups.
type SecurityGroupTerm struct {
	// ID is one group.
	ID tf.String `yaml:"id" tf:"id" validate:"omitempty,securitygroupid"`
	// Name is a group's name. From 0.32.
	Name tf.String `yaml:"name" tf:"name" validate:"omitempty,selector"`
	// Tags must all match.
	Tags tf.Map `yaml:"tags" tf:"tags" validate:"selectortags"`
}

// ReservationTerm selects capacity reservations.
type ReservationTerm struct {
	// ID is one reservation.
	ID tf.String `yaml:"id" tf:"id" validate:"omitempty,reservationid"`
	// OwnerID is the account that holds the reservations.
	OwnerID tf.String `yaml:"ownerID" tf:"ownerID" validate:"omitempty,account"`
	// InstanceMatchCriteria picks one kind of reservation. From 1.8.
	InstanceMatchCriteria string `yaml:"instanceMatchCriteria" tf:"instanceMatchCriteria" validate:"omitempty,oneof=open targeted"`
	// Tags must all match.
	Tags tf.Map `yaml:"tags" tf:"tags" validate:"selectortags"`
}

// PlacementGroup selects one placement group.
type PlacementGroup struct {
	// ID is the group's ID.
	ID tf.String `yaml:"id" tf:"id" validate:"omitempty,placementid"`
	// Name is its name.
	Name tf.String `yaml:"name" tf:"name" validate:"omitempty,selector"`
}
