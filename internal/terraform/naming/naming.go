// Package naming derives the cloud names of a cluster's resources, and their labels in Terraform. Start at [New].
//
// Users' state contains both the names and the labels. A changed name or label would replace resources, so the scheme
// must never change.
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

// The default names and keys of the Kubernetes Secrets that users create for the controller.
const (
	AzureTokenSecret = "karpenter-bootstrap-token"
	AzureTokenKey    = "token"
	AlibabaIDKey     = "id"
	AlibabaSecretKey = "secret"
)

const hashDigits = 8

// Names derives the names and labels of one cluster's resources.
type Names struct {
	// Prefix starts every label.
	Prefix     string
	base, hash tf.String
}

// New returns the Names of a cluster. Resource names are derived from name, or from cluster if name is unset. They end
// in a hash that includes the region, so that clusters of the same name in two regions do not clash.
func New(prefix string, name, cluster, region tf.String) Names {
	n := Names{Prefix: cmp.Or(prefix, DefaultPrefix), base: name.Or(cluster)}
	if name.Optional() {
		n.base = n.Shared("name", baseComment, n.base)
	}
	hashed := tf.Format("%s/%s", region, n.base)
	if text, ok := hashed.Literal(); ok {
		n.hash = tf.Text(Hash(text))
	} else {
		n.hash = n.Shared("hash", baseComment, prefixOf(hashDigits, tf.Call("sha256", hashed)))
	}
	return n
}

// Hash returns the first 8 hex digits of the text's SHA-256.
func Hash(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:hashDigits/2])
}

// Name returns karpenter-PURPOSE-NAME-HASH, with NAME shortened so that the result has at most maxLength characters.
func (n Names) Name(purpose string, maxLength int) tf.String {
	prefix := "karpenter-" + purpose + "-"
	room := max(0, maxLength-len(prefix)-len("-")-hashDigits)
	return tf.Concat(tf.Text(prefix), prefixOf(room, n.base), tf.Text("-"), n.hash)
}

// FixForClash returns the config key to change when two clusters give a resource the same name, and advice for the
// error message. field is the key that overrides the derived name, and override is the value of that key.
func FixForClash(override tf.String, field string) (key, fix string) {
	if override.IsZero() {
		return "name", "give each cluster a name of its own"
	}
	return field, "set a different value for each cluster, or remove this key to get the default"
}

// prefixOf returns the first count characters of text, which may be an expression.
func prefixOf(count int, text tf.String) tf.String {
	if literal, ok := text.Literal(); ok {
		return tf.Text(literal[:min(count, len(literal))])
	}
	return tf.Call("substr", text, tf.Number(0), tf.Number(count))
}

// Label returns the last part of a resource's Terraform address: PREFIX_PURPOSE.
func (n Names) Label(purpose string) string {
	return n.Prefix + "_" + strings.ReplaceAll(purpose, "-", "_")
}

// Meta returns a resource's label and, if alias is not empty, the provider configuration that the resource uses.
func (n Names) Meta(purpose, provider, alias string) tf.Meta {
	meta := tf.Meta{Label: n.Label(purpose)}
	if alias != "" {
		meta.Provider = provider + "." + alias
	}
	return meta
}

// Subject returns the subject claim of the tokens that Kubernetes issues to a service account.
func Subject(namespace, serviceAccount string) string {
	return "system:serviceaccount:" + namespace + ":" + serviceAccount
}
