package tf

import (
	"fmt"
	"slices"
	"strings"
)

// Unique says that a resource creates something under a name of which an account can have only
// one, whatever its case. Writing a stack in which two resources may create the same is an error.
// Names that are expressions are the same only if they are spelled the same.
type Unique struct {
	// Kind is what the resource creates, as an error calls it: "the IAM role".
	Kind string
	// Attribute is the resource's attribute that holds the name.
	Attribute string
	// Within is what the name is unique in, besides the account.
	Within String
	// Account is what is known of the account, the surest first: its ID, then perhaps a login.
	// An item that is not known is empty. The first item that both resources know says whether
	// their accounts are the same. With no such item, they count as the same.
	Account []string
	// Field is the setting that gives the name, and WayOut says what to do with it.
	Field, WayOut string
	// AccountField is the setting that would give the first item of Account.
	AccountField string
}

// sharesAccount reports whether two accounts may be the same, and whether that is certain.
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

// nameOwners holds the resources so far that create each name.
type nameOwners map[uniqueName][]nameOwner

// claim notes the name in a resource's block, or reports an earlier resource that has it.
func (owners nameOwners) claim(meta *Meta, b *block) error {
	u := meta.Unique
	if u == nil || meta.ForEach != nil { // under ForEach, one spelling is many names or none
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
	key, address := uniqueName{u.Kind, ignoringCase(u.Within), ignoringCase(name)}, b.address()
	for _, other := range owners[key] {
		may, certain := u.sharesAccount(other.Unique)
		if !may || other.address == address { // an address that is declared twice has its own error
			continue
		}
		wayOut := u.WayOut
		if !certain && u.AccountField != "" {
			wayOut += "; if they are in different accounts, give each its " + u.AccountField
		}
		return fmt.Errorf("%s: would share %s %s with %s; %s", u.Field, u.Kind, name, other.address, wayOut)
	}
	owners[key] = append(owners[key], nameOwner{address, u})
	return nil
}

// ignoringCase spells s with its text in lower case. An expression keeps its case: var.a is not var.A.
func ignoringCase(s String) string {
	return template(s, func(text string, _ bool) string { return strings.ToLower(text) })
}
