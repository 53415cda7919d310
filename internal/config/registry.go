package config

import (
	"slices"

	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/internal/cloud"
)

type account cloud.Account

// group is a set of accounts: those with one ID, one profile, and so on.
type group struct{ by, value string }

const (
	byID            = "id"
	byProfile       = "profile"
	noID            = "no id"
	noIDWithProfile = "no id, and profile"
)

// groups returns those that the account is in. The zero group holds every account.
func (a account) groups() []group {
	if a.ID != "" {
		return []group{{}, {byProfile, a.Profile}, {byID, a.ID}}
	}
	return []group{{}, {byProfile, a.Profile}, {noID, ""}, {noIDWithProfile, a.Profile}}
}

// rivals returns the groups of the accounts that may be the same.
func (a account) rivals() []group {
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

// registry holds who has claimed each thing. Most have one owner. One that thousands of
// accounts each have, such as a role of a fixed name, must be as quick to look up.
type registry struct {
	first map[cloud.Thing]*owner
	later map[cloud.Thing]map[group]*owner
}

func newRegistry() registry {
	return registry{first: map[cloud.Thing]*owner{}, later: map[cloud.Thing]map[group]*owner{}}
}

// claim notes an owner, or returns an earlier one that may be in the same account.
func (r registry) claim(t cloud.Thing, by *owner) *owner {
	first, taken := r.first[t]
	if !taken {
		r.first[t] = by
		return nil
	}
	for _, rival := range by.account.rivals() {
		if slices.Contains(first.account.groups(), rival) {
			return first
		} else if other := r.later[t][rival]; other != nil {
			return other
		}
	}
	if r.later[t] == nil {
		r.later[t] = map[group]*owner{}
	}
	for _, g := range by.account.groups() {
		r.later[t][g] = by
	}
	return nil
}

// add notes a cluster's claims, and returns those that another has made before.
func (r registry) add(folder string, h cloud.Holdings) (clashes check.Problems) {
	inAccount := &owner{folder, account(h.Account)}
	for _, c := range h.Claims {
		by := inAccount
		if c.AnyAccount {
			by = &owner{folder: folder}
		}
		other := r.claim(c.Thing, by)
		if other == nil {
			continue
		}
		if !c.AnyAccount && (other.account.ID == "" || h.Account.ID == "") {
			c.WayOut += "; if they are in different accounts, give each its " + h.AccountKey
		}
		clashes.Addf(c.Field, "would share %s %s with %s.%s; %s", c.Kind, c.Shown, fleetKey, other.folder, c.WayOut)
	}
	return clashes
}
