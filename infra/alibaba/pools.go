package alibaba

import (
	"github.com/genhcl/genhcl/infra/nodepool"
	"github.com/genhcl/genhcl/internal/karpenter/nodes"
	"github.com/genhcl/genhcl/internal/karpenter/releases"
)

const typeLabel = "node.kubernetes.io/instance-type"

var refusedLabels = map[string]string{
	nodes.AWSLabelDomain: nodes.AWSLabelReason + "; list " + typeLabel,
	"karpenter.k8s.alibabacloud": "is a label of CloudPilot AI's Karpenter, and would select nothing here; " +
		"list " + typeLabel,
}

// cloud describes Karpenter for Alibaba Cloud in this cluster, for validating the pools and adding their defaults.
func (s scope) cloud() nodes.Cloud {
	region, _ := s.Cluster.Region.Literal()
	return nodes.Cloud{
		Release: s.Release, Region: region, Group: classGroup, Kind: classKind,
		Labels: map[string]releases.Span{classGroup + "/ecsnodeclass": {}}, Refused: refusedLabels,
		UnsupportedValues: []string{"windows", "reserved"},
		DefaultInstances: []nodepool.Requirement{
			nodepool.Require(typeLabel, "In", "ecs.g6.xlarge", "ecs.g6.2xlarge", "ecs.g6.4xlarge"),
		},
		InstanceLabels: []string{typeLabel},
	}
}
