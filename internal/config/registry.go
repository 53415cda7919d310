package config

import (
	"slices"
	"strings"

	"github.com/genhcl/genhcl/internal/check"
)

// account is as much as a config tells of the account that it is for. Two may be the same
// unless they have different IDs or, where one lacks an ID, different profiles.
type account struct{ id, profile string }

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
	if a.id != "" {
		return []group{{}, {byProfile, a.profile}, {byID, a.id}}
	}
	return []group{{}, {byProfile, a.profile}, {noID, ""}, {noIDWithProfile, a.profile}}
}

// rivals returns the groups of the accounts that may be the same.
func (a account) rivals() []group {
	switch {
	case a.id == "" && a.profile == "":
		return []group{{}}
	case a.id == "":
		return []group{{byProfile, ""}, {byProfile, a.profile}}
	case a.profile == "":
		return []group{{byID, a.id}, {noID, ""}}
	}
	return []group{{byID, a.id}, {noIDWithProfile, ""}, {noIDWithProfile, a.profile}}
}

type owner struct {
	folder  string
	account account
}

// registry holds who has claimed each thing. Most have one owner. One that thousands of
// accounts each have, such as a role of a fixed name, must be as quick to look up.
type registry struct {
	first map[thing]*owner
	later map[thing]map[group]*owner
}

func newRegistry() registry {
	return registry{first: map[thing]*owner{}, later: map[thing]map[group]*owner{}}
}

// claim notes an owner, or returns an earlier one that may be in the same account.
func (r registry) claim(t thing, by *owner) *owner {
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
func (r registry) add(folder string, h holdings) (clashes check.Problems) {
	inAccount := &owner{folder, h.account}
	for _, c := range h.claims {
		if strings.HasPrefix(c.kind, "the IAM") { // which ignores case
			c.name = strings.ToLower(c.name)
		}
		by := inAccount
		if c.anyAccount {
			by = &owner{folder: folder}
		}
		other := r.claim(c.thing, by)
		if other == nil {
			continue
		}
		if !c.anyAccount && (other.account.id == "" || h.account.id == "") {
			c.wayOut += "; if they are in different accounts, give each its cluster.arn"
		}
		clashes.Addf(c.field, "would share %s %s with %s.%s; %s", c.kind, c.shown, fleetKey, other.folder, c.wayOut)
	}
	return clashes
}
