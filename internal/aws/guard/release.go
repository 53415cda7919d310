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

// Release returns the guard that stops an upgrade, or a rollback, that skips a stop or takes a
// grant from the running controller.
//
// Its input has one key, for the release that was applied. It keeps that key only if the config cannot
// follow that release. So a safe change swaps the key, and an unsafe one leaves two, which stops the plan.
//
// usualFamily says that a class names no AMI family. The config then cannot follow a release whose default is another.
func Release(scope *eks.Scope, usualFamily bool) *tf.Trigger {
	own := stage(scope.Release)
	g := guard.Remembering(scope.Meta("release").Label, tf.Object{}.With(own, tf.Text(scope.Release.String())), cannotFollow(scope, usualFamily))
	g.Comment = "Guard: remembers the release that was applied, and stops the plan if it is one of those that this config cannot follow."
	old := tf.Call("join", tf.Text(""), tf.Call("setsubtract", tf.Call("values", tf.Expr("self.input")), tf.TextList(scope.Release.String())))
	g.Lifecycle.Postconditions = []tf.Condition{{
		Test: tf.Equal(tf.Call("length", tf.Expr("self.input")), tf.Number(1)),
		Message: tf.Format("Karpenter %s was applied last. Going straight to %s would take permissions from the running controller, "+
			"skip a release that must run first, or change the nodes' AMI family. Set karpenter.upgradeFrom to %s and run genhcl, which says what else to do. "+
			"If that release no longer runs, %s", old, tf.Text(scope.Release.String()), old, tf.Text(guard.Consent(g.Label))),
	}}
	return g
}

func stage(v release.Version) string {
	if v.In(releases.EarlyV1) {
		return releases.EarlyV1Key
	}
	return v.Minor()
}

// unsafeStages holds the result of cannotFollow by its inputs, which a fleet shares.
var unsafeStages sync.Map

func cannotFollow(scope *eks.Scope, usualFamily bool) []string {
	key := struct {
		to, from    release.Version
		usualFamily bool
	}{scope.Release, scope.UpgradeFrom, usualFamily}
	if known, ok := unsafeStages.Load(key); ok {
		return known.([]string)
	}
	var stages []string
	for _, text := range append(release.Minors(), releases.EarlyV1.Until) {
		applied, _ := release.Parse(text) // which is one that genhcl knows
		newFamily := usualFamily && awsclass.UsualFamily(applied) != awsclass.UsualFamily(scope.Release)
		if newFamily || len(compat.Stops(applied, scope.Release)) > 0 || !iam.HasGrantsOf(scope, applied) {
			stages = append(stages, stage(applied))
		}
	}
	stages = slices.DeleteFunc(stages, func(other string) bool { return other == stage(scope.Release) })
	unsafeStages.Store(key, stages)
	return stages
}
