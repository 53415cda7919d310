package eks

import (
	"crypto/sha256"
	"encoding/hex"
	"strings"

	"github.com/genhcl/genhcl/internal/aws"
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
		return tf.Concat(tf.Text(prefix), tf.Text(base[:min(room, len(base))]), tf.Text("-"), s.hash)
	}
	return tf.Concat(tf.Text(prefix), first(room, s.base), tf.Text("-"), s.hash)
}

func first(count int, of tf.String) tf.String {
	return tf.Call("substr", of, tf.Number(0), tf.Number(count))
}

func (s *Scope) findNameParts() {
	if s.base = s.Config.Name.Or(s.ClusterName); s.Config.Name.Optional() {
		s.base = s.shared("name", s.base)
	}
	hashed := tf.Format("%s/%s", s.Region, s.base)
	if text, ok := hashed.Literal(); ok {
		sum := sha256.Sum256([]byte(text))
		s.hash = tf.Text(hex.EncodeToString(sum[:hashDigits/2]))
	} else {
		s.hash = s.shared("hash", first(hashDigits, tf.Call("sha256", hashed)))
	}
}

// NameAfter is [Scope.Name] for one of several names that the user may give a
// prefix for, to be followed by suffix.
func (s *Scope) NameAfter(prefix tf.String, suffix, purpose string, longest int) tf.String {
	if !prefix.IsZero() {
		return tf.Concat(prefix, tf.Text(suffix))
	}
	return s.Name(tf.String{}, purpose, longest)
}

// Label returns the last part of a resource's address. It is stored in users'
// state, so a purpose must never be renamed.
func (s *Scope) Label(purpose string) string {
	return s.Prefix + "_" + strings.ReplaceAll(purpose, "-", "_")
}

// Meta returns the Terraform identity of one of the AWS provider's resources.
func (s *Scope) Meta(purpose string) tf.Meta {
	meta := tf.Meta{Label: s.Label(purpose)}
	if alias := s.Config.Provider.Alias; alias != "" {
		meta.Provider = "aws." + alias
	}
	return meta
}

// ARN returns the ARN of something in the cluster's region and account.
func (s *Scope) ARN(service string, resource tf.String) tf.String {
	return tf.Format("arn:%s:%s:%s:%s:%s", s.Partition, tf.Text(service), s.Region, s.Account, resource)
}

// IAMARN returns the ARN of something that IAM holds for the cluster's account.
func (s *Scope) IAMARN(resource tf.String) tf.String {
	return tf.Format("arn:%s:iam::%s:%s", s.Partition, s.Account, resource)
}

// Principal returns the name by which policies know a service, such as "ec2".
func (s *Scope) Principal(service string) tf.String {
	return aws.ByRegion(s.Region, func(p aws.Partition) string { return p.Principal(service) })
}

// Host returns the regional endpoint of a service, such as "sqs".
func (s *Scope) Host(service string) tf.String {
	return tf.Format("%s.%s.%s", tf.Text(service), s.Region, aws.ByRegion(s.Region, func(p aws.Partition) string { return p.DNSSuffix }))
}
