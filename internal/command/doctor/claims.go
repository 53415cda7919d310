package doctor

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"time"

	"github.com/genhcl/genhcl/internal/aws/account"
	"github.com/genhcl/genhcl/internal/karpenter/launch"
)

// This file looks for NodeClaims that are stuck.

// These are the times after which a step in a node's life counts as stuck. Karpenter itself gives up on a launch after
// 5 minutes and on joining after 15, and then starts again with a new NodeClaim, so those two must be shorter.
const (
	launchTime = 2 * time.Minute
	joinTime   = 5 * time.Minute
	readyTime  = 15 * time.Minute
	drainTime  = time.Hour
)

// step returns the condition of a NodeClaim for one step, such as Launched. A Machine's conditions start with its kind.
func (o liveObject) step(name string) condition {
	return cmp.Or(o.Status.Conditions.get(name), o.Status.Conditions.get(claimKind.alphaName+name))
}

// stuck says why a NodeClaim is stuck, in words that follow its name. It returns a zero finding if it is not.
func (e *exam) stuck(claim liveObject) finding {
	const others = "Fix the other findings first. "
	late := func(c condition, limit time.Duration) bool { return !c.isTrue() && e.now.Sub(claim.since(c)) > limit }
	launched, joined, ready := claim.step("Launched"), claim.step("Registered"), claim.step("Initialized")
	hasFailed := launched.Reason != "" && launched.Reason != "AwaitingReconciliation"
	switch deleted := claim.Metadata.DeletionTimestamp; {
	case !deleted.IsZero() && e.now.Sub(deleted) > drainTime:
		return finding{
			"deleted over an hour ago, but not drained.",
			"Look for a PodDisruptionBudget or a karpenter.sh/do-not-disrupt pod that blocks the drain:\n" +
				"  kubectl get events -A --field-selector reason=FailedDraining",
		}
	case !deleted.IsZero():
	case !launched.isTrue() && (hasFailed || late(launched, launchTime)):
		return finding{
			"no instance has launched: " + sentence(cmp.Or(launched.Message, "Karpenter has not tried")),
			others + "See also docs/how-to/troubleshoot.md#no-instance-launches.",
		}
	case !launched.isTrue() || ready.isTrue():
	case !joined.isTrue() && e.hasLostInstance(claim, launched):
		return finding{
			"the instance was terminated before its node joined.",
			"If the volume's KMS key, or the account's default EBS key, is a customer key, list it in " +
				"nodes.ebsKmsKeyArns and apply. Then delete the NodeClaim.",
		}
	case late(joined, joinTime):
		return finding{
			"the instance has launched, but its node has not joined in 5 minutes.",
			others + "See also docs/how-to/troubleshoot.md#nodes-do-not-join.",
		}
	case joined.isTrue() && late(ready, readyTime):
		return finding{
			"the node has joined, but is not initialized after 15 minutes: " + sentence(ready.Message),
			others + "Then check the DaemonSets that the node waits for, such as the CNI or a device plugin.",
		}
	}
	return finding{}
}

// hasLostInstance reports whether a NodeClaim's instance is not running, although EC2 should list it by now.
func (e *exam) hasLostInstance(claim liveObject, launched condition) bool {
	instances, err := e.instances()
	isOwn := func(i account.Instance) bool { return i.ID == path.Base(claim.Status.ProviderID) }
	return err == nil && e.now.Sub(claim.since(launched)) > time.Minute && !slices.ContainsFunc(instances, isOwn)
}

// checkNodeClaims returns one result for each reason for which NodeClaims are stuck.
func (e *exam) checkNodeClaims() (results []Result) {
	claims, err := e.live(claimKind)
	var reasons []finding
	names := map[finding][]string{}
	for _, claim := range claims {
		if why := e.stuck(claim); why != (finding{}) {
			if names[why] == nil {
				reasons = append(reasons, why)
			}
			names[why] = append(names[why], claim.Metadata.Name)
		}
	}
	for _, why := range reasons {
		results = append(results, resultsOf("", "",
			failf(why.fix, "Stuck NodeClaims (%s): %s", launch.Few(names[why]), why.message))...)
	}
	isJoining := func(claim liveObject) bool {
		return claim.step("Launched").isTrue() && !claim.step("Registered").isTrue()
	}
	if results == nil && err == nil && slices.ContainsFunc(claims, isJoining) {
		_, err = e.instances() // only EC2 can tell whether that instance is still there
	}
	if results == nil || err != nil {
		return append(results, resultsOf("", fmt.Sprintf("No NodeClaim is stuck, of %d.", len(claims)), err)...)
	}
	return results
}
