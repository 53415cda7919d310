package alibaba

import (
	"github.com/genhcl/genhcl/infra/nodepool"
	"github.com/genhcl/genhcl/internal/karpenter/nodes"
	"github.com/genhcl/genhcl/internal/karpenter/releases"
)

const typeLabel = "node.kubernetes.io/instance-type"

var refusedLabels = map[string]string{
	nodes.AWSLabels:              nodes.AWSOnly + "; list " + typeLabel,
	"karpenter.k8s.alibabacloud": "is a label of CloudPilot AI's Karpenter, and would select nothing here; list " + typeLabel,
}

func (s scope) forPools() nodes.Cloud {
	region, _ := s.Cluster.Region.Literal()
	return nodes.Cloud{
		Release: s.Release, Region: region, Group: classGroup, Kind: classKind,
		Labels: map[string]releases.Span{classGroup + "/ecsnodeclass": {}}, Refused: refusedLabels, Lacks: []string{"windows", "reserved"},
		Instances:      []nodepool.Requirement{nodepool.Require(typeLabel, "In", "ecs.g6.xlarge", "ecs.g6.2xlarge", "ecs.g6.4xlarge")},
		InstanceLabels: []string{typeLabel},
	}
}
