package cloud

import (
	"strings"

	"github.com/genhcl/genhcl/internal/terraform/naming"
	"github.com/genhcl/genhcl/tf"
)

// Thing is something that only one Terraform state can own. Of two that try, the
// second fails or, worse, takes it over, and destroys it with its own cluster.
type Thing struct{ Kind, Within, Name string }

// Claim is a cluster's hold on a thing.
type Claim struct {
	Thing
	Shown string
	// AnyAccount says that the thing is in no account.
	AnyAccount    bool
	Field, WayOut string
}

// Account is as much as a config tells of the account that it is for. Two may be the same
// unless they have different IDs or, where one lacks an ID, different profiles.
type Account struct{ ID, Profile string }

// Holdings is all that a cluster claims.
type Holdings struct {
	Account Account
	// AccountKey is the config's key that would give the account's ID.
	AccountKey string
	// Realm is what the IDs of imported resources are unique in.
	Realm  tf.String
	Claims []Claim
}

// Holdings leaves out the names that only Terraform knows.
func (s *Setup) Holdings() Holdings {
	h := s.holdings(s)
	if !s.installs() || s.Kind != Root {
		return h
	}
	if via := s.Install.Provider.Cluster; !via.Kubeconfig.IsZero() {
		shown := via.Context.Or(tf.Text("that is current")).String()
		h.Claims = append(h.Claims, Claim{
			Thing: Thing{"the kubeconfig's context", via.Kubeconfig.String(), shown}, Shown: shown, AnyAccount: true,
			Field: "install.kubeconfig", WayOut: "give each cluster its own install.context",
		})
	}
	return h
}

// Add claims a thing, if its name and its place are literal.
func (h *Holdings) Add(kind string, within, name tf.String, field, wayOut string) {
	place, known := within.Literal()
	if text, literal := name.Literal(); literal && known {
		h.Claims = append(h.Claims, Claim{Thing: Thing{kind, place, text}, Shown: text, Field: field, WayOut: wayOut})
	}
}

// named claims what is called by a field if that is given, and otherwise after name.
func (h *Holdings) named(kind string, within, name, given tf.String, field string) {
	field, wayOut := naming.FixForClash(given, field)
	h.Add(kind, within, name, field, wayOut)
}

// unique claims a name that a stack, too, lets only one resource have. Nil claims nothing.
func (h *Holdings) unique(u *tf.Unique, name tf.String) {
	if u != nil {
		h.Add(u.Kind, u.Within, name, u.Field, u.WayOut)
	}
}

// release claims the controller's Helm release, if there is one.
func (h *Holdings) release(s *Setup, cluster tf.String) {
	if s.installs() {
		h.Add("the Helm release of", cluster, tf.Text(s.Install.Controller.Name), "install", "list a cluster once")
	}
}

// ignoreCase makes one thing of the spellings of each whose kind starts so.
func (h *Holdings) ignoreCase(start string) {
	for i := range h.Claims {
		if thing := &h.Claims[i].Thing; strings.HasPrefix(thing.Kind, start) {
			thing.Within, thing.Name = strings.ToLower(thing.Within), strings.ToLower(thing.Name)
		}
	}
}
