package nodeclass

import (
	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/internal/karpenter/nodes"
	"github.com/genhcl/genhcl/internal/karpenter/releases"
	"github.com/genhcl/genhcl/internal/terraform/fields"
	"github.com/genhcl/genhcl/release"
)

// checkExpressions reports each expression whose value genhcl would need, to choose an AMI or to convert the class to
// the API of release v.
func (s classSpec) checkExpressions(v release.Version) error {
	var problems check.Problems
	for _, field := range []string{"amiSelectorTerms", "subnetSelectorTerms", "securityGroupSelectorTerms"} {
		if s.Expressions[field].IsExpression() {
			problems.Nest(field, nodes.NeedsValue(v, releases.BetaOrLater))
		}
	}
	switch alias, _ := s.alias(); {
	case !s.Expressions["amiFamily"].IsExpression():
	case s.AMISelectorTerms == nil:
		problems.Addf("amiFamily", "takes an expression only together with amiSelectorTerms, because genhcl chooses "+
			"the default AMI by the family; set amiSelectorTerms too, or write the family itself")
	case !alias.IsZero():
		problems.Nest("amiFamily", nodes.NeedsValue(v, releases.V1))
	}
	if s.Expressions["amiSelectorTerms"].IsExpression() && s.AMIFamily == "" {
		problems.Nest("amiSelectorTerms", check.Needs(v, releases.V1, "an expression without amiFamily"))
	}
	return problems.Err()
}

// withMetadataDefaults returns the spec with [metadataDefaults] in place of null, for an API before v1.
func (s classSpec) withMetadataDefaults(v release.Version) classSpec {
	if v.API() == release.V1 {
		return s
	}
	for _, option := range metadataDefaults {
		s.Expressions = fields.OrDefault(s.Expressions, "metadataOptions."+option.Key.String(), option.Value)
	}
	return s
}
