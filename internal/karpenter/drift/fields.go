package drift

import (
	"slices"
	"strings"

	"github.com/genhcl/genhcl/infra/impact"
	"github.com/genhcl/genhcl/internal/karpenter/helm"
	"github.com/genhcl/genhcl/internal/karpenter/releases"
	"github.com/genhcl/genhcl/internal/terraform/values"
	"github.com/genhcl/genhcl/tf"
)

// edit is the old and the new spec of a pool, or of its class.
type edit struct {
	pair
	from, to *spec
	rules    ruleSet
}

// fieldReasons compares two specs by the rules of the new release, whose controller is installed before the objects.
func (p pair) fieldReasons(from, to *spec) (reasons []impact.Reason) {
	if from.name == "" || to.name == "" {
		return nil
	}
	e := edit{p, from, to, rulesOf(to.rules, p.next.Release)}
	changes := e.rules.diff(nil, from.fields, to.fields)
	var judged []releases.DriftRule
	for _, c := range changes {
		r := e.rules.at(c.path)
		wholeField := e.wholeFieldRule(r)
		switch {
		case r.DriftRule == releases.Harmless || e.keepsValue(c, r):
		case e.isSideEffect(c, changes):
		case (c.hidden() && r.affectsNodes()) || (wholeField != nil && c.hasExpression()):
			reasons = append(reasons, e.at(c, e.hiddenField(c, r)))
		case wholeField == nil:
			reasons = append(reasons, e.at(c, e.singleValue(c, r)))
		case !slices.Contains(judged, r.DriftRule):
			judged, reasons = append(judged, r.DriftRule), append(reasons, wholeField(c)...)
		}
	}
	return append(reasons, e.takenOverReasons(changes)...)
}

// keepsValue reports whether a field is sure to keep its value in the cluster, though the specs do not show that.
func (e edit) keepsValue(c change, r rule) bool {
	if c.hidden() {
		return (c.sameExpression() && !r.affectsNodes()) || e.sameGuardedName(c)
	}
	// The nodes chart leaves user data alone if only its last line break differs.
	trimmed := func(v tf.Value) string { return strings.TrimSuffix(values.Text(v), "\n") }
	return c.path[0] == "userData" && helm.InstallsPools(e.next.Install) && trimmed(c.old) != "" &&
		trimmed(c.old) == trimmed(c.next)
}

// isSideEffect reports whether a change is only a default of the API server's, which comes or goes with its parent.
// Another change then says why the parent does.
func (e edit) isSideEffect(c change, all []change) bool {
	isWritten := func(c change) bool { return e.from.written(c.path) || e.to.written(c.path) }
	return (c.old == nil || c.next == nil) && len(c.path) == 2 && !isWritten(c) &&
		slices.ContainsFunc(e.to.rules.Defaults, func(row releases.DriftDefault) bool {
			return row.Path == strings.Join(c.path, ".")
		}) &&
		slices.ContainsFunc(all, func(other change) bool { return other.path[0] == c.path[0] && isWritten(other) })
}

// sameGuardedName reports whether both values are one name of [Cluster.Guarded]. A spec may wrap it in tostring.
func (e edit) sameGuardedName(c change) bool {
	return slices.ContainsFunc(e.next.Guarded, func(name tf.String) bool {
		isName := func(v tf.Value) bool {
			return isExpression(v) && (v.(tf.String).String() == name.String() ||
				v.(tf.String).String() == tf.Call("tostring", name).String())
		}
		return isName(c.old) && isName(c.next)
	})
}

// hiddenField is [pair.hidden] for a field of a spec. Some fields remove nodes without drift, and so whatever its gate.
func (p pair) hiddenField(c change, r rule) impact.Reason {
	if !slices.Contains([]releases.DriftRule{releases.Replicas, releases.Consolidation, releases.Expiry}, r.DriftRule) {
		return p.hidden(c)
	}
	p.next.Gate = On
	reason := p.hidden(c)
	if r.DriftRule == releases.Replicas {
		reason.Message, reason.Pace = reason.Message+". A lower number drains nodes", unpaced
	}
	return reason
}

