package tf

import (
	"fmt"
	"slices"
	"strings"
)

// Unique says that a resource creates an object whose name must be unique in its account, ignoring case.
// Writing a stack fails if two resources may create the same object. Two names that are expressions count as the
// same only if their source is the same.
type Unique struct {
	// Kind names the object in the error, such as "the IAM role".
	Kind string
	// Attribute is the resource's attribute that contains the name.
	Attribute string
	// Within is optional. Set it if the name must be unique only within part of the account, such as a region.
	Within String
	// Account lists what identifies the account, the most reliable item first: the account ID, then perhaps a login.
	// An unknown item is empty. To compare the accounts of two resources, the first item that is set in both is used.
	// If there is no such item, the accounts count as the same.
	Account []string
	// Field is the config key that sets the name, and WayOut tells the user how to fix a conflict. Both go in the
	// error.
	Field, WayOut string
	// AccountField is the config key that sets the account ID. If the two resources might be in different accounts, the
	// error tells the user to set this key.
	AccountField string
}

// sharesAccount reports whether two resources may be in the same account, and whether the answer is certain.
func (u *Unique) sharesAccount(other *Unique) (may, certain bool) {
	for i := range min(len(u.Account), len(other.Account)) {
		if u.Account[i] != "" && other.Account[i] != "" {
			return u.Account[i] == other.Account[i], i == 0
		}
	}
	return true, false
}

type uniqueName struct{ kind, within, name string }

type nameOwner struct {
	address string
	*Unique
}

// nameOwners maps each name to the resources, among those seen so far, that create an object with that name.
type nameOwners map[uniqueName][]nameOwner

// claim records the unique name in a resource's block. It returns an error if an earlier resource has the same name.
func (owners nameOwners) claim(meta *Meta, b *block) error {
	u := meta.Unique
	if u == nil || meta.ForEach != nil { // with ForEach, one expression stands for any number of names
		return nil
	}
	at := slices.IndexFunc(b.attrs, func(a attribute) bool { return a.name == u.Attribute })
	if at < 0 {
		return nil
	}
	name, _ := b.attrs[at].value.(String)
	if name.IsZero() {
		return nil
	}
	key, address := uniqueName{u.Kind, lowerCase(u.Within), lowerCase(name)}, b.address()
	for _, other := range owners[key] {
		may, certain := u.sharesAccount(other.Unique)
		if !may || other.address == address { // an address that is declared twice has its own error
			continue
		}
		fix := u.WayOut
		if !certain && u.AccountField != "" {
			fix += "; if they are in different accounts, each cluster must set " + u.AccountField
		}
		return fmt.Errorf("%s: would share %s %s with %s; %s", u.Field, u.Kind, name, other.address, fix)
	}
	owners[key] = append(owners[key], nameOwner{address, u})
	return nil
}

// lowerCase returns s with its literal text in lower case. An expression keeps its case: var.a is not var.A.
func lowerCase(s String) string { return s.display(strings.ToLower) }
