package nodeclass

import (
	"errors"
	"slices"
	"strings"

	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/internal/karpenter/nodes"
	"github.com/genhcl/genhcl/internal/karpenter/releases"
	"github.com/genhcl/genhcl/internal/terraform/values"
	"github.com/genhcl/genhcl/release"
	"github.com/genhcl/genhcl/tf"
)

// metadataDefaults are the defaults of metadataOptions in v1. genhcl writes them out for older APIs, whose defaults are
// less safe: they let pods reach the instance metadata service. Also, if an AWSNodeTemplate sets one option, the other
// options get EC2's defaults, which require no token.
var metadataDefaults = tf.Object{}.
	With("httpEndpoint", tf.Text("enabled")).
	With("httpProtocolIPv6", tf.Text("disabled")).
	With("httpPutResponseHopLimit", tf.Number(1)).
	With("httpTokens", tf.Text("required"))

// toBeta converts spec from the API v1 to v1beta1. spec must be s as an object, with its defaults added.
func (s classSpec) toBeta(spec tf.Object) tf.Object {
	if alias, _ := s.alias(); !alias.IsZero() {
		spec = values.Set(values.Without(spec, "amiSelectorTerms"), "amiFamily", tf.Text(s.family().name))
	}
	options, _ := values.Get(spec, "metadataOptions").(tf.Object)
	return values.Set(values.Without(spec, "kubelet"), "metadataOptions", values.Merge(metadataDefaults, options))
}

// toNodeTemplate converts a v1beta1 spec to the spec of a v1alpha1 AWSNodeTemplate, which has one selector in place of
// each list of terms. If a list of terms is a Terraform expression, it was built from the subnet or security group IDs
// in w, so the selector is built from the same IDs.
func toNodeTemplate(spec tf.Object, w *Wiring, v release.Version) (tf.Object, error) {
	var problems check.Problems
	for _, target := range []struct {
		kind string
		ids  tf.List
	}{{"ami", tf.List{}}, {"subnet", w.SubnetIDs}, {"securityGroup", w.SecurityGroupIDs}} {
		field := target.kind + "SelectorTerms"
		var selector tf.Value
		switch terms := values.Get(spec, field).(type) {
		case tf.String:
			selector = tf.Object{}.With(idsKey, joinWithCommas(target.ids))
		case tf.Tuple:
			selector = toSelector(terms, target.kind != "ami")
			if selector == nil && len(terms) > 0 {
				problems.Nest(field, check.Needs(v, releases.BetaOrLater, "this mix of terms"))
			}
		}
		spec = values.Set(values.Without(spec, field), target.kind+"Selector", selector)
	}
	return spec, problems.Err()
}

// idsKey is the selector key for a list of IDs. The key has other spellings, but only this spelling works in every
// release with the alpha API.
const idsKey = "aws-ids"

// toSelector returns the alpha selector that is equivalent to a list of terms, or nil if there is none. A selector is
// like a single term, except that it can list several IDs with commas. If commaMeansOr is true, it can also list
// several values of one tag.
func toSelector(terms tf.Tuple, commaMeansOr bool) tf.Value {
	var ids, tagValues []tf.String
	var keys []string
	for _, term := range terms {
		if id, ok := values.Get(term, "id").(tf.String); ok {
			ids = append(ids, id)
		}
		if tags, _ := values.Get(term, "tags").(tf.Object); len(tags) == 1 {
			value, _ := tags[0].Value.(tf.String)
			keys, tagValues = append(keys, tags[0].Key.String()), append(tagValues, value)
		}
	}
	switch {
	case len(terms) == 0:
	case len(ids) == len(terms):
		return tf.Object{}.With(idsKey, joinWithCommas(tf.ListOf(ids...)))
	case len(terms) == 1:
		named := values.Set(nil, "aws::name", values.Get(terms[0], "name"))
		named = values.Set(named, "aws::owners", values.Get(terms[0], "owner"))
		if tags, ok := values.Get(terms[0], "tags").(tf.String); ok {
			return tf.Call("merge", tags, named)
		}
		tags, _ := values.Get(terms[0], "tags").(tf.Object)
		return values.Merge(tags, named)
	case commaMeansOr && len(keys) == len(terms) && len(slices.Compact(keys)) == 1:
		return tf.Object{}.With(keys[0], joinWithCommas(tf.ListOf(tagValues...)))
	}
	return nil
}

// joinWithCommas joins a list's items with commas. The result is an expression if the list or any item is.
func joinWithCommas(list tf.List) tf.String {
	parts, _ := list.Items()
	texts := make([]string, len(parts))
	for i, item := range parts {
		texts[i] = item.String()
	}
	if !list.Expression().IsZero() || slices.ContainsFunc(parts, tf.String.IsExpression) {
		return tf.Call("join", tf.Text(","), list)
	}
	return tf.Text(strings.Join(texts, ","))
}

// checkReleaseSupport reports the fields and values of the class that release v does not support. user is the spec as
// an object.
func (s classSpec) checkReleaseSupport(user tf.Object, v release.Version) error {
	var problems check.Problems
	// An older release counts the instance store on Bottlerocket too, but the user data must set the disks up.
	if s.InstanceStorePolicy != "" && s.family().name == bottlerocket.name && s.UserData.IsZero() {
		problems.Nest("instanceStorePolicy",
			check.Needs(v, releases.BottlerocketRAID, "with Bottlerocket and no user data that sets up the disks, this field"))
	}
	if !s.InstanceProfile.IsZero() && v.In(releases.NoClassProfile) {
		problems.Nest("instanceProfile", check.Needs(v, releases.ClassProfile, "this field"))
	}
	if !s.Role.IsZero() && v.API() == release.Alpha {
		problems.Addf("role", "%v; remove it to use genhcl's node role, or name the role's profile in instanceProfile",
			check.Needs(v, releases.BetaOrLater, "this field"))
	}
	problems.Nest("", check.SupportedFields(user, v, releases.ClassFields))
	for key := range s.Tags.Known() {
		span, reserved := releases.ReservedTags[key]
		// A template that already has the cluster's tag keeps it for as long as its release allows that.
		keeps := nodes.IsOriginal(s.Original, v) && !v.In(releases.ReservedClusterTag)
		if (reserved && v.In(span)) || (strings.HasPrefix(key, "kubernetes.io/cluster") && !keeps) {
			problems.At([]string{"tags", key}, errors.New("is a tag that Karpenter sets itself; remove it"))
		}
	}
	for path, value := range values.Walk(user) {
		if len(path) == 4 && path[2] == "tags" && strings.Contains(values.Text(value), ",") {
			problems.At(path, check.Needs(v, releases.CommaInTagValue, "a value with a comma"))
		}
	}
	return problems.Err()
}
