package eks

import (
	"crypto/sha256"
	"encoding/hex"
	"strings"

	"github.com/genhcl/genhcl/tf"
)

const hashDigits = 8

// Name returns given if it is set, and otherwise derives
// karpenter-PURPOSE-NAME-HASH, with NAME cut so that the whole fits in longest.
//
// HASH covers the region and the uncut name. It keeps clusters apart where NAME
// alone would not: IAM is global and ignores case, and long names share a start.
func (s *Scope) Name(given tf.String, purpose string, longest int) tf.String {
	if !given.IsZero() {
		return given
	}
	prefix := "karpenter-" + purpose + "-"
	room := max(0, longest-len(prefix)-len("-")-hashDigits)
	if base, ok := s.base.Literal(); ok {
		sum := sha256.Sum256([]byte(s.Region + "/" + base))
		return tf.Text(prefix + base[:min(room, len(base))] + "-" + hex.EncodeToString(sum[:])[:hashDigits])
	}
	first := func(n int, of tf.String) tf.String { return tf.Call("substr", of, tf.Number(0), tf.Number(n)) }
	sum := tf.Call("sha256", tf.Format("%s/%s", tf.Text(s.Region), s.base))
	return tf.Format("%s%s-%s", tf.Text(prefix), first(room, s.base), first(hashDigits, sum))
}

// NameAfter is [Scope.Name] for one of several names that the user may give a
// prefix for, to be followed by suffix.
func (s *Scope) NameAfter(prefix tf.String, suffix, purpose string, longest int) tf.String {
	if !prefix.IsZero() {
		return tf.Concat(prefix, tf.Text(suffix))
	}
	return s.Name(tf.String{}, purpose, longest)
}

// Meta returns the Terraform identity of a resource. Its label is stored in
// users' state, so a purpose must never be renamed.
func (s *Scope) Meta(purpose string) tf.Meta {
	return tf.Meta{Label: "karpenter_" + strings.ReplaceAll(purpose, "-", "_")}
}

// MetaInCluster is [Scope.Meta] for what needs the cluster to exist. If the config
// gives both an ARN and a name, and either refers to something, it has
// Terraform check that they agree, and so wait for whatever makes the cluster.
func (s *Scope) MetaInCluster(purpose string) tf.Meta {
	meta := s.Meta(purpose)
	if arn, name := s.Config.Cluster.ARN, s.Config.Cluster.Name; !arn.IsZero() && !name.IsZero() && (arn.HasReference() || name.HasReference()) {
		meta.Lifecycle.Preconditions = []tf.Condition{{
			Test:    tf.Call("endswith", arn, tf.Format(":cluster/%s", name)),
			Message: tf.Text("cluster.arn and cluster.name name different clusters."),
		}}
	}
	return meta
}

// ARN returns the ARN of something in the cluster's region and account.
func (s *Scope) ARN(service string, resource tf.String) tf.String {
	return tf.Concat(tf.Text("arn:"+s.Partition+":"+service+":"+s.Region+":"), s.Account, tf.Text(":"), resource)
}

// IAMARN returns the ARN of something that IAM holds for the cluster's account.
func (s *Scope) IAMARN(resource tf.String) tf.String {
	return tf.Concat(tf.Text("arn:"+s.Partition+":iam::"), s.Account, tf.Text(":"), resource)
}

// Principal returns the name by which policies know a service, such as "ec2".
func (s *Scope) Principal(service string) string { return s.partition.Principal(service) }

// Host returns the regional endpoint of a service, such as "sqs".
func (s *Scope) Host(service string) string {
	return service + "." + s.Region + "." + s.partition.DNSSuffix
}
