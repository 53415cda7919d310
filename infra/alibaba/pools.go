package alibaba

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/genhcl/genhcl/infra/nodepool"
	"github.com/genhcl/genhcl/infra/problem"
	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/internal/karpenter/launch"
	"github.com/genhcl/genhcl/internal/karpenter/nodes"
	"github.com/genhcl/genhcl/internal/karpenter/releases"
	"github.com/genhcl/genhcl/internal/terraform/values"
	"github.com/genhcl/genhcl/internal/warning"
	"github.com/genhcl/genhcl/tf"
)

const typeLabel = "node.kubernetes.io/instance-type"

var refusedLabels = map[string]string{
	nodes.AWSLabelDomain: nodes.AWSLabelReason + "; select instances with " + typeLabel,
	"karpenter.k8s.alibabacloud": "is a label of CloudPilot AI's Karpenter, and would select nothing here; " +
		"select instances with " + typeLabel,
}

// cloud describes Karpenter for Alibaba Cloud in this cluster, for validating the pools and adding their defaults.
func (s scope) cloud() nodes.Cloud {
	region, _ := s.Cluster.Region.Literal()
	return nodes.Cloud{
		Release: s.Release, Region: region, Group: classGroup, Kind: classKind,
		Labels: map[string]releases.Span{classGroup + "/ecsnodeclass": {}}, Refused: refusedLabels,
		UnsupportedValues: []string{"windows", "reserved"},
		DefaultInstances:  []nodepool.Requirement{nodepool.Require(typeLabel, "In", defaultTypes...)},
		ARMInstances: []nodepool.Requirement{
			nodepool.Require(typeLabel, "In", "ecs.g8y.xlarge", "ecs.g8y.2xlarge", "ecs.g8y.4xlarge"),
		},
		InstanceLabels: []string{typeLabel}, Implies: implies, BestEffort: nodes.BestEffort(s.Install),
	}
}

const archLabel, capacityLabel = launch.ArchLabel, launch.CapacityLabel

var (
	defaultTypes = []string{"ecs.g6.xlarge", "ecs.g6.2xlarge", "ecs.g6.4xlarge"}
	// armType matches an arm64 type, which has a y for the Yitian processor, or an r for Ampere's.
	armType = regexp.MustCompile(`^ecs\.[cgr]\d+[yr]\.`)
)

// implies returns what Alibaba Cloud's names say about a node with a label.
func implies(key, value string) []nodepool.Requirement {
	switch {
	case key == archLabel && value == "arm64":
		return []nodepool.Requirement{nodepool.Require(typeLabel, "NotIn", defaultTypes...)}
	case key == typeLabel && armType.MatchString(value):
		return []nodepool.Requirement{nodepool.Require(archLabel, "In", "arm64")}
	}
	return nil
}

// poolWarnings warns about pool settings that Karpenter for Alibaba Cloud handles differently from Karpenter in other
// clouds. It reads the finished objects instead of the config, because defaults and labels select instances just as the
// user's requirements do.
func poolWarnings(objects []tf.Object) (warnings check.Problems) {
	images := map[string]string{}
	for _, object := range objects { // the classes come first
		name := values.Text(values.Get(object, "metadata", "name"))
		if values.Text(values.Get(object, "kind")) == classKind {
			images[name] = architectureOf(object)
			continue
		}
		p := pool{labels: values.Get(object, "spec", "template", "metadata", "labels")}
		var isList bool
		p.requirements, isList = values.Get(object, "spec", "template", "spec", "requirements").(tf.Tuple)
		p.hidden = !isList || slices.ContainsFunc(p.requirements, func(r tf.Value) bool {
			return values.Text(values.Get(r, "key")) == "" || values.Text(values.Get(r, "operator")) == ""
		})
		image := images[values.Text(values.Get(object, "spec", "template", "spec", "nodeClassRef", "name"))]
		at := []string{"nodePools", name, "template", "spec", "requirements"}
		warnings.At(at, check.Each(p.requirements, checkRequirement))
		for _, err := range []error{p.checkTypes(), p.checkArchitecture(image), p.checkSpot()} {
			// Append directly: warnings.At keeps only the first problem at a path, and these are unrelated.
			if err != nil {
				warnings = append(warnings, problem.Problem{
					Path: at, Code: warning.AlibabaSelection.Code, Message: err.Error(),
				})
			}
		}
	}
	return warnings
}

