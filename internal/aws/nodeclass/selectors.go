package nodeclass

import (
	"errors"
	"fmt"

	"github.com/genhcl/genhcl/infra/nodeclass"
	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/tf"
)

// termField is one field of a term.
type termField struct {
	key   string
	given bool
	// alone allows no other field beside it. One that narrows is not enough by itself.
	alone, narrows bool
}

func checkTerm(want string, parts ...termField) error {
	var given []termField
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

func sole(key string, value tf.String) termField {
	return termField{key: key, given: !value.IsZero(), alone: true}
}

func tagged(tags tf.Map) termField { return termField{key: "tags", given: !tags.IsEmpty()} }

func checkAMITerm(t nodeclass.AMITerm) error {
	return checkTerm("alias, id, name, ssmParameter or tags", sole("alias", t.Alias), sole("id", t.ID), tagged(t.Tags),
		termField{key: "name", given: !t.Name.IsZero()}, termField{key: "ssmParameter", given: !t.SSMParameter.IsZero()},
		termField{key: "owner", given: !t.Owner.IsZero(), narrows: true})
}

func checkSubnetTerm(t nodeclass.SubnetTerm) error {
	return checkTerm("id or tags", sole("id", t.ID), tagged(t.Tags))
}

func checkSecurityGroupTerm(t nodeclass.SecurityGroupTerm) error {
	return checkTerm("id, name or tags", sole("id", t.ID), sole("name", t.Name), tagged(t.Tags))
}

func checkReservationTerm(t nodeclass.ReservationTerm) error {
	return checkTerm("id, instanceMatchCriteria or tags", sole("id", t.ID), tagged(t.Tags),
		termField{key: "instanceMatchCriteria", given: t.InstanceMatchCriteria != ""}, termField{key: "ownerID", given: !t.OwnerID.IsZero(), narrows: true})
}

func (s classSpec) checkSelectors() error {
	var problems check.Problems
	problems.Nest("amiSelectorTerms", check.Each(s.AMISelectorTerms, checkAMITerm))
	problems.Nest("subnetSelectorTerms", check.Each(s.SubnetSelectorTerms, checkSubnetTerm))
	problems.Nest("securityGroupSelectorTerms", check.Each(s.SecurityGroupSelectorTerms, checkSecurityGroupTerm))
	problems.Nest("capacityReservationSelectorTerms", check.Each(s.CapacityReservationSelectorTerms, checkReservationTerm))
	if group := s.PlacementGroupSelector; !group.ID.IsZero() && !group.Name.IsZero() {
		problems.Addf("placementGroupSelector", "takes id or name, and not both")
	}
	return problems.Err()
}
