package guard

import (
	"slices"
	"sync"

	"github.com/genhcl/genhcl/infra/eks"
	"github.com/genhcl/genhcl/infra/iam"
	"github.com/genhcl/genhcl/internal/aws/compat"
	awsclass "github.com/genhcl/genhcl/internal/aws/nodeclass"
	"github.com/genhcl/genhcl/internal/karpenter/guard"
	"github.com/genhcl/genhcl/internal/karpenter/releases"
	"github.com/genhcl/genhcl/release"
	"github.com/genhcl/genhcl/tf"
)

// Release returns the guard that stops an unsafe upgrade or rollback: one that skips a release which must run first,
// removes a permission from the running controller, or changes the nodes' AMI family.
//
// The guard's input is a map with one key, which names the release that was applied. ignore_changes keeps the old key
// only if it is unsafe to move from the applied release to the release in the config. So a safe change replaces the
// key, and an unsafe change leaves two keys, which fails the postcondition.
//
// usesDefaultFamily is true if a node class sets no AMI family. Such a class gets the default family, which differs
// between releases.
func Release(scope *eks.Scope, usesDefaultFamily bool) *tf.Trigger {
	version := tf.Text(scope.Release.String())
	current := tf.Object{}.With(stateKey(scope.Release), version)
	g := guard.RememberKeys(scope.Meta("release").Label, current, unsafeKeys(scope, usesDefaultFamily))
	g.Comment = "Guard: stops an unsafe upgrade or rollback. ignore_changes lists the releases from which it is " +
		"unsafe to come.\nIf one of them was applied last, its key stays in input and fails the postcondition."
	old := tf.Call("join", tf.Text(""), tf.Call("setsubtract", recordedReleases, tf.ListOf(version)))
	g.Lifecycle.Postconditions = []tf.Condition{{
		Test: hasOneKey,
		Message: tf.Format("Karpenter %s was applied last. Going straight to %s would take permissions from the "+
			"running controller, skip a release that must run first, or change the nodes' AMI family. Set "+
			"karpenter.upgradeFrom to %s and run genhcl, which says what else to do. If that release no longer runs, "+
			"%s", old, version, old, tf.Text(guard.OverrideHint(g.Label))),
	}}
	return g
}

// ReleaseAdvice says what to do if the guard from [Release] would stop the plan of a cluster to which the release
// applied was applied last. It returns nil if the plan would go on, and otherwise one clause.
func ReleaseAdvice(scope *eks.Scope, usesDefaultFamily bool, applied release.Version) []string {
	if !slices.Contains(unsafeKeys(scope, usesDefaultFamily), stateKey(applied)) {
		return nil
	}
	advice := "set karpenter.upgradeFrom: " + applied.String()
	if stops := compat.Stops(applied, scope.Release); len(stops) > 0 {
		advice = "go to " + stops[0].Version.String() + " first, and " + advice
	}
	return []string{advice + ", or the plan will stop; remove that key in a second apply, " +
		"as docs/how-to/upgrade-karpenter.md shows"}
}

var (
	recordedReleases = tf.Call("values", tf.Expr("self.input"))
	hasOneKey        = tf.Equal(tf.Call("length", tf.Expr("self.input")), tf.Number(1))
)

// stateKey returns the key under which the guard records a release: the minor version, such as "1.14", or a special key
// for early patches of 1.0.
func stateKey(v release.Version) string {
	if v.In(releases.EarlyV1) {
		return releases.EarlyV1Key
	}
	return v.Minor()
}

// unsafeKeysCache caches the results of [unsafeKeys], since the clusters of a fleet mostly have the same releases.
var unsafeKeysCache sync.Map

// unsafeKeys returns the state keys of the releases from which it is unsafe to move directly to the config's release.
func unsafeKeys(scope *eks.Scope, usesDefaultFamily bool) []string {
	key := struct {
		to, from          release.Version
		usesDefaultFamily bool
	}{scope.Release, scope.UpgradeFrom, usesDefaultFamily}
	if cached, ok := unsafeKeysCache.Load(key); ok {
		return cached.([]string)
	}
	var keys []string
	for _, text := range append(release.Minors(), releases.EarlyV1.Until) {
		applied, _ := release.Parse(text) // a known release always parses
		newFamily := usesDefaultFamily && awsclass.DefaultFamily(applied) != awsclass.DefaultFamily(scope.Release)
		if newFamily || len(compat.Stops(applied, scope.Release)) > 0 || !iam.HasGrantsOf(scope, applied) {
			keys = append(keys, stateKey(applied))
		}
	}
	keys = slices.DeleteFunc(keys, func(other string) bool { return other == stateKey(scope.Release) })
	unsafeKeysCache.Store(key, keys)
	return keys
}