// architectureOf guesses a class's architecture from the name of its first image. It returns "" if the name does not
// say.
func architectureOf(class tf.Object) string {
	terms, _ := values.Get(class, "spec", "imageSelectorTerms").(tf.Tuple)
	for _, name := range values.Walk(terms[:min(1, len(terms))]) {
		switch text := values.Text(name); {
		case strings.Contains(text, "_x64"):
			return "amd64"
		case strings.Contains(text, "_arm64"):
			return "arm64"
		}
	}
	return ""
}

// checkRequirement returns a warning for a requirement that this Karpenter ignores or applies wrongly.
func checkRequirement(requirement tf.Value) error {
	switch key := values.Text(values.Get(requirement, "key")); {
	case key == "node.kubernetes.io/instance-family" || key == "node.kubernetes.io/instance-size":
		return ignoredWarning("this label filters no instances, so list the instance types in " + typeLabel)
	case key == "topology.kubernetes.io/zone" && values.Text(values.Get(requirement, "operator")) == "NotIn":
		return warning.AlibabaSelection.Errorf("makes Karpenter drop every instance type that is sold in " +
			"these zones, even for other zones, so no type may be left; use In instead of NotIn")
	}
	return nil
}

// pool has the parts of a NodePool that select its instances.
type pool struct {
	labels       tf.Value
	requirements tf.Tuple
	// hidden says that an expression may be a requirement on any key.
	hidden bool
}

func (p pool) label(key string) string { return values.Text(values.Get(p.labels, key)) }

// valuesFor returns the literal values of the pool's requirements with this key and operator, and whether there is any
// such requirement. A label counts as a requirement with the operator In.
func (p pool) valuesFor(key, operator string) (found []string, has bool) {
	if operator == "In" && values.Get(p.labels, key) != nil {
		found, has = []string{p.label(key)}, true
	}
	for _, r := range p.requirements {
		if values.Text(values.Get(r, "key")) == key && values.Text(values.Get(r, "operator")) == operator {
			has = true
			for _, value := range values.Find(r, "values.*") {
				found = append(found, values.Text(value))
			}
		}
	}
	return slices.DeleteFunc(found, func(value string) bool { return value == "" }), has
}

// asksFor reports whether the pool asks for a value of a label that has only two values, such as amd64 and arm64. The
// pool can list the value with In, or exclude the other value with NotIn.
func (p pool) asksFor(key, value, other string) bool {
	in, _ := p.valuesFor(key, "In")
	notIn, _ := p.valuesFor(key, "NotIn")
	return slices.Contains(in, value) || slices.Contains(notIn, other)
}

func (p pool) checkTypes() error {
	types, listed := p.valuesFor(typeLabel, "In")
	if !listed && !p.hidden {
		return errors.New("lists no " + typeLabel + ", so Karpenter for Alibaba Cloud, which has no price data, " +
			"may launch a very large type; list the types that you want")
	}
	for _, name := range types {
		switch {
		case !strings.HasPrefix(name, "ecs."):
			return fmt.Errorf("%s matches no machine: a type is written like ecs.g6.large", name)
		case (strings.HasPrefix(name, "ecs.gn") || strings.HasPrefix(name, "ecs.cu")) && p.label(archLabel) == "":
			return fmt.Errorf("this Karpenter labels %s as arm64, and may then replace each new node as drifted; "+
				"give the pool the label %s: amd64", name, archLabel)
		}
	}
	return nil
}

func (p pool) checkArchitecture(image string) error {
	other := map[string]string{"amd64": "arm64", "arm64": "amd64"}[image]
	if other != "" && p.asksFor(archLabel, other, image) {
		return fmt.Errorf("the pool asks for %s machines, but its class's image is for %s, "+
			"and Karpenter uses that image for every node; change the pool or the image", other, image)
	}
	return nil
}

func (p pool) checkSpot() error {
	const spot = "launches only spot, with no fallback to on-demand and no drain on interruption; " +
		"Karpenter for Alibaba Cloud officially supports only on-demand"
	switch {
	case p.label(capacityLabel) == "spot":
		return errors.New("the pool " + spot)
	case p.asksFor(capacityLabel, "spot", "on-demand"):
		return errors.New("the pool asks for spot, but this Karpenter labels spot nodes as on-demand, and may then " +
			"replace them as drifted; give the pool the label " + capacityLabel + ": spot. Even then the pool " + spot)
	}
	return nil
}
