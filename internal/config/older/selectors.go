package older

import (
	"slices"
	"strings"

	"github.com/genhcl/genhcl/infra/nodeclass"
	"github.com/genhcl/genhcl/internal/aws/facts"
	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/internal/karpenter/releases"
	"github.com/genhcl/genhcl/release"
	"github.com/genhcl/genhcl/tf"
)

// term is a term for any kind of resource. An AMI's term has the fields of the others too.
type term = nodeclass.AMITerm

// terms converts the selector of an AWSNodeTemplate. In a selector's value a comma means "or", so there is a term for
// each combination of values. The result is nil if the selector is empty.
func (o object) terms(field string, selector tf.Map) []term {
	o.moved(field+"Terms", field)
	if selector.IsEmpty() {
		return nil
	}
	terms := []term{{Tags: selector}}
	if selector.Expression().IsZero() {
		terms[0] = term{}
	}
	keyOf, keys := map[string]string{}, 0 // keyOf maps a field of a term to the selector's key for it
	for key, value := range selector.Known() {
		keys++
		terms = combine(terms, value, func(t term, one tf.String) term {
			switch {
			case key == "aws-ids" || key == "aws::ids":
				t.ID, keyOf["id"] = one, key
			case key == "aws::name" && field == "amiSelector":
				t.Name, keyOf["name"] = one, key
			case key == "aws::owners" && field == "amiSelector":
				t.Owner, keyOf["owner"] = one, key
			default:
				t.Tags = t.Tags.With(key, one)
			}
			return t
		})
	}
	prefixedIDs := releases.PrefixedNetworkIDs
	if field == "amiSelector" {
		prefixedIDs = releases.PrefixedAMIIDs
	}
	switch {
	case keyOf["id"] != "" && keys > 1:
		o.failf(field, "has %s beside other keys, which Karpenter refuses; keep either the IDs or the other keys",
			keyOf["id"])
	case keyOf["id"] == "aws::ids" && o.writes(release.Alpha) && !o.in(prefixedIDs):
		o.failf(field+".aws::ids", "%v; write aws-ids", check.Needs(o.Release, prefixedIDs, "this key"))
	case len(terms) > facts.MaxSelectorTerms && !o.writes(release.Alpha):
		o.failf(field, "has more than %d values or combinations of values, and after Karpenter 0.31 each is one of at "+
			"most %[1]d terms; give the resources a common tag, and select that", facts.MaxSelectorTerms)
	}
	// If the template has more terms, its own release still gets the selector as it is.
	terms = terms[:min(len(terms), facts.MaxSelectorTerms)]
	for i := range terms {
		if keyOf["owner"] != "" && keys == 1 { // a term cannot have only an owner
			terms[i].Name = tf.Text("*")
		}
		at := field + "Terms." + check.Index(i)
		o.moved(at, field)
		o.moved(at+".tags", field)
		for inTerm, key := range keyOf {
			o.moved(at+"."+inTerm, field, key)
		}
	}
	return terms
}

// combine returns each of the terms with each value of a list with commas. with adds one value to a term. The result
// has at most one term too many, so that a long selector takes no time.
func combine(terms []term, list tf.String, with func(term, tf.String) term) (combined []term) {
	choices := []tf.String{list}
	if text, literal := list.Literal(); literal {
		choices = nil
		for value := range strings.SplitSeq(text, ",") {
			choices = append(choices, tf.Text(strings.TrimSpace(value)))
		}
	}
	for _, t := range terms {
		for _, choice := range choices {
			if len(combined) <= facts.MaxSelectorTerms {
				combined = append(combined, with(t, choice))
			}
		}
	}
	return combined
}

// withoutCommas returns a term for each combination of values in the tags of the given terms. tagsOf returns the
// address of a term's tags.
func withoutCommas[T any](o object, field string, written []T, tagsOf func(*T) *tf.Map) (all []T) {
	for i, t := range written {
		combined := []term{{Tags: *tagsOf(&t)}}
		for key, value := range tagsOf(&t).Known() {
			combined = combine(combined, value, func(t term, one tf.String) term {
				return term{Tags: t.Tags.With(key, one)}
			})
		}
		for _, one := range combined {
			*tagsOf(&t) = one.Tags
			o.moved(field+"."+check.Index(len(all)), field, check.Index(i))
			all = append(all, t)
		}
	}
	if len(written) == 0 || len(written) > facts.MaxSelectorTerms {
		return written
	}
	return slices.Clip(all[:min(len(all), facts.MaxSelectorTerms)])
}
