package cloud

import (
	"strings"

	"github.com/genhcl/genhcl/internal/terraform/naming"
	"github.com/genhcl/genhcl/tf"
)

// Resource identifies something that only one Terraform state can own. If two clusters of a fleet have the same
// Resource, the second apply fails. Worse, the second apply may take the resource over, and destroying one cluster then
// deletes what the other needs.
type Resource struct {
	// Kind is what messages call the resource, such as "the queue".
	Kind string
	// Within is the scope in which Name must be unique, such as a region.
	Within, Name string
}

// Claim says that a cluster owns a resource.
type Claim struct {
	Resource
	// DisplayName is the name for messages. It keeps its case, even if Name has been lowercased for comparison.
	DisplayName string
	// AnyAccount is true if the resource belongs to no cloud account, so clusters in different accounts conflict too.
	AnyAccount bool
	// Field is the config key that a conflict is reported at, and Fix says how to resolve the conflict.
	Field, Fix string
}

// Account identifies a cluster's cloud account, as far as the config tells. Either field may be empty. Two accounts are
// known to differ if both have an ID and the IDs differ. If an ID is missing, they differ if both have a profile and
// the profiles differ.
type Account struct{ ID, Profile string }

// Claims lists the resources that one cluster owns. The config loader compares the Claims of a fleet's clusters, to
// find resources that two clusters would share.
type Claims struct {
	Account Account
	// AccountKey is the config key that tells genhcl the account, such as cluster.arn. Error messages suggest setting
	// it.
	AccountKey string
	// IDScope is the scope in which the IDs of imported resources are unique. On AWS it is the partition.
	IDScope tf.String
	List    []Claim
}

// Claims returns the resources that the cluster owns, except those whose names only Terraform knows.
func (c *Cluster) Claims() Claims {
	claims := c.claims(c)
	if !c.installsController() || c.Kind != Root {
		return claims
	}
	if target := c.install.Provider.Cluster; !target.Kubeconfig.IsZero() {
		context := target.Context.Or(tf.Text("that is current")).String()
		claims.List = append(claims.List, Claim{
			Resource:    Resource{"the kubeconfig's context", target.Kubeconfig.String(), context},
			DisplayName: context, AnyAccount: true,
			Field: "install.kubeconfig", Fix: "give each cluster its own install.context",
		})
	}
	return claims
}

// Add records that the cluster owns a resource; [Claim] describes the arguments. It does nothing if within or name is a
// Terraform expression, which cannot be compared.
func (cs *Claims) Add(kind string, within, name tf.String, field, fix string) {
	scope, scopeIsKnown := within.Literal()
	text, nameIsKnown := name.Literal()
	if scopeIsKnown && nameIsKnown {
		resource := Resource{kind, scope, text}
		cs.List = append(cs.List, Claim{Resource: resource, DisplayName: text, Field: field, Fix: fix})
	}
}

// addNamed is [Claims.Add] for a resource whose name the user can set. field is the config key for the name, such as
// queue.name, and fieldValue is that key's value. If the key is not set, a conflict is reported at the top-level key
// "name", from which default names are derived.
func (cs *Claims) addNamed(kind string, within, name, fieldValue tf.String, field string) {
	field, fix := naming.FixForClash(fieldValue, field)
	cs.Add(kind, within, name, field, fix)
}

// addUnique is [Claims.Add] for a resource whose kind, scope and error text are in a [tf.Unique]. It does nothing if
// unique is nil.
func (cs *Claims) addUnique(unique *tf.Unique, name tf.String) {
	if unique != nil {
		cs.Add(unique.Kind, unique.Within, name, unique.Field, unique.WayOut)
	}
}

// listOnce is the advice to show when two entries of a fleet are the same Kubernetes cluster.
const listOnce = "list each cluster only once"

// addHelmRelease claims the controller's Helm release in the given Kubernetes cluster, if Terraform installs it.
func (cs *Claims) addHelmRelease(c *Cluster, cluster tf.String) {
	if c.installsController() {
		cs.Add("the Helm release of", cluster, tf.Text(c.install.Controller.Name), "install", listOnce)
	}
}

// ignoreCase lowercases the resources whose Kind starts with kindPrefix, for services that ignore case in names.
func (cs *Claims) ignoreCase(kindPrefix string) {
	for i := range cs.List {
		if resource := &cs.List[i].Resource; strings.HasPrefix(resource.Kind, kindPrefix) {
			resource.Within, resource.Name = strings.ToLower(resource.Within), strings.ToLower(resource.Name)
		}
	}
}
