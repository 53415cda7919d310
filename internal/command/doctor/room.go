package doctor

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	awsguard "github.com/genhcl/genhcl/internal/aws/guard"
	"github.com/genhcl/genhcl/internal/karpenter/releases"
	"github.com/genhcl/genhcl/internal/kube"
	"github.com/genhcl/genhcl/internal/terraform/values"
	"github.com/genhcl/genhcl/tf"
)

// This file checks that there is somewhere for the controller to run: Fargate, or nodes that are not Karpenter's.

// controllerPods is what the controller's pods ask for. Its fields have the names of the chart's values.
type controllerPods struct {
	placement
	Replicas   int
	Controller struct{ Resources resources }
	PodLabels  map[string]string
}

// controllerPods reads the Deployment if there is one, and otherwise the chart's values.
func (e *exam) controllerPods() (wanted controllerPods, _ error) {
	if d, _ := e.controller(); d != nil {
		wanted.placement, wanted.Replicas = d.Spec.Template.Spec.placement, d.Spec.Replicas
		wanted.Controller.Resources = d.controllerContainer().Resources
		wanted.PodLabels = d.Spec.Template.Metadata.Labels
		return wanted, nil
	}
	return e.configuredPods()
}

func (e *exam) configuredPods() (wanted controllerPods, _ error) {
	chartValues, _ := e.parts.ChartValues() // there is no error for a valid config
	merged := values.Merge(e.chartDefaults(), chartValues)
	var picked tf.Object
	for key := range strings.FieldsSeq("replicas controller.resources podLabels dnsPolicy nodeSelector tolerations " +
		"affinity topologySpreadConstraints priorityClassName") {
		value := values.Get(merged, values.SplitPath(key)...)
		if hasExpression(value) {
			return wanted, onlyTerraformKnows("the chart's value " + key)
		}
		picked = values.Set(picked, key, value)
	}
	err := json.Unmarshal(encode(picked), &wanted)
	return wanted, err
}

// chartDefaults returns the defaults of the official chart that decide where its pods run.
func (e *exam) chartDefaults() (defaults tf.Object) {
	v := e.parts.Scope.Release
	set := func(key string, value tf.Value) { defaults = values.Set(defaults, key, value) }
	text := func(pairs ...string) (o tf.Object) {
		for pair := range slices.Chunk(pairs, 2) {
			o = o.With(pair[0], tf.Text(pair[1]))
		}
		return o
	}
	const required = "requiredDuringSchedulingIgnoredDuringExecution"
	var notKarpenters tf.Tuple
	for _, label := range awsguard.PoolTags { // Karpenter gives its nodes the same keys as labels
		notKarpenters = append(notKarpenters, text("key", label, "operator", "DoesNotExist"))
	}
	set("podLabels", text("app.kubernetes.io/name", "karpenter", "app.kubernetes.io/instance", "karpenter"))
	set("priorityClassName", tf.Text("system-cluster-critical"))
	set("nodeSelector", text("kubernetes.io/os", "linux"))
	set("tolerations", tf.Tuple{text("key", "CriticalAddonsOnly", "operator", "Exists")})
	set("affinity.nodeAffinity."+required+".nodeSelectorTerms",
		tf.Tuple{tf.Object{}.With("matchExpressions", notKarpenters)})
	if v.In(releases.OnePodPerHost) {
		set("affinity.podAntiAffinity."+required, tf.Tuple{text("topologyKey", "kubernetes.io/hostname")})
	}
	if v.In(releases.StrictZoneSpread) {
		set("topologySpreadConstraints", tf.Tuple{
			text("topologyKey", zoneLabel, "whenUnsatisfiable", "DoNotSchedule").With("maxSkew", tf.Number(1)),
		})
	}
	if v.In(releases.NodeDNS) {
		set("dnsPolicy", tf.Text("Default"))
	}
	return defaults
}

const roomFix = "Add nodes that Karpenter does not manage, such as a managed node group with a node in each of two " +
	"zones. Or set fargate, or lower install.replicas."

