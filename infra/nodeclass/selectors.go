package nodeclass

import (
	"errors"
	"fmt"

	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/tf"
)

// Of a list of terms any may match; within a term, everything must.

// AMITerm selects AMIs.
type AMITerm struct {
	// Alias is `FAMILY@VERSION`, such as `al2023@v20240807`, and stands alone. Before 1.0 the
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

// part is one field of a term.
type part struct {
	key   string
	given bool
	// alone allows no other part beside it. A part that narrows is not enough by itself.
	alone, narrows bool
}

func checkTerm(want string, parts ...part) error {
	var given []part
	selects := false
	for _, p := range parts {
		if p.given {
			given, selects = append(given, p), selects || !p.narrows
		}
	}
	if !selects {
		return errors.New("selects nothing; give " + want)
	}
	for i, p := range given {
		if p.alone && len(given) > 1 {
			return fmt.Errorf("%s must stand alone in its term; remove %s, or give it a term of its own", p.key, given[(i+1)%len(given)].key)
		}
	}
	return nil
}

func sole(key string, value tf.String) part {
	return part{key: key, given: !value.IsZero(), alone: true}
}

func tagged(tags tf.Map) part { return part{key: "tags", given: !tags.IsEmpty()} }

func (t AMITerm) check() error {
	return checkTerm("alias, id, name, ssmParameter or tags", sole("alias", t.Alias), sole("id", t.ID), tagged(t.Tags),
		part{key: "name", given: !t.Name.IsZero()}, part{key: "ssmParameter", given: !t.SSMParameter.IsZero()},
		part{key: "owner", given: !t.Owner.IsZero(), narrows: true})
}

func (t SubnetTerm) check() error { return checkTerm("id or tags", sole("id", t.ID), tagged(t.Tags)) }

func (t SecurityGroupTerm) check() error {
	return checkTerm("id, name or tags", sole("id", t.ID), sole("name", t.Name), tagged(t.Tags))
}

func (t ReservationTerm) check() error {
	return checkTerm("id, instanceMatchCriteria or tags", sole("id", t.ID), tagged(t.Tags),
		part{key: "instanceMatchCriteria", given: t.InstanceMatchCriteria != ""}, part{key: "ownerID", given: !t.OwnerID.IsZero(), narrows: true})
}

func (s Spec) checkSelectors() error {
	var problems check.Problems
	problems.Nest("amiSelectorTerms", check.Each(s.AMISelectorTerms, AMITerm.check))
	problems.Nest("subnetSelectorTerms", check.Each(s.SubnetSelectorTerms, SubnetTerm.check))
	problems.Nest("securityGroupSelectorTerms", check.Each(s.SecurityGroupSelectorTerms, SecurityGroupTerm.check))
	problems.Nest("capacityReservationSelectorTerms", check.Each(s.CapacityReservationSelectorTerms, ReservationTerm.check))
	if group := s.PlacementGroupSelector; !group.ID.IsZero() && !group.Name.IsZero() {
		problems.Addf("placementGroupSelector", "takes id or name, and not both")
	}
	return problems.Err()
}
