package helm

import (
	"cmp"
	"slices"
	"strings"

	"github.com/genhcl/genhcl/internal/karpenter/nodes"
	"github.com/genhcl/genhcl/internal/terraform/values"
)

const computeLabel = "eks.amazonaws.com/compute-type"

// isStandardLabel reports whether Kubernetes or the cloud puts a label on every node.
func isStandardLabel(label string) bool {
	domain, _, _ := strings.Cut(label, "/")
	return slices.Contains([]string{
		"kubernetes.io", "beta.kubernetes.io", "node.kubernetes.io", "topology.kubernetes.io",
		"failure-domain.beta.kubernetes.io", "topology.k8s.aws",
	}, domain)
}

func isFargatesLabel(label string) bool {
	return label == computeLabel || (isStandardLabel(label) && !strings.HasSuffix(label, "/instance-type"))
}

// isKarpentersLabel reports whether Karpenter puts a label on its nodes. Not every label under karpenter.sh is one: a
// well-known Terraform module marks the controller's node group with karpenter.sh/controller.
func isKarpentersLabel(label string) bool {
	name, isCore := strings.CutPrefix(label, "karpenter.sh/")
	if isCore {
		return slices.Contains(strings.Fields("nodepool provisioner-name capacity-type registered initialized"), name)
	}
	return strings.HasPrefix(label, "karpenter.k8s.") || strings.HasPrefix(label, "karpenter.azure.com/")
}

// avoidsOwnNodes reports whether a rule keeps the controller off the nodes of the config's pools. It does if it forbids
// a label of Karpenter's, or needs a label that no pool gives its nodes, such as that of a node group.
func (r *review) avoidsOwnNodes(own rule) bool {
	switch {
	case own.label == poolLabel || own.label == provisionerLabel:
		return own.operator == "DoesNotExist" && own.label == r.ownLabel()
	case isKarpentersLabel(own.label):
		return own.operator == "DoesNotExist"
	case !own.needsLabel() || isStandardLabel(own.label):
		return false
	}
	return !r.poolsMeet(own)
}

// needsOwnNodes reports whether a rule needs a label that, as far as the config shows, only Karpenter's nodes have. A
// label of Kubernetes or of the cloud is on other nodes too, even if a pool sets it.
func (r *review) needsOwnNodes(own rule) bool {
	domain, _, _ := strings.Cut(own.label, "/")
	shared := isStandardLabel(own.label) || domain == "eks.amazonaws.com" || domain == "kubernetes.azure.com"
	switch {
	case !own.needsLabel() || shared:
		return false
	case isKarpentersLabel(own.label):
		return true
	case own.operator == "Exists":
		return r.poolsMeet(own)
	}
	return own.operator == "In" && own.values != nil && !slices.ContainsFunc(own.values, func(value string) bool {
		return !r.poolsMeet(rule{label: own.label, operator: "In", values: []string{value}})
	})
}

// poolsMeet reports whether one of the config's pools gives its nodes a label that passes a rule.
func (r *review) poolsMeet(own rule) bool {
	return slices.ContainsFunc(r.Objects, func(object nodes.Object) bool {
		spec := values.Get(object.Manifest, "spec")
		value := cmp.Or(values.Text(values.Get(spec, "template", "metadata", "labels", own.label)),
			values.Text(values.Get(spec, "labels", own.label)))
		return value != "" && own.admits(value)
	})
}
