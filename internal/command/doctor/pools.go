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

// This file checks the pools and classes in the cluster.

// pool is what the checks need of a node pool: its class, and the labels that its nodes may have.
type pool struct {
	name, class  string
	requirements requirements
}

func (p pool) allows(label, value string) bool { return p.requirements.allow(label, value) }

// pools returns the config's pools as they are after the next apply, and the cluster's other pools.
func (e *exam) pools() []pool {
	pools, _ := remember(e, "pools", func() ([]pool, error) { return e.readPools(), nil })
	return pools
}

func (e *exam) readPools() (pools []pool) {
	type labelled struct {
		Labels                    map[string]string
		Requirements              requirements
		NodeClassRef, ProviderRef struct{ Name, Group string }
	}
	objects, _ := e.objects(poolKind) // the check node-pools reports the error
	for _, o := range objects {
		var kept []string
		if e.ownership(ofPools) == chart.TakeOver && e.config.NodePools[o.name].Template.Spec.Requirements == nil {
			kept = []string{"template", "requirements"}
		}
		spec, unknown := o.spec(kept...)
		p := decode[struct {
			labelled // a Provisioner has no template
			Template struct{ Metadata, Spec labelled }
		}](spec)
		isAutoMode := p.Template.Spec.NodeClassRef.Group == "eks.amazonaws.com"
		if isAutoMode || slices.Contains(unknown, "template") || slices.Contains(unknown, "requirements") {
			continue
		}
		pools = append(pools, pool{
			o.name, cmp.Or(p.Template.Spec.NodeClassRef.Name, p.ProviderRef.Name),
			slices.Concat(p.Requirements, p.Template.Spec.Requirements,
				requireLabels(p.Labels), requireLabels(p.Template.Metadata.Labels)),
		})
	}
	return pools
}

func (e *exam) poolsOf(c class) []pool {
	return slices.DeleteFunc(slices.Clone(e.pools()), func(p pool) bool { return p.class != c.name })
}

func (e *exam) classObjects() ([]object, error) {
	objects, err := e.objects(classKind)
	if err != nil {
		return nil, err
	}
	return objects, nil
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

// checkObject checks that a pool or a class is installed, and that Karpenter has found it ready.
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
		return "", failf("Set install.pools: take-over. See docs/install.md#what-is-already-there.",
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
	return e.parts.Scope.UpgradeFrom.In(releases.V1) && o.live.Kind == o.kind.name
}

// notReady returns the finding for a pool or a class that is not ready, with Karpenter's own reasons.
func (e *exam) notReady(o object, what string) error {
	var reasons []string
	for _, c := range o.live.Status.Conditions {
		switch {
		case c.isTrue() || c.Type == "Ready" || c.Type == "NodeRegistrationHealthy":
		case c.Type == "NodeClassReady" && c.Reason != "NodeClassNotFound":
			return errLeftOut // the class has the finding
		case c.Status == "False" && c.Reason != "DependenciesNotReady":
			reasons = append(reasons, cmp.Or(c.Message, c.Reason))
		}
	}
	if reasons == nil {
		reasons = []string{cmp.Or(o.live.Status.Conditions.get("Ready").Message, "Karpenter has given it no status")}
	}
	return failf("Fix the other findings first. If there are none, read the controller's log:\n"+e.logCommand(),
		"%s is not ready, so no node launches from it: %s", capitalized(what), sentence(strings.Join(reasons, "; ")))
}

func (e *exam) checkPool(o object) (string, error) {
	message, err := e.checkObject(o)
	if err != nil || o.live == nil {
		return message, err
	}
	if joins := o.live.Status.Conditions.get("NodeRegistrationHealthy"); joins.Status == "False" {
		return "", failf("Fix the other findings first. See also docs/troubleshooting.md#nodes-do-not-join.",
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
