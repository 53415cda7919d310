package kinds

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/genhcl/genhcl/internal/karpenter/nodes"
	"github.com/genhcl/genhcl/internal/terraform/values"
	"github.com/genhcl/genhcl/tf"
)

// This file describes the pools and classes in a module's README.

// summaries lists the fields of a pool's or a class's spec that say what it launches, each with its words.
var summaries = []struct{ words, paths string }{
	{"class", "template.spec.nodeClassRef.name providerRef.name"},
	{"launches", "template.spec.requirements requirements"},
	{"replicas", "replicas"},
	{"limits", "limits"},
	{"taints", "template.spec.taints taints"},
	{"image", "amiFamily imageFamily amiSelectorTerms imageSelectorTerms"},
	{"disk", "blockDeviceMappings.*.ebs.volumeSize systemDisk.size"},
	{"disk in GB", "osDiskSizeGB"},
}

// installedObjects returns a list in Markdown with a line for each pool, and then for each class.
func installedObjects(objects []nodes.Object) string {
	var lines []string
	for _, kind := range [][2]string{{"nodePools", "Pool"}, {"nodeClasses", "Class"}} {
		for _, o := range objects {
			if nodes.ConfigKey(o.Manifest) == kind[0] {
				name := values.Text(values.Get(o.Manifest, "metadata", "name"))
				lines = append(append(lines, "- "+kind[1]+" `"+name+"`"), summarize(o)...)
				if kind[0] == "nodePools" {
					lines = append(lines, "  - disruption: "+disruptionInWords(o.Manifest))
				}
			}
		}
	}
	return strings.Join(lines, "\n")
}

func summarize(o nodes.Object) (lines []string) {
	for _, s := range summaries {
		var found []string
		for path := range strings.FieldsSeq(s.paths) {
			if path == "amiSelectorTerms" && !o.AMIPin.IsZero() {
				found = append(found, "AWS's AMI, pinned to the release that is current at the first apply")
				continue
			}
			for _, value := range values.Find(values.Get(o.Manifest, "spec"), path) {
				if text := brief(value); text != "" {
					found = append(found, text)
				}
			}
		}
		if found != nil {
			lines = append(lines, "  - "+s.words+": "+strings.Join(found, ", "))
		}
	}
	return lines
}

// brief returns a value in few words. An expression is shown as the inputs that it uses.
func brief(value tf.Value) string {
	var parts []string
	switch v := values.Get(value).(type) {
	case tf.Tuple:
		separator := ", "
		for _, item := range v {
			if _, isObject := item.(tf.Object); isObject {
				separator = "; "
			}
			parts = append(parts, brief(item))
		}
		return strings.Join(parts, separator)
	case tf.Object:
		if values.Get(v, "operator") != nil {
			return requirementInWords(v)
		}
		if values.Get(v, "effect") != nil { // a taint
			for _, name := range []string{"key", "value", "effect"} {
				parts = append(parts, brief(values.Get(v, name)))
			}
			return strings.Join(strings.Fields(strings.Join(parts, " ")), " ")
		}
		for _, field := range v {
			parts = append(parts, brief(field.Key)+" "+brief(field.Value))
		}
		return strings.Join(parts, ", ")
	case tf.String:
		if !v.IsExpression() {
			return strings.ReplaceAll(values.Text(v), "*", `\*`)
		}
		for _, address := range v.References() {
			if name, isInput := strings.CutPrefix(address, "var."); isInput {
				parts = append(parts, "`"+name+"`")
			}
		}
		if parts == nil {
			return "as Terraform works out"
		}
		return "from the input " + strings.Join(parts, " and ")
	case tf.Number:
		return strconv.FormatFloat(float64(v), 'f', -1, 64)
	case nil:
		return ""
	default:
		return fmt.Sprint(v)
	}
}

// operatorWords has the words that stand between a requirement's label and its values.
var operatorWords = map[string]string{
	"In": "is", "NotIn": "is not", "Exists": "is set", "DoesNotExist": "is not set",
	"Gt": "is above", "Lt": "is below", "Gte": "is at least", "Lte": "is at most",
}

// requirementInWords returns text such as "instance generation is above 2". A label of the user's keeps its key.
func requirementInWords(r tf.Object) string {
	label, operator := brief(values.Get(r, "key")), brief(values.Get(r, "operator"))
	domain, name, _ := strings.Cut(label, "/")
	if strings.HasPrefix(domain, "karpenter.") || strings.HasSuffix(domain, "kubernetes.io") {
		words := map[string]string{"arch": "architecture", "os": "OS"}
		label = cmp.Or(words[name], strings.NewReplacer("-", " ", "cpu", "CPU", "gpu", "GPU").Replace(name))
	} else if !strings.Contains(label, "`") {
		label = "`" + label + "`"
	}
	choices := brief(values.Get(r, "values"))
	if at := strings.LastIndex(choices, ", "); at >= 0 {
		choices = choices[:at] + " or" + choices[at+1:]
	}
	return strings.TrimSpace(label + " " + cmp.Or(operatorWords[operator], operator) + " " + choices)
}

// disruptionInWords says when Karpenter removes the nodes of a pool, with its own defaults for what the spec lacks.
func disruptionInWords(pool tf.Object) string {
	get := func(path string) string { return brief(values.Get(pool, strings.Split("spec."+path, ".")...)) }
	policy, delay := get("disruption.consolidationPolicy"), get("disruption.consolidateAfter")
	age := cmp.Or(get("template.spec.expireAfter"), get("disruption.expireAfter"), "720h")
	if values.Text(values.Get(pool, "kind")) == "Provisioner" { // it does nothing that it is not told to
		seconds := func(key string) string {
			if get(key) == "" {
				return "Never"
			}
			return get(key) + " seconds"
		}
		if age = seconds("ttlSecondsUntilExpired"); get("consolidation.enabled") != "true" {
			policy, delay = "WhenEmpty", seconds("ttlSecondsAfterEmpty")
		}
	}
	after := func(duration string) string {
		if strings.HasPrefix(duration, "from ") {
			return "after the time " + duration
		}
		usual := map[string]string{
			"": "at once", "0s": "at once", "720h": "after 30 days", "2592000 seconds": "after 30 days",
		}
		return cmp.Or(usual[duration], "after "+duration)
	}
	consolidation, expiry := "consolidates empty and underused nodes "+after(delay), "replaces a node "+after(age)
	switch {
	case delay == "Never" || get("replicas") != "":
		consolidation = "never consolidates nodes"
	case policy == "WhenEmpty":
		consolidation = "removes empty nodes " + after(delay)
	case strings.HasPrefix(policy, "from "):
		consolidation = "consolidates nodes " + after(delay) + ", by the policy " + policy
	}
	if age == "Never" {
		expiry = "replaces no node for its age"
	}
	return "Karpenter " + consolidation + ", and " + expiry
}
