package alibaba

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/genhcl/genhcl/infra/problem"
	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/internal/terraform/values"
	"github.com/genhcl/genhcl/tf"
)

const (
	archLabel     = "kubernetes.io/arch"
	capacityLabel = "karpenter.sh/capacity-type"
)

// pitfalls warns of what a pool may ask for, and this Karpenter does not do as others do. It reads
// the finished objects, since a default or a label picks machines as a requirement does.
func pitfalls(objects []tf.Object) (warnings check.Problems) {
	images := map[string]string{}
	for _, object := range objects { // the classes come first
		name := values.Text(values.Get(object, "metadata", "name"))
		if values.Text(values.Get(object, "kind")) == classKind {
			images[name] = architectureOf(object)
			continue
		}
		p := pool{labels: values.Get(object, "spec", "template", "metadata", "labels")}
		p.requirements, _ = values.Get(object, "spec", "template", "spec", "requirements").(tf.Tuple)
		image := images[values.Text(values.Get(object, "spec", "template", "spec", "nodeClassRef", "name"))]
		at := []string{"nodePools", name, "template", "spec", "requirements"}
		warnings.At(at, check.Each(p.requirements, unheeded))
		for _, err := range []error{p.checkTypes(), p.checkArchitecture(image), p.checkSpot()} {
			if err != nil { // each is of another matter, so one does not hide the next
				warnings = append(warnings, problem.Problem{Path: at, Message: err.Error()})
			}
		}
	}
	return warnings
}

// architectureOf goes by the name of a class's first image, and is empty if that does not say.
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

func unheeded(requirement tf.Value) error {
	switch key := values.Text(values.Get(requirement, "key")); {
	case key == "node.kubernetes.io/instance-family" || key == "node.kubernetes.io/instance-size":
		return ignores("this label filters no machine, so list " + typeLabel)
	case key == "topology.kubernetes.io/zone" && values.Text(values.Get(requirement, "operator")) == "NotIn":
		return errors.New("rules out, in every zone, each type that is sold in one of these, which may leave none; use In")
	}
	return nil
}

// pool is what picks a NodePool's machines.
type pool struct {
	labels       tf.Value
	requirements tf.Tuple
}

func (p pool) label(key string) string { return values.Text(values.Get(p.labels, key)) }

// named returns the literal values that an operator has for a key, and whether it has the key at all. A label counts as In.
func (p pool) named(key, operator string) (items []string, has bool) {
	if has = operator == "In" && values.Get(p.labels, key) != nil; has {
		items = append(items, p.label(key))
	}
	for _, r := range p.requirements {
		if values.Text(values.Get(r, "key")) == key && values.Text(values.Get(r, "operator")) == operator {
			has = true
			for _, value := range values.Find(r, "values.*") {
				items = append(items, values.Text(value))
			}
		}
	}
	return slices.DeleteFunc(items, func(value string) bool { return value == "" }), has
}

// asksFor reports a pool that names a value, or rules out the only other.
func (p pool) asksFor(key, value, other string) bool {
	in, _ := p.named(key, "In")
	notIn, _ := p.named(key, "NotIn")
	return slices.Contains(in, value) || slices.Contains(notIn, other)
}

func (p pool) checkTypes() error {
	types, lists := p.named(typeLabel, "In")
	if !lists {
		return errors.New("lists no " + typeLabel + "; this Karpenter knows no prices, and launches the first type that fits, however large")
	}
	for _, name := range types {
		switch {
		case !strings.HasPrefix(name, "ecs."):
			return fmt.Errorf("%s matches no machine: a type is written like ecs.g6.large", name)
		case (strings.HasPrefix(name, "ecs.gn") || strings.HasPrefix(name, "ecs.cu")) && p.label(archLabel) == "":
			return fmt.Errorf("this Karpenter labels %s as arm64, and may then replace each new node as drifted; give the pool the label %s: amd64", name, archLabel)
		}
	}
	return nil
}

func (p pool) checkArchitecture(image string) error {
	if other := map[string]string{"amd64": "arm64", "arm64": "amd64"}[image]; other != "" && p.asksFor(archLabel, other, image) {
		return fmt.Errorf("the pool asks for %s machines, but its class's image is for %s, and Karpenter uses that for all; change one", other, image)
	}
	return nil
}

func (p pool) checkSpot() error {
	const spot = "launches only spot, with no fallback to on-demand and no drain on interruption; upstream supports on-demand alone"
	switch {
	case p.label(capacityLabel) == "spot":
		return errors.New("the pool " + spot)
	case p.asksFor(capacityLabel, "spot", "on-demand"):
		return errors.New("the pool asks for spot, whose nodes this Karpenter labels on-demand and may then replace as drifted; " +
			"give the pool the label " + capacityLabel + ": spot. Even then it " + spot)
	}
	return nil
}
