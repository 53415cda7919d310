package alibaba

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/genhcl/genhcl/infra/nodepool"
	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/internal/nodes"
	"github.com/genhcl/genhcl/internal/tree"
	"github.com/genhcl/genhcl/release"
	"github.com/genhcl/genhcl/tf"
)

const typeLabel = "node.kubernetes.io/instance-type"

var refusedLabels = map[string]string{
	nodes.AWSLabels:              nodes.AWSOnly + "; list " + typeLabel,
	"karpenter.k8s.alibabacloud": "is a label of CloudPilot AI's Karpenter, and would select nothing here; list " + typeLabel,
}

func (s scope) forPools() nodepool.Cloud {
	region, _ := s.Cluster.Region.Literal()
	return nodepool.Cloud{
		Release: s.release, Region: region, Group: classGroup, Kind: classKind,
		Labels: map[string]release.Span{classGroup + "/ecsnodeclass": {}}, Refused: refusedLabels, Lacks: []string{"windows", "reserved"},
		Instances:      []nodepool.Requirement{nodepool.Require(typeLabel, "In", "ecs.g6.xlarge", "ecs.g6.2xlarge", "ecs.g6.4xlarge")},
		InstanceLabels: []string{typeLabel},
	}
}

// poolWarnings names what a pool may ask for, and this Karpenter does not do as others do.
func (s scope) poolWarnings() (warnings check.Problems) {
	classes, chosen, _ := nodes.Specs(s.NodePools, s.NodeClasses) // which New has judged
	for _, name := range slices.Sorted(maps.Keys(s.NodePools)) {
		template, at := s.NodePools[name].Template, []string{"nodePools", name, "template", "spec", "requirements"}
		listsTypes := template.Spec.Requirements == nil || tree.Get(template.Metadata.Labels, typeLabel) != nil
		warnings.At(at, check.Each(template.Spec.Requirements, func(r nodepool.Requirement) error {
			values, _ := r.Values.Items()
			asksFor := func(key, value string) bool {
				return r.Key == key && r.Operator == "In" && slices.ContainsFunc(values, func(v tf.String) bool { return v.String() == value })
			}
			switch listsTypes = listsTypes || (strings.HasSuffix(r.Key, "kubernetes.io/instance-type") && r.Operator == "In"); {
			case r.Key == "node.kubernetes.io/instance-family" || r.Key == "node.kubernetes.io/instance-size":
				return ignores("this label filters no machine, so list " + typeLabel)
			case asksFor("karpenter.sh/capacity-type", "spot"):
				return errors.New("launches only spot, with no fallback to on-demand and no drain on interruption; upstream supports on-demand alone")
			case asksFor("kubernetes.io/arch", "arm64") && classes[chosen[name]].isForX64():
				return errors.New("allows arm64, but the class's image is for x64, and Karpenter uses it for every architecture")
			}
			return nil
		}))
		if !listsTypes {
			warnings.At(at, errors.New("lists no "+typeLabel+"; this Karpenter knows no prices, and launches the first type that fits, however large"))
		}
	}
	return warnings
}

// isForX64 goes by the first image's name.
func (c NodeClass) isForX64() bool {
	return len(c.ImageSelectorTerms) == 0 || strings.Contains(c.ImageSelectorTerms[0].ImageFamily.Or(c.ImageSelectorTerms[0].ID).String(), "_x64")
}
