package helm

import (
	"cmp"
	"slices"
	"strings"

	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/internal/karpenter/releases"
	"github.com/genhcl/genhcl/internal/terraform/values"
	"github.com/genhcl/genhcl/internal/warning"
	"github.com/genhcl/genhcl/release"
	"github.com/genhcl/genhcl/tf"
)

// UserVariable returns the value that the user's controller.env gives a variable, and the entry's field, such as
// "controller.env.[0]". If several entries have the name, the last counts. If none has, the field is empty. A value
// that Kubernetes fills in is returned as an expression.
func UserVariable(user tf.Object, name string) (value tf.String, field string) {
	entries, _ := ValueAt(user, envKey).(tf.Tuple)
	for i, entry := range slices.Backward(entries) {
		if name == "" || values.Text(values.Get(entry, "name")) != name {
			continue
		}
		value, _ = values.Get(entry, "value").(tf.String)
		if !isEmpty(values.Get(entry, "valueFrom")) || strings.Contains(values.Text(value), "$(") {
			value = tf.Expr("valueFrom")
		}
		return value.Or(tf.Text("")), envKey + "." + check.Index(i)
	}
	return tf.String{}, ""
}

func (r *review) variable(name string) (tf.Value, string) { return UserVariable(r.user, name) }

// checkVariables checks the user's controller.env. Its entries follow the chart's own, and so override them.
func (r *review) checkVariables() {
	entries, _ := r.given(envKey).(tf.Tuple)
	for i, entry := range entries {
		fields, isMapping := values.Get(entry).(tf.Object)
		field, name := envKey+"."+check.Index(i), values.Get(fields, "name")
		value, lastField := UserVariable(r.user, values.Text(name))
		switch {
		case !isMapping || isUnknown(name):
		case values.Text(name) == "":
			r.problems.Addf(field,
				"has no name, so Kubernetes refuses the Deployment; write {name: NAME, value: VALUE}")
		case values.Text(values.Get(fields, "value")) != "" && !isEmpty(values.Get(fields, "valueFrom")):
			r.problems.Addf(field, "has both value and valueFrom, so Kubernetes refuses the Deployment; remove one")
		case field != lastField:
			r.warnings.Warnf(warning.OverriddenVariable, field,
				"has no effect, because a later entry sets %s again; remove one of them", values.Text(name))
		default:
			r.checkAgainstChart(field, values.Text(name), value)
			r.checkVariable(field, values.Text(name), value)
		}
	}
}

// checkVariable checks an entry of controller.env with the rules of the controller's option, if it is one.
func (r *review) checkVariable(field, name string, value tf.String) {
	for option := range r.allOptions {
		if option.Variable != name {
			continue
		}
		if !r.Release.In(option.Releases) {
			if !option.Always || option.Key != "" {
				r.warnings.Warnf(warning.IgnoredChartValue, field, "Karpenter %s ignores the variable %s; "+
					"the releases that read it: %s", r.Release, name, release.Span(option.Releases))
			}
			return
		}
		switch text, literal := value.Literal(); {
		case !literal:
		case option.Type == releases.Gates:
			r.checkGateList(field, name, text)
		case text != "" || (option.Type == releases.Word && name != "LOG_LEVEL"): // otherwise empty means the default
			r.checkOption(field, name+"="+text, option, text)
		}
		if r.chartSets(option) {
			advice := "remove this entry"
			if option.Key != "" {
				advice = "set " + option.Key + " instead"
			}
			r.warnings.Warnf(warning.OverriddenVariable, field, "the chart sets %s too, so this entry replaces its "+
				"value, and an upgrade can lose a variable that is listed twice; %s", name, advice)
		}
	}
}

// chartSets reports whether the chart writes an option's variable into the Deployment.
func (r *review) chartSets(option releases.Option) bool {
	switch {
	case r.Minimal || (option.Key != "" && !r.uses(option.Key)):
		return false
	case option.Always || option.Key == "":
		return option.Always
	}
	if value := r.effective(option.Key); value != nil {
		return !isEmpty(value)
	}
	return option.Default != "" && option.Default != "false"
}

// checkAgainstChart reports a variable that no longer matches the chart's probes, or the chart's Role.
func (r *review) checkAgainstChart(field, name string, value tf.String) {
	text, literal := value.Literal()
	if !literal || r.Minimal {
		return
	}
	const noRights = "is %s=%s, but the chart's Role lets the controller keep its lease only %s, " +
		"so it never becomes the leader and launches nothing; %s"
	ownRules := !isEmpty(ValueAt(r.user, "additionalClusterRoleRules"))
	switch name {
	case "HEALTH_PROBE_PORT":
		probed := r.effective("controller.healthProbe.port")
		if _, err := parse(releases.Integer, text); err != nil {
			text = "8081"
		}
		if port := cmp.Or(rendered(probed), "8081"); !isUnknown(probed) && text != port {
			r.problems.Addf(field, "%s puts the health probe on port %s, but Kubernetes probes port %s, so the pods "+
				"are never ready; set controller.healthProbe.port instead", name, text, port)
		}
	case "SYSTEM_NAMESPACE":
		if text != r.Namespace && !ownRules && r.Release.In(releases.ReadsSystemNamespace) {
			r.problems.Addf(field, noRights, name, text, "in "+r.Namespace, "change karpenter.namespace instead")
		}
	case "LEADER_ELECTION_NAMESPACE", "LEADER_ELECTION_NAME":
		allowed := text == "" || text == r.Namespace
		if name == "LEADER_ELECTION_NAME" {
			allowed = text == leaseName
		}
		if !allowed && !ownRules && !r.Release.In(releases.ReadsSystemNamespace) {
			r.warnings.Warnf(warning.OverriddenVariable, field, noRights, name, text,
				"as "+r.Namespace+"/"+leaseName, "remove this entry, unless you have granted the rights yourself")
		}
	}
}

const leaseName = "karpenter-leader-election"
