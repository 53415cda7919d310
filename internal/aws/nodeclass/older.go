package nodeclass

import (
	"slices"
	"strings"

	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/internal/karpenter/releases"
	"github.com/genhcl/genhcl/internal/terraform/values"
	"github.com/genhcl/genhcl/release"
	"github.com/genhcl/genhcl/tf"
)

// metadataDefaults are v1's. Older releases let pods reach the service, and one
// option in an AWSNodeTemplate leaves the others to EC2, which asks for no token.
var metadataDefaults = tf.Object{}.
	With("httpEndpoint", tf.Text("enabled")).
	With("httpProtocolIPv6", tf.Text("disabled")).
	With("httpPutResponseHopLimit", tf.Number(1)).
	With("httpTokens", tf.Text("required"))

// inBeta reshapes the v1 form of a filled spec.
func (s classSpec) inBeta(spec tf.Object) tf.Object {
	if alias, _ := s.alias(); !alias.IsZero() {
		spec = values.Set(values.Without(spec, "amiSelectorTerms"), "amiFamily", tf.Text(s.family().name))
	}
	options, _ := values.Get(spec, "metadataOptions").(tf.Object)
	return values.Set(values.Without(spec, "kubelet"), "metadataOptions", values.Merge(metadataDefaults, options))
}

// asTemplate reshapes the beta form as an AWSNodeTemplate's. A list of terms that is an
// expression is made from the IDs that are given beside it.
func asTemplate(spec tf.Object, w Wiring, v release.Version) (tf.Object, error) {
	var problems check.Problems
	for _, of := range []struct {
		kind string
		ids  tf.List
	}{{"ami", tf.List{}}, {"subnet", w.SubnetIDs}, {"securityGroup", w.SecurityGroupIDs}} {
		field := of.kind + "SelectorTerms"
		var selector tf.Value
		switch terms := values.Get(spec, field).(type) {
		case tf.String:
			selector = tf.Object{}.With(idsKey, joined(of.ids))
		case tf.Tuple:
			if selector = oneSelector(terms, of.kind != "ami"); selector == nil && len(terms) > 0 {
				problems.Nest(field, check.Needs(v, releases.BetaOrLater, "this mix of terms"))
			}
		}
		spec = values.Set(values.Without(spec, field), of.kind+"Selector", selector)
	}
	return spec, problems.Err()
}

// idsKey is the spelling that every alpha release reads.
const idsKey = "aws-ids"

// oneSelector says the same as a list of terms, or is nil. A selector is one term, in which
// IDs and, if orsTags, the values of one tag can be joined by commas.
func oneSelector(terms tf.Tuple, orsTags bool) tf.Value {
	var ids, items []tf.String
	var keys []string
	for _, term := range terms {
		if id, ok := values.Get(term, "id").(tf.String); ok {
			ids = append(ids, id)
		}
		if tags, _ := values.Get(term, "tags").(tf.Object); len(tags) == 1 {
			value, _ := tags[0].Value.(tf.String)
			keys, items = append(keys, tags[0].Key.String()), append(items, value)
		}
	}
	switch {
	case len(terms) == 0:
	case len(ids) == len(terms):
		return tf.Object{}.With(idsKey, joined(tf.ListOf(ids...)))
	case len(terms) == 1:
		named := values.Set(values.Set(nil, "aws::name", values.Get(terms[0], "name")), "aws::owners", values.Get(terms[0], "owner"))
		if tags, ok := values.Get(terms[0], "tags").(tf.String); ok {
			return tf.Call("merge", tags, named)
		}
		tags, _ := values.Get(terms[0], "tags").(tf.Object)
		return values.Merge(tags, named)
	case orsTags && len(keys) == len(terms) && len(slices.Compact(keys)) == 1:
		return tf.Object{}.With(keys[0], joined(tf.ListOf(items...)))
	}
	return nil
}

func joined(list tf.List) tf.String {
	items, _ := list.Items()
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = item.String()
	}
	if !list.Expression().IsZero() || slices.ContainsFunc(items, tf.String.IsExpression) {
		return tf.Call("join", tf.Text(","), list)
	}
	return tf.Text(strings.Join(texts, ","))
}
