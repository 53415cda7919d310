package config

import (
	"slices"

	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/internal/cloud"
)

type account cloud.Account

// group is a set of accounts, such as all accounts with a certain ID. The zero group contains every account.
type group struct{ by, value string }

const (
	byID            = "id"
	byProfile       = "profile"
	noID            = "no id"
	noIDWithProfile = "no id, and profile"
)

// groups returns the groups that contain the account.
func (a account) groups() []group {
	if a.ID != "" {
		return []group{{}, {byProfile, a.Profile}, {byID, a.ID}}
	}
	return []group{{}, {byProfile, a.Profile}, {noID, ""}, {noIDWithProfile, a.Profile}}
}

// possiblySame returns the groups of all accounts that could be the same account as a, because neither their IDs nor
// their profiles prove that they differ; see [cloud.Account].
func (a account) possiblySame() []group {
	switch {
	case a.ID == "" && a.Profile == "":
		return []group{{}}
	case a.ID == "":
		return []group{{byProfile, ""}, {byProfile, a.Profile}}
	case a.Profile == "":
		return []group{{byID, a.ID}, {noID, ""}}
	}
	return []group{{byID, a.ID}, {noIDWithProfile, ""}, {noIDWithProfile, a.Profile}}
}

type owner struct {
	folder  string
	account account
}

// registry records which cluster of a fleet owns each resource, in order to find conflicts.
//
// Most resources have one owner, which is stored in the map named first. But a role with a fixed name may exist once in
// each of thousands of accounts. So the map named later stores the other owners by account group, which avoids
// comparing every pair of owners.
type registry struct {
	first map[cloud.Resource]*owner
	later map[cloud.Resource]map[group]*owner
}

func newRegistry() registry {
	return registry{first: map[cloud.Resource]*owner{}, later: map[cloud.Resource]map[group]*owner{}}
}

// claim records a new owner (by) for the resource, and returns nil. If the resource already has an owner that could be
// in the same account, claim returns that owner instead.
func (r registry) claim(resource cloud.Resource, by *owner) *owner {
	first, taken := r.first[resource]
	if !taken {
		r.first[resource] = by
		return nil
	}
	for _, candidate := range by.account.possiblySame() {
		if slices.Contains(first.account.groups(), candidate) {
			return first
		} else if other := r.later[resource][candidate]; other != nil {
			return other
		}
	}
	if r.later[resource] == nil {
		r.later[resource] = map[group]*owner{}
	}
	for _, g := range by.account.groups() {
		r.later[resource][g] = by
	}
	return nil
}

// add records the resources that a cluster owns, and returns a problem for each resource that an earlier cluster owns.
func (r registry) add(folder string, claims cloud.Claims) (conflicts check.Problems) {
	inAccount := &owner{folder, account(claims.Account)}
	for _, c := range claims.List {
		by := inAccount
		if c.AnyAccount {
			by = &owner{folder: folder}
		}
		other := r.claim(c.Resource, by)
		if other == nil {
			continue
		}
		if !c.AnyAccount && (other.account.ID == "" || claims.Account.ID == "") {
			c.Fix += "; if they are in different accounts, each cluster must set " + claims.AccountKey
		}
		conflicts.Addf(c.Field, "would share %s %s with %s.%s; %s",
			c.Kind, c.DisplayName, fleetKey, other.folder, c.Fix)
	}
	return conflicts
}