func (p pair) hidden(c change) impact.Reason {
	if !c.sameExpression() {
		return p.drifted(impact.MayReplace, "changes", ", and only Terraform knows the value of an expression, "+
			"so nodes may be replaced")
	}
	if what := p.changedDefault(c.next); what != "" {
		return p.drifted(impact.MayReplace, what, ", so nodes may be replaced wherever the variable is not set")
	}
	reason := p.drifted(impact.MayReplace, "is an expression, whose value can change without the config",
		"; if it does, nodes may be replaced")
	reason.SameExpression = true
	return reason
}

// wholeFieldRule returns the function for a rule that needs to see its whole fields, or nil for any other rule. The
// function gets the first change in those fields.
func (e edit) wholeFieldRule(r rule) func(change) []impact.Reason {
	switch r.DriftRule {
	case releases.NodeMustFit:
		return e.requirements
	case releases.NodeHasAMI:
		return e.amis
	case releases.NodeInSubnet:
		return e.subnets
	case releases.NodeInReservation:
		return e.reservations
	case releases.NodeHasAllGroups:
		return e.securityGroups
	case releases.Expiry:
		return e.expiry
	case releases.Consolidation:
		return e.consolidation
	case releases.Replicas:
		return e.replicas
	default:
		return nil
	}
}

func (e edit) singleValue(c change, r rule) impact.Reason {
	what := describe(c.old, c.next)
	if c.path[0] == "userData" {
		what = "changes" // user data may hold a secret, and the report goes into a pull request
	}
	switch {
	case r.DriftRule == releases.UnknownField:
		return e.drifted(impact.MayReplace, what,
			", and genhcl does not know whether Karpenter "+e.next.Release.String()+" replaces nodes for this field")
	case r.DriftRule == releases.NewNodesOnly || e.rules.missesChange(c):
		return e.ignored(what)
	}
	reason := e.hashed(what)
	if c.path[0] == "role" && e.from.name == e.to.name && e.next.Release.In(releases.FixedRole) {
		reason.Message += ". This release refuses to change a class's role, so also give the class a new name"
	}
	return reason
}

func (e edit) ignored(what string) impact.Reason {
	return stays(what + ", but Karpenter " + e.next.Release.String() + " replaces no node for that, " +
		"so only new nodes get the change")
}

// hashed returns the reason for a change that gives an object a new hash.
func (e edit) hashed(what string) impact.Reason {
	switch {
	case !e.next.Release.In(releases.StaticDrift):
		return e.ignored(what)
	case !e.old.Release.In(releases.StaticDrift):
		return e.drifted(impact.MayReplace, what,
			", which replaces only the nodes that Karpenter 0.30 or later launched")
	case hashVersion(e.to.rules, e.old.Release) != hashVersion(e.to.rules, e.next.Release):
		return e.drifted(impact.MayReplace, what, ", which replaces every node, unless the edit arrives before "+
			"Karpenter "+e.next.Release.String()+" has given the nodes its new kind of hash. "+
			"To be sure that the nodes get the change, apply the upgrade first")
	}
	return e.drifted(impact.Replace, what, ", so every node is replaced")
}

// at gives a reason the place in the config where the change was made.
func (e edit) at(c change, reason impact.Reason) impact.Reason {
	was, is := e.from.written(c.path), e.to.written(c.path)
	reason.Path = e.to.configPath(c.path)
	switch key := e.next.DefaultKeys[c.path[0]]; {
	case was && (!is || c.next == nil):
		reason.Path, reason.Old = e.from.configPath(c.path), true
	case !is && key != "":
		reason.Path = values.SplitPath(key)
		reason.Message = "the default " + c.path[0] + " of the class " + e.to.name + " " + reason.Message
	}
	return e.unlessKept(c.path, reason)
}
