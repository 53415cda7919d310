// Package naming derives the names of a cluster's resources, and their labels in Terraform.
// Users' state holds both, so neither may ever change.
package naming

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"strings"

	"github.com/genhcl/genhcl/tf"
)

// The defaults that every cloud shares.
const (
	DefaultPrefix         = "karpenter"
	DefaultNamespace      = "kube-system"
	DefaultServiceAccount = "karpenter"
)

// The defaults for the Secrets that users make.
const (
	AzureTokenSecret = "karpenter-bootstrap-token"
	AzureTokenKey    = "token"
	AlibabaIDKey     = "id"
	AlibabaSecretKey = "secret"
)

const hashDigits = 8

// Names is the scheme of one cluster.
type Names struct {
	// Prefix starts every label.
	Prefix     string
	base, hash tf.String
}

// New returns the scheme whose base is name, or without that what the cluster is called.
func New(prefix string, name, cluster, region tf.String) Names {
	n := Names{Prefix: cmp.Or(prefix, DefaultPrefix), base: name.Or(cluster)}
	if name.Optional() {
		n.base = n.Shared("name", n.base)
	}
	hashed := tf.Format("%s/%s", region, n.base)
	if text, ok := hashed.Literal(); ok {
		n.hash = tf.Text(Hash(text))
	} else {
		n.hash = n.Shared("hash", first(hashDigits, tf.Call("sha256", hashed)))
	}
	return n
}

// Hash returns the first hex digits of the text's SHA-256.
func Hash(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:hashDigits/2])
}

// Name derives karpenter-PURPOSE-NAME-HASH, with NAME cut so that the whole fits in longest.
func (n Names) Name(purpose string, longest int) tf.String {
	prefix := "karpenter-" + purpose + "-"
	room := max(0, longest-len(prefix)-len("-")-hashDigits)
	if base, ok := n.base.Literal(); ok {
		return tf.Concat(tf.Text(prefix), tf.Text(base[:min(room, len(base))]), tf.Text("-"), n.hash)
	}
	return tf.Concat(tf.Text(prefix), first(room, n.base), tf.Text("-"), n.hash)
}

// WayOutOfClash returns the key to change when two clusters have one name, and how. given is the
// value of field, which replaces the derived name.
func WayOutOfClash(given tf.String, field string) (key, wayOut string) {
	if given.IsZero() {
		return "name", "give each cluster a name of its own"
	}
	return field, "give each its own, or leave it to be derived"
}

func first(count int, of tf.String) tf.String {
	return tf.Call("substr", of, tf.Number(0), tf.Number(count))
}

// Label returns the last part of a resource's address.
func (n Names) Label(purpose string) string {
	return n.Prefix + "_" + strings.ReplaceAll(purpose, "-", "_")
}

// Meta returns the identity of a provider's resource. The alias may be empty.
func (n Names) Meta(purpose, provider, alias string) tf.Meta {
	meta := tf.Meta{Label: n.Label(purpose)}
	if alias != "" {
		meta.Provider = provider + "." + alias
	}
	return meta
}

// Shared gives an expression that many resources need a local value of its own.
func (n Names) Shared(purpose string, value tf.String) tf.String {
	if !value.IsExpression() {
		return value
	}
	return tf.Local(n.Label(purpose), value)
}

// Subject returns the name by which a cluster's tokens know a service account.
func Subject(namespace, serviceAccount string) string {
	return "system:serviceaccount:" + namespace + ":" + serviceAccount
}
