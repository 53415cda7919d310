package drift

import (
	"slices"
	"strings"

	"github.com/genhcl/genhcl/infra/impact"
	"github.com/genhcl/genhcl/internal/terraform/values"
	"github.com/genhcl/genhcl/release"
	"github.com/genhcl/genhcl/tf"
)

const (
	amiTerms, amiFamily = "amiSelectorTerms", "amiFamily"
	// pinned stands for the version of the AMI that Terraform has pinned for a class, and latest for the newest.
	pinned, latest = "(the default pin)", "latest"
)

// resolveAMI gives an alias to each class that gets one of AWS's AMIs by its family. The alias replaces the references
// to genhcl's own pin, which are not expressions of the user's: the pin changes only with the family or with
// Kubernetes.
func (s *spec) resolveAMI(v release.Version) {
	family, version := text(s.fields, amiFamily), latest
	switch aliased, written := s.alias(); {
	case aliased == "bottlerocket" && written != latest: // Karpenter takes its version with or without the v
		family, version = aliased, "v"+strings.TrimLeft(written, "v")
	case !s.object.AMIPin.IsZero():
		family, _, _ = strings.Cut(s.object.AMIPin.String(), " ")
		version = pinned
	case v.API() == release.V1 || family == "" || get(s.fields, amiTerms) != nil:
		return
	}
	if family == unset {
		family = "AL2"
	}
	alias := tf.Text(strings.ToLower(family) + "@" + version)
	s.fields = s.fields.With(amiTerms, tf.Tuple{tf.Object{}.With("alias", alias)})
}

// alias returns the parts of the class's alias. Both are empty if the class has no alias, or if it is an expression.
func (s *spec) alias() (family, version string) {
	for _, alias := range values.Find(get(s.fields, amiTerms), "*.alias") {
		family, version, _ = strings.Cut(values.Text(alias), "@")
	}
	return family, version
}

// family returns the class's AMI family in lower case, or "" if an expression hides it.
func (s *spec) family() string {
	if get(s.fields, amiFamily) != nil {
		return strings.ToLower(text(s.fields, amiFamily))
	}
	family, _ := s.alias()
	return family
}

func (e edit) amis(change) (reasons []impact.Reason) {
	s := e.selection(amiTerms)
	oldFamily, oldVersion := e.from.alias()
	newFamily, newVersion := e.to.alias()
	isFixed := func(version string) bool { return version != "" && version != pinned && version != latest }
	if !e.from.written(s.path) && !e.to.written(s.path) && oldFamily != newFamily {
		s.change = change{[]string{amiFamily}, tf.Text(oldFamily), tf.Text(newFamily)}
	}
	switch {
	case s.hidden() || s.same():
	case (oldFamily != "" && newFamily != "" && oldFamily != newFamily) ||
		(isFixed(oldVersion) && isFixed(newVersion)) || s.disjoint("id") || s.disjoint("name"):
		return e.selected(s, impact.Replace, ", so every node has the wrong AMI, and is replaced")
	default:
		reasons = e.selected(s, impact.MayReplace,
			", so a node is replaced unless it runs the AMI that is now selected")
	}
	if from, to := e.from.family(), e.to.family(); from != "" && to != "" && from != to {
		c := change{[]string{amiFamily}, tf.Text(from), tf.Text(to)}
		reasons = append(reasons, e.at(c, e.hashed(describe(c.old, c.next))))
	}
	return reasons
}

// kubernetesReasons covers an upgrade of Kubernetes. An alias selects another AMI for each of its minor versions.
func (p pair) kubernetesReasons() []impact.Reason {
	from, to := p.old.Kubernetes, p.next.Kubernetes
	if from == (release.Kubernetes{}) || to == (release.Kubernetes{}) || from == to {
		return nil
	}
	what, class := "changes from "+from.String()+" to "+to.String(), p.after.class
	reason := stays(what + ", but the class " + class.name + " selects its own AMI, so the nodes keep their version")
	terms := get(class.fields, amiTerms)
	mayBeAlias := func(term tf.Value) bool { return isExpression(term) || get(term, "alias") != nil }
	items, _ := terms.(tf.Tuple)
	if family, _ := class.alias(); family != "" {
		reason = p.drifted(impact.Replace, what, ", and each version has its own AMIs, so every node is replaced")
	} else if terms == nil || isExpression(terms) || slices.ContainsFunc(items, mayBeAlias) {
		reason = p.drifted(impact.MayReplace, what, ", so every node is replaced if an alias selects its AMI")
	}
	reason.Path = []string{"cluster", "kubernetesVersion"}
	return []impact.Reason{reason}
}

// providerReasons covers a Provisioner that moves to another class. That alone replaces no node, and the two specs are
// compared like any others. But each class has a pin of its own, and extra can name a class outside the config.
func (p pair) providerReasons() []impact.Reason {
	const field = "template.spec.nodeClassRef.name"
	from, to := text(p.before.pool.fields, field), text(p.after.pool.fields, field)
	isKnown := p.before.class.name != "" && p.after.class.name != "" && p.after.class.object.AMIPin.IsZero()
	if p.next.Release.API() != release.Alpha || from == to || isKnown {
		return nil
	}
	reason := p.drifted(impact.MayReplace, describe(tf.Text(from), tf.Text(to)),
		", so every node is replaced if that class has another AMI or other settings")
	reason.Path = p.after.pool.configPath(values.SplitPath(field))
	return []impact.Reason{reason}
}
