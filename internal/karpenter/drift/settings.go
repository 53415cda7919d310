package drift

import (
	"github.com/genhcl/genhcl/infra/impact"
	"github.com/genhcl/genhcl/tf"
)

// Setting is a value outside the pools and classes on which running nodes depend, such as the name of their role.
type Setting struct {
	// Key is the config key that gives the value, as a dotted path.
	Key string
	// Default says that the config does not have Key.
	Default bool
	// Value is unset if the config has no such thing.
	Value tf.String
	// Effect is what happens if the value changes or goes, and Why continues the sentence that describes the change.
	// Both are taken from the new config.
	Effect impact.Effect
	Why    string
	// Optional says that an unset value is only unknown, so it is no change to set or remove the value.
	Optional bool
	// Drifts says that the nodes are replaced by drift. Otherwise they lose something that they cannot run without.
	Drifts bool
	// Reach returns the most that the setting can do to the nodes of a class. It is taken from the old config, and gets
	// the old spec of the class. If it is nil, the setting reaches every class.
	Reach func(class tf.Object) impact.Effect
}

// StopsThePlan ends the message about a change that a guard catches.
const StopsThePlan = ". A guard stops the plan until you consent"

// ClusterSetting returns the setting for a value that identifies the cluster.
func ClusterSetting(key string, value tf.String) Setting {
	return Setting{
		Key: key, Value: value, Effect: impact.Drain, Optional: true,
		Why: ", so this is another cluster, and the old cluster's nodes lose Karpenter and its roles" + StopsThePlan,
	}
}

// InstallSettings returns the settings that every cloud has.
func (c Cluster) InstallSettings(prefix, namespace string) []Setting {
	var releasesIn tf.String
	if c.installs() {
		releasesIn = tf.Text(namespace)
	}
	return []Setting{
		{
			Key: "karpenter.namespace", Value: releasesIn, Effect: impact.Drain, Optional: true,
			Why: ", so Terraform uninstalls the Helm releases, which drains every node" + StopsThePlan,
		},
		{
			Key: "terraform.prefix", Value: tf.Text(prefix), Effect: impact.MayReplace,
			Why: ", so Terraform replaces every resource that has no moved block, and the nodes with them" +
				StopsThePlan,
		},
	}
}

func (p pair) settingReasons() (reasons []impact.Reason) {
	for i, next := range p.next.Settings {
		old := p.old.Settings[i]
		reason, matters := p.settingReason(old, next)
		if !matters {
			continue
		}
		reason = at(next.Key, reason)
		if next.Default && !old.Default {
			reason = at(old.Key, reason)
			reason.Old = true
		}
		reasons = append(reasons, reason)
	}
	return reasons
}

func (p pair) settingReason(old, next Setting) (reason impact.Reason, matters bool) {
	c := change{old: plain(old.Value), next: plain(next.Value)}
	oneIsUnset := c.old == nil || c.next == nil
	switch {
	case next.Effect == impact.None || (next.Optional && oneIsUnset) || (c.old == nil && !next.Drifts):
		return reason, false
	case c.sameExpression() && next.Drifts && !next.Optional: // no guard watches such a value
		return p.hidden(c), true
	case old.Value.String() == next.Value.String() && isExpression(c.old) == isExpression(c.next):
		return reason, false
	}
	effect := next.Effect
	if c.hidden() || (next.Drifts && oneIsUnset) {
		effect = milder(effect, impact.MayReplace)
	}
	if old.Reach != nil {
		effect = milder(effect, old.Reach(p.before.class.fields))
	}
	if next.Drifts {
		return p.drifted(effect, describe(c.old, c.next), next.Why), true
	}
	reason = impact.Reason{Effect: effect, Message: describe(c.old, c.next) + next.Why, Pace: unpaced}
	return reason, effect != impact.None
}

func milder(a, b impact.Effect) impact.Effect {
	if a.Compare(b) < 0 {
		return a
	}
	return b
}
