package doctor

import (
	"path"
	"slices"
	"strings"

	"github.com/genhcl/genhcl/internal/aws/account"
	awsguard "github.com/genhcl/genhcl/internal/aws/guard"
	"github.com/genhcl/genhcl/internal/karpenter/launch"
	"github.com/genhcl/genhcl/internal/karpenter/releases"
	"github.com/genhcl/genhcl/internal/kube"
)

// This file looks for instances that Karpenter launched, and that it no longer knows of.

func (e *exam) checkInstances() (string, error) {
	instances, err := e.instances()
	if err != nil {
		return "", err
	}
	orphans := slices.DeleteFunc(slices.Clone(instances), func(i account.Instance) bool {
		return !i.HasAnyTag(awsguard.PoolTags)
	})
	if len(orphans) > 0 {
		if orphans, err = e.withoutOwner(orphans); err != nil {
			return "", err
		}
	}
	if len(orphans) == 0 {
		return "Each of Karpenter's instances has a NodeClaim.", nil
	}
	if _, err := e.cluster(); err != nil { // the NodeClaims may be another cluster's
		return "", err
	}
	nodeNames, err := e.nodesByInstance()
	if err != nil {
		return "", err
	}
	ids := namesOf(orphans, func(i account.Instance) string { return i.ID })
	var joined []string
	for _, id := range ids {
		if nodeNames[id] != "" {
			joined = append(joined, id+" is "+nodeNames[id])
		}
	}
	const message = "No NodeClaim owns these instances of Karpenter's, which still cost money: %s."
	terminate := "  aws ec2 terminate-instances --region " + e.region + " --instance-ids "
	if joined != nil { // no command that would take all of these nodes at once
		return "", failf("A running controller terminates them within minutes, undrained. Drain each node, one at a "+
			"time. If its instance stays, terminate that:\n"+
			"  kubectl drain NODE --ignore-daemonsets --delete-emptydir-data\n"+terminate+"ID",
			message+" Nodes among them may run pods: %s.", launch.Few(ids), launch.Few(joined))
	}
	return "", failf("None is a node. A running controller terminates them within minutes. If they stay:\n"+
		terminate+strings.Join(ids, " "), message, launch.Few(ids))
}

// nodesByInstance returns the name of each node, by the ID of its instance.
func (e *exam) nodesByInstance() (map[string]string, error) {
	all, err := list[node](e, nodes, kube.Filter{})
	names := map[string]string{}
	for _, n := range all {
		names[path.Base(n.Spec.ProviderID)] = n.Metadata.Name
	}
	return names, err
}

// withoutOwner returns the instances that no NodeClaim owns.
func (e *exam) withoutOwner(instances []account.Instance) ([]account.Instance, error) {
	claims, err := e.live(claimKind)
	if err != nil {
		return nil, err
	}
	owners := map[string]string{}
	if !e.running().In(releases.HasClaims) {
		if owners, err = e.nodesByInstance(); err != nil {
			return nil, err
		}
	}
	for _, claim := range claims {
		owners[path.Base(claim.Status.ProviderID)] = claim.Metadata.Name
	}
	// A NodeClaim names its instance only some seconds after the launch. An instance may also be newer than the list.
	isLaunching := slices.ContainsFunc(claims, func(claim liveObject) bool { return claim.Status.ProviderID == "" })
	return slices.DeleteFunc(instances, func(i account.Instance) bool {
		return owners[i.ID] != "" || i.Launched.After(e.now) || (isLaunching && e.now.Sub(i.Launched) < launchTime)
	}), nil
}
