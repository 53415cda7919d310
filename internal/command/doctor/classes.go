package doctor

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/genhcl/genhcl/infra/chart"
	"github.com/genhcl/genhcl/internal/aws/account"
)

// This file works out what each node class selects.

// class has the fields of a node class that the checks read.
type class struct {
	AMIFamily, Role, InstanceProfile                                  string
	AssociatePublicIPAddress                                          *bool
	SubnetSelectorTerms, SecurityGroupSelectorTerms, AMISelectorTerms []term
	// An AWSNodeTemplate has these in place of the terms, and may leave everything to a launch template.
	SubnetSelector, SecurityGroupSelector, AMISelector map[string]string
	LaunchTemplate                                     string

	name string
	// unknown lists the fields that the config has no literal value for. liveErr is set if the cluster could not supply
	// them.
	unknown []string
	liveErr error
	// hasDefaultSubnets is true if genhcl chooses the class's subnets, by nodes.subnetIds or the discovery tag.
	hasDefaultSubnets bool
}

func (c class) String() string { return c.name }

// term is one term of a selector. A resource matches if it meets all of the term's fields.
type term struct {
	ID, Name, Owner, Alias, SSMParameter string
	Tags                                 map[string]string
}

// classes returns the config's classes as they are after the next apply, and the cluster's other classes. If the
// cluster cannot be read, that is an error only if the config has none; the check node-classes reports it anyway.
func (e *exam) classes() ([]class, error) {
	return remember(e, "classes", func() (classes []class, _ error) {
		objects, err := e.objects(classKind)
		if objects == nil {
			return nil, err
		}
		for _, o := range objects {
			kept := e.keptOnTakeOver(o.name)
			spec, unknown := o.spec(kept...)
			if err != nil { // the class may be in the cluster, with values of its own
				unknown = append(unknown, kept...)
			}
			c := decode[class](spec)
			c.name, c.unknown, c.liveErr = o.name, unknown, err
			c.hasDefaultSubnets = o.wanted != nil && e.config.NodeClasses[o.name].SubnetSelectorTerms == nil &&
				(o.live == nil || !slices.Contains(kept, "subnetSelector"))
			c.SubnetSelectorTerms = append(c.SubnetSelectorTerms, termsOf(c.SubnetSelector)...)
			c.SecurityGroupSelectorTerms = append(c.SecurityGroupSelectorTerms, termsOf(c.SecurityGroupSelector)...)
			c.AMISelectorTerms = append(c.AMISelectorTerms, termsOf(c.AMISelector)...)
			classes = append(classes, c)
		}
		return classes, nil
	})
}

// keptOnTakeOver returns the beginnings of the names of the fields in which a class that genhcl takes over keeps its
// own values, because the config leaves them out.
func (e *exam) keptOnTakeOver(name string) (prefixes []string) {
	if e.ownership(ofPools) != chart.TakeOver {
		return nil
	}
	spec := e.config.NodeClasses[name]
	ownAMI := spec.AMISelectorTerms == nil && spec.AMIFamily == ""
	ownIdentity := spec.Role.IsZero() && spec.InstanceProfile.IsZero() && spec.NodeRole == ""
	for prefix, leftOut := range map[string]bool{
		"subnetSelector":        spec.SubnetSelectorTerms == nil,
		"securityGroupSelector": spec.SecurityGroupSelectorTerms == nil,
		"amiSelector":           ownAMI, "amiFamily": ownAMI, "role": ownIdentity, "instanceProfile": ownIdentity,
	} {
		if leftOut {
			prefixes = append(prefixes, prefix)
		}
	}
	return prefixes
}

// termsOf converts a selector of an AWSNodeTemplate, in which a comma separates the values that may match.
func termsOf(selector map[string]string) (terms []term) {
	if len(selector) == 0 {
		return nil
	}
	terms = []term{{}}
	for _, key := range slices.Sorted(maps.Keys(selector)) {
		var combined []term
		for value := range strings.SplitSeq(selector[key], ",") {
			for _, t := range terms {
				combined = append(combined, t.with(key, strings.TrimSpace(value)))
			}
		}
		terms = combined
	}
	return terms
}

func (t term) with(key, value string) term {
	switch key {
	case "aws-ids", "aws::ids":
		t.ID = value
	case "aws::name":
		t.Name = value
	case "aws::owners":
		t.Owner = value
	default:
		tags := map[string]string{key: value}
		maps.Copy(tags, t.Tags)
		t.Tags = tags
	}
	return t
}

// filters returns EC2's filters for the term. idFilter and nameFilter are what they are called for the kind of
// resource.
func (t term) filters(idFilter, nameFilter string) (filters account.Filters) {
	add := func(name, value string) {
		filters = append(filters, account.Filter{Name: name, Values: []string{value}})
	}
	if t.ID != "" {
		add(idFilter, t.ID)
		return filters
	}
	if t.Name != "" {
		add(nameFilter, t.Name)
	}
	for _, key := range slices.Sorted(maps.Keys(t.Tags)) {
		if t.Tags[key] == "*" {
			add("tag-key", key)
		} else {
			add("tag:"+key, t.Tags[key])
		}
	}
	return filters
}

// String describes the term for a message.
func (t term) String() string {
	var parts []string
	for _, key := range slices.Sorted(maps.Keys(t.Tags)) {
		parts = append(parts, "the tag "+key+"="+t.Tags[key])
	}
	if t.Name != "" {
		parts = append(parts, "the name "+t.Name)
	}
	return cmp.Or(t.ID, t.Alias, t.SSMParameter, strings.Join(parts, " and "))
}

func describe(terms []term) string { return strings.Join(namesOf(terms, term.String), ", or ") }

// known returns an error if the value of the class's field whose name starts with prefix is not known.
func (c class) known(prefix string) error {
	if field := find(c.unknown, func(field string) bool { return strings.HasPrefix(field, prefix) }); field != nil {
		return cmp.Or(c.liveErr, onlyTerraformKnows("the "+*field+" of the class "+c.name))
	}
	return nil
}

// family returns the class's AMI family in lower case, as an alias has it.
func (c class) family() string {
	for _, t := range c.AMISelectorTerms {
		if family, _, isAlias := strings.Cut(t.Alias, "@"); isAlias {
			return family
		}
	}
	return strings.ToLower(c.AMIFamily)
}

func (c class) isWindows() bool { return strings.HasPrefix(c.family(), "windows") }

// selected returns what a selector's terms match, each resource once, and the IDs in the terms that match nothing.
func selected[T any](terms []term, id func(T) string, match func(term) ([]T, error)) (all []T, gone []string, _ error) {
	for _, t := range terms {
		found, err := match(t)
		if err != nil {
			return nil, nil, err
		}
		if len(found) == 0 && t.ID != "" {
			gone = append(gone, t.ID)
		}
		all = append(all, found...)
	}
	slices.SortFunc(all, func(a, b T) int { return strings.Compare(id(a), id(b)) })
	return slices.CompactFunc(all, func(a, b T) bool { return id(a) == id(b) }), gone, nil
}