func (e *exam) checkRoom() (string, error) {
	wanted, err := e.controllerPods()
	if err != nil {
		return "", err
	}
	if e.parts.Fargate != nil {
		return e.checkOwnFargateProfile(wanted)
	}
	controller, err := e.controller()
	if err != nil {
		return "", err
	}
	var own []pod
	if controller != nil {
		if own, err = e.podsOf(controller); err != nil {
			return "", err
		}
	}
	if pending := find(own, pod.isUnschedulable); pending != nil {
		if profile, _ := e.fargateProfile(wanted); profile != nil { // the profile only changes the fix
			return e.checkRunsOn(profile)
		}
		return "", failf(roomFix, "The controller's pod %s has no node to run on: %s", pending.Metadata.Name,
			sentence(pending.Status.Conditions.get("PodScheduled").Message))
	}
	if len(own) >= wanted.Replicas && find(own, func(p pod) bool { return p.Spec.NodeName == "" }) == nil {
		return "Each of the controller's pods has a node.", nil
	}
	err = e.place(wanted, own)
	if !isFinding(err) {
		return fmt.Sprintf("The cluster has room for the controller's pods (%d).", wanted.Replicas), err
	}
	// In a region without Fargate, AWS denies this call to everyone, so its error must not hide what the nodes lack.
	switch profile, fargateErr := e.fargateProfile(wanted); {
	case profile != nil:
		return e.checkRunsOn(profile)
	case fargateErr != nil:
		return "", undecided{
			fmt.Sprintf("%v A Fargate profile may run them, but the profiles cannot be read: %v", err, fargateErr),
			howToDecide(fargateErr) + " If the cluster has no such profile: " + roomFix,
		}
	}
	return "", err
}

// place looks for a node for each of the controller's pods. own are the pods that exist already.
func (e *exam) place(wanted controllerPods, own []pod) error {
	all, err := list[node](e, nodes, kube.Filter{})
	if err != nil {
		return err
	}
	selected := slices.DeleteFunc(slices.Clone(all), func(n node) bool { return !wanted.selects(n) })
	var taken []node
	for len(taken) < wanted.Replicas {
		before, refusals := len(taken), map[string]int{}
		for _, n := range selected {
			why := cmp.Or(wanted.obstacle(n), wanted.keepsApart(n, taken, selected))
			if why == "" {
				if why, err = e.lacksRoom(n, wanted, own); err != nil {
					return err
				}
			}
			if why == "" {
				taken = append(taken, n)
				break
			}
			refusals[why]++
		}
		if len(taken) > before {
			continue
		}
		var reasons []string
		for _, why := range slices.Sorted(maps.Keys(refusals)) {
			reasons = append(reasons, fmt.Sprintf("%d %s", refusals[why], why))
		}
		return failf(roomFix, "The cluster has room for only %d of the controller's %d pods, which cannot run on "+
			"Karpenter's own nodes. Other nodes that they select: %s.",
			len(taken), wanted.Replicas, cmp.Or(strings.Join(reasons, "; "), "none"))
	}
	return nil
}

// lacksRoom says which resource a node has too little of for one of the controller's pods, or returns "".
func (e *exam) lacksRoom(n node, wanted controllerPods, own []pod) (string, error) {
	running, err := list[pod](e, pods, kube.Filter{
		Fields: "spec.nodeName=" + n.Metadata.Name + ",status.phase!=Succeeded,status.phase!=Failed",
	})
	others := slices.DeleteFunc(slices.Clone(running), func(p pod) bool {
		return wanted.evicts(p) || slices.ContainsFunc(own, func(o pod) bool {
			return o.Metadata.Namespace == p.Metadata.Namespace && o.Metadata.Name == p.Metadata.Name
		})
	})
	if name := shortOf(n, wanted.Controller.Resources.Requests, others); name != "" {
		return "with too little room for " + name, err
	}
	return "", err
}
