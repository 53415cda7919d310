package infra

import (
	"github.com/genhcl/genhcl/internal/aws"
	"github.com/genhcl/genhcl/release"
)

// makesOwnProfiles holds the releases that can create an instance profile.
var makesOwnProfiles = release.Span{Since: "0.32"}

// Warnings returns what is legal in the config but likely to go wrong, such as a
// Karpenter release newer than any that genhcl knows.
func (p *Parts) Warnings() []Problem {
	if err := p.Scope.Err(); err != nil {
		return []Problem{{Message: err.Error()}}
	}
	warnings := p.Scope.Warnings()
	if partition, _ := aws.PartitionOf(p.Scope.Region); partition.NoFargate && p.Fargate != nil {
		warnings.Addf("fargate", "AWS does not list EKS on Fargate as available in %s, so expect apply to fail", partition.Name)
	}
	if p.Nodes != nil && p.Nodes.Profile == nil && !makesOwnProfiles.Contains(p.Scope.Release) {
		warnings.Addf("nodes.instanceProfile.enabled",
			"Karpenter makes instance profiles only %s; on %s you must make one for the node role", makesOwnProfiles, p.Scope.Release)
	}
	return warnings
}
