package doctor

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/genhcl/genhcl/infra/chart"
	"github.com/genhcl/genhcl/internal/karpenter/releases"
)

// This file checks that the pools, classes and overlays are in the cluster, and that Karpenter can use them.

// compared is like [exam.objects], but returns none if the cluster cannot be read.
func (e *exam) compared(k kind) ([]object, error) {
	objects, err := e.objects(k)
	if err != nil {
		return nil, err
	}
	return objects, nil
}

func (e *exam) classObjects() ([]object, error) { return e.compared(classKind) }

func (e *exam) overlayObjects() ([]object, error) {
	if e.configured(overlayKind) == nil {
		return nil, nil
	}
	return e.compared(overlayKind)
}

func (e *exam) poolObjects() ([]object, error) {
	objects, err := e.objects(poolKind)
	if err != nil {
		return nil, err
	}
	if controller, _ := e.controller(); controller != nil && len(objects) == 0 {
		err = failf("Add nodePools: {default: {}} to the config.",
			"Neither the config nor the cluster has a node pool, so Karpenter launches no node.")
	}
	return objects, err
}

// settleTime is how long Karpenter may take to decide whether a new pool or class is ready.
const settleTime = 2 * time.Minute

// checkObject checks that an object is installed, and that Karpenter has found it ready.
func (e *exam) checkObject(o object) (string, error) {
	what, ownership := "the "+o.noun+" "+o.name, e.ownership(ofPools)
	controller, err := e.controller()
	switch {
	case o.live == nil && controller == nil:
		return capitalized(what) + " is installed after the controller.", err
	case o.live == nil && ownership == chart.Skip:
		return "", failf("Apply what genhcl manifests prints.", "The cluster lacks %s.", what)
	case o.live == nil:
		return "", failf(e.restoreFix(e.parts.Install.Nodes), "The cluster lacks %s.", what)
	case !o.live.Metadata.DeletionTimestamp.IsZero():
		return "", failf("Wait for its nodes to drain. If they do not, delete their NodeClaims.",
			"%s has been deleted, and launches no node. It stays until its last node has gone.", capitalized(what))
	case o.wanted != nil && ownership == chart.Manage && !isOwnedBy(o.live.Metadata, e.parts.Install.Nodes):
		return "", failf("Set install.pools: take-over. "+
			"See docs/how-to/configure-the-controller.md#what-is-already-there.",
			"%s was installed by something else, so Helm would refuse to install it.", capitalized(what))
	}
	ready := o.live.Status.Conditions.get("Ready")
	switch {
	case ready.isTrue():
		return capitalized(what) + " is ready.", nil
	case ready.Status == "False":
		return "", e.notReady(o, what)
	case ready.Status == "" && !e.reportsReadiness(o):
		return capitalized(what) + " is installed.", nil
	case e.now.Sub(o.live.since(ready)) < settleTime:
		return "", undecided{
			"Karpenter has not yet decided whether " + what + " is ready.", "Run genhcl doctor again in a minute.",
		}
	}
	return "", e.notReady(o, what)
}

// since returns when one of the object's conditions got its status, or when the object was created if it lacks the
// condition.
func (o liveObject) since(c condition) time.Time {
	if c.LastTransitionTime.IsZero() {
		return o.Metadata.CreationTimestamp
	}
	return c.LastTransitionTime
}

// reportsReadiness reports whether the object should have the condition Ready, which every release has from 1.0.
func (e *exam) reportsReadiness(o object) bool {
	return e.running().In(releases.V1) && o.live.Kind == o.kind.name
}

// notReady returns the finding for an object that is not ready, with Karpenter's own reasons.
func (e *exam) notReady(o object, what string) error {
	var reasons []string
	for _, c := range o.live.Status.Conditions {
		switch {
		case c.isTrue() || c.Type == "Ready" || c.Type == "NodeRegistrationHealthy":
		case c.Type == "NodeClassReady" && c.Status == "False" && c.Reason != "NodeClassNotFound":
			return errLeftOut // the class has the finding
		case c.Status == "False" && c.Reason != "DependenciesNotReady":
			reasons = append(reasons, cmp.Or(c.Message, c.Reason))
		}
	}
	if reasons == nil {
		reasons = []string{cmp.Or(o.live.Status.Conditions.get("Ready").Message, "Karpenter has given it no status")}
	}
	fix, effect := e.logFix(), "no node launches from it"
	if o.kind == overlayKind {
		fix = "If it conflicts with another overlay, give them different weights. " +
			"If it has no status, set settings.featureGates.nodeOverlay: true in the chart's values."
		effect = "Karpenter ignores it"
	}
	return failf(fix, "%s is not ready, so %s: %s", capitalized(what), effect, sentence(strings.Join(reasons, "; ")))
}

func (e *exam) checkPool(o object) (string, error) {
	message, err := e.checkObject(o)
	if err != nil || o.live == nil {
		return message, err
	}
	if !e.reportsReadiness(o) { // later releases say so themselves
		if err := e.checkHasClass(o); err != nil {
			return "", err
		}
	}
	if joins := o.live.Status.Conditions.get("NodeRegistrationHealthy"); joins.Status == "False" {
		return "", failf("Fix the other findings first. See also docs/how-to/troubleshoot.md#nodes-do-not-join. "+
			"This finding stays until new nodes of the pool have joined.",
			"The latest nodes of the pool %s did not launch or join: %s", o.name, sentence(joins.Message))
	}
	if o.live.Spec["replicas"] != nil { // such a pool is meant to be full
		return message, nil
	}
	limits := decode[struct{ Limits quantities }](o.live.Spec).Limits
	if o.live.Kind == poolKind.alphaName {
		limits = decode[struct {
			Limits struct{ Resources quantities }
		}](o.live.Spec).Limits.Resources
	}
	for _, name := range slices.Sorted(maps.Keys(limits)) {
		limit, used := limits[name], o.live.Status.Resources[name]
		if !limit.IsZero() && used.Cmp(limit) >= 0 { // a limit of 0 turns a pool off on purpose
			return "", failf(fmt.Sprintf("Raise limits.%s of the pool.", name),
				"The pool %s has reached its limit of %s %s, so it launches no more nodes.", o.name, &limit, name)
		}
	}
	return message, nil
}

// checkHasClass returns a finding if a pool names a class that neither the config nor the cluster has.
func (e *exam) checkHasClass(o object) error {
	name := poolFrom(o.name, o.live.Spec).class
	classes, err := e.objects(classKind)
	if err != nil || name == "" || slices.ContainsFunc(classes, func(c object) bool { return c.name == name }) {
		return err
	}
	return failf("Create the class, or correct its name in the pool.",
		"The pool %s names the class %s, which does not exist, so no node launches from it.", o.name, name)
}
