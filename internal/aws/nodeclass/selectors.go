package nodeclass

import (
	"errors"
	"fmt"

	"github.com/genhcl/genhcl/infra/nodeclass"
	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/tf"
)

// termField describes one field of a selector term, such as id or tags, and whether the user set it.
type termField struct {
	key string
	set bool
	// alone means that the term may have no other field. narrows means that the field only filters what other fields
	// select, and so is not enough by itself.
	alone, narrows bool
}

// checkTerm reports a term that selects nothing, or that combines fields which cannot be combined. want lists the
// fields that can select, for the error message.
func checkTerm(want string, fields ...termField) error {
	var set []termField
	selects := false
	for _, field := range fields {
		if field.set {
			set, selects = append(set, field), selects || !field.narrows
		}
	}
	if !selects {
		return errors.New("selects nothing; set " + want)
	}
	for i, field := range set {
		if field.alone && len(set) > 1 {
			return fmt.Errorf("%s must be the only field in its term; remove %s, or move it to a separate term",
				field.key, set[(i+1)%len(set)].key)
		}
	}
	return nil
}

func exclusiveField(key string, value tf.String) termField {
	return termField{key: key, set: !value.IsZero(), alone: true}
}

func tagsField(tags tf.Map) termField { return termField{key: "tags", set: !tags.IsEmpty()} }

func checkAMITerm(t nodeclass.AMITerm) error {
	return checkTerm("alias, id, name, ssmParameter or tags", exclusiveField("alias", t.Alias),
		exclusiveField("id", t.ID), tagsField(t.Tags),
		termField{key: "name", set: !t.Name.IsZero()}, termField{key: "ssmParameter", set: !t.SSMParameter.IsZero()},
		termField{key: "owner", set: !t.Owner.IsZero(), narrows: true})
}

func checkSubnetTerm(t nodeclass.SubnetTerm) error {
	return checkTerm("id or tags", exclusiveField("id", t.ID), tagsField(t.Tags))
}

func checkSecurityGroupTerm(t nodeclass.SecurityGroupTerm) error {
	return checkTerm("id, name or tags", exclusiveField("id", t.ID), exclusiveField("name", t.Name), tagsField(t.Tags))
}

func checkReservationTerm(t nodeclass.ReservationTerm) error {
	return checkTerm("id, instanceMatchCriteria or tags", exclusiveField("id", t.ID), tagsField(t.Tags),
		termField{key: "instanceMatchCriteria", set: t.InstanceMatchCriteria != ""},
		termField{key: "ownerID", set: !t.OwnerID.IsZero(), narrows: true})
}

func (s classSpec) checkSelectors() error {
	var problems check.Problems
	problems.Nest("amiSelectorTerms", check.Each(s.AMISelectorTerms, checkAMITerm))
	problems.Nest("subnetSelectorTerms", check.Each(s.SubnetSelectorTerms, checkSubnetTerm))
	problems.Nest("securityGroupSelectorTerms", check.Each(s.SecurityGroupSelectorTerms, checkSecurityGroupTerm))
	problems.Nest("capacityReservationSelectorTerms",
		check.Each(s.CapacityReservationSelectorTerms, checkReservationTerm))
	if group := s.PlacementGroupSelector; !group.ID.IsZero() && !group.Name.IsZero() {
		problems.Addf("placementGroupSelector", "takes id or name, and not both")
	}
	return problems.Err()
}
