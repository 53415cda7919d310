package doctor

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/labels"

	"github.com/genhcl/genhcl/infra/chart"
	"github.com/genhcl/genhcl/internal/kube"
	"github.com/genhcl/genhcl/internal/terraform/values"
	"github.com/genhcl/genhcl/release"
	"github.com/genhcl/genhcl/tf"
)

// This file checks the controller's Deployment.

// controller returns Karpenter's Deployment, or nil if there is none. One in the config's namespace comes first.
func (e *exam) controller() (*workload, error) {
	all, err := e.deployments()
	isKarpenter := func(d workload) bool {
		return d.Spec.Template.Metadata.Labels["app.kubernetes.io/name"] == "karpenter" ||
			d.controllerContainer().variable("KARPENTER_SERVICE") != nil
	}
	inNamespace := func(d workload) bool { return d.Metadata.Namespace == e.parts.Scope.Namespace && isKarpenter(d) }
	return cmp.Or(find(all, inNamespace), find(all, isKarpenter)), err
}

// controllerContainer returns the first container, which is where the chart puts the controller.
func (d workload) controllerContainer() container {
	if containers := d.Spec.Template.Spec.Containers; len(containers) > 0 {
		return containers[0]
	}
	return container{}
}

// variable returns an environment variable, or nil. If it is listed twice, the last one counts.
func (c container) variable(name string) *variable {
	for i, v := range slices.Backward(c.Env) {
		if v.Name == name {
			return &c.Env[i]
		}
	}
	return nil
}

func (e *exam) podsOf(d *workload) ([]pod, error) {
	filter := kube.Filter{Namespace: d.Metadata.Namespace, Labels: labels.Set(d.Spec.Selector.MatchLabels).String()}
	all, err := list[pod](e, pods, filter)
	return slices.DeleteFunc(slices.Clone(all), func(p pod) bool { return !p.Metadata.DeletionTimestamp.IsZero() }), err
}

func (e *exam) logCommand() string {
	return "  kubectl logs -n " + e.parts.Scope.Namespace + " -l app.kubernetes.io/name=karpenter --tail 50"
}

func (e *exam) checkController() (string, error) {
	controller, err := e.controller()
	switch {
	case err != nil:
		return "", err
	case controller == nil:
		return e.withoutController()
	}
	name := controller.Metadata.Namespace + "/" + controller.Metadata.Name
	ready, wanted := controller.Status.ReadyReplicas, controller.Spec.Replicas
	chartValues, _ := e.parts.ChartValues() // there is no error for a valid config
	switch {
	case wanted == 0 && values.Get(chartValues, "replicas") == tf.Number(0):
		return "The controller is stopped, as the config says.", nil
	case wanted == 0:
		return "", failf(fmt.Sprintf("Start it:\n  kubectl scale -n %s deployment/%s --replicas 2",
			controller.Metadata.Namespace, controller.Metadata.Name),
			"The controller's Deployment %s is scaled to 0, so no node is launched or drained.", name)
	case ready >= wanted:
		return fmt.Sprintf("The controller's Deployment %s has %d of %d pods ready.", name, ready, wanted), nil
	}
	all, _ := e.podsOf(controller) // the pods only add the reason
	var reasons string
	for _, p := range all {
		if p.isUnschedulable() {
			reasons = " A pod is waiting for a node."
		}
		for _, status := range p.Status.ContainerStatuses {
			if waiting := status.State.Waiting; waiting.Reason != "" {
				reasons = " " + sentence(fmt.Sprintf("The pod %s says %s: %s", p.Metadata.Name, waiting.Reason,
					waiting.Message))
			}
		}
	}
	return "", failf("Fix the other findings first. If there are none, read the controller's log:\n"+e.logCommand(),
		"The controller's Deployment %s has only %d of %d pods ready.%s", name, ready, wanted, reasons)
}

// withoutController is the verdict on a cluster in which Karpenter is not installed.
func (e *exam) withoutController() (string, error) {
	if e.installs() {
		message, err := e.missing("the controller's Deployment", "no node is launched or drained")
		if isFinding(err) {
			err = finding{err.Error(), e.restoreFix(e.parts.Install.Controller)}
		}
		return message, err
	}
	claims, err := e.live(claimKind)
	if len(claims) > 0 {
		return "", failf("Install the chart with the values that genhcl manifests --values prints.",
			"The cluster has NodeClaims, but Karpenter is not installed, so nothing drains or replaces their nodes.")
	}
	return "Karpenter is not installed yet, and the config leaves that to you.", err
}

// restoreFix returns the fix for an object of one of Terraform's Helm releases that is missing or has been changed.
// Terraform sees only changes to the release's values, so an apply alone may leave the object as it is.
func (e *exam) restoreFix(r *chart.Release) string {
	return fmt.Sprintf("%s If the plan is empty, someone changed the cluster by hand. To restore what Terraform "+
		"installed, roll the release back to its current revision:\n  helm history -n %s %s\n"+
		"  helm rollback -n %[2]s %[3]s REVISION", applyAgain, r.Namespace, r.Name)
}

// chartFix returns the fix for a controller that is not installed as the config says.
func (e *exam) chartFix() string {
	if e.installs() {
		return e.restoreFix(e.parts.Install.Controller)
	}
	return "Upgrade the chart with the values that genhcl manifests --values prints, and restart its pods."
}

// isOwnedBy reports whether an object belongs to a Helm release.
func isOwnedBy(object metadata, r *chart.Release) bool {
	return object.Annotations["meta.helm.sh/release-name"] == r.Name &&
		object.Annotations["meta.helm.sh/release-namespace"] == r.Namespace
}

// runningVersion returns the release in the tag of the controller's image or, if the tag has none, in the chart's label.
func (d workload) runningVersion() (release.Version, error) {
	image, _, _ := strings.Cut(d.controllerContainer().Image, "@")
	tag := image[strings.LastIndexAny(image, ":/")+1:]
	for _, text := range []string{tag, d.Metadata.Labels["app.kubernetes.io/version"]} {
		if version, err := release.Parse(text); err == nil {
			return version, nil
		}
	}
	return release.Version{}, undecided{
		"Neither the controller's image, " + image + ", nor its labels name a release that genhcl knows.",
		"Check that the image is the release in karpenter.version, and give --skip controller-version.",
	}
}

func (e *exam) checkControllerVersion() (string, error) {
	controller, err := e.controller()
	if controller == nil {
		return "", orLeftOut(err)
	}
	running, err := controller.runningVersion()
	if err != nil {
		return "", err
	}
	scope := e.parts.Scope
	for _, wanted := range []release.Version{scope.Release, scope.UpgradeFrom} {
		if !running.Before(wanted) && !wanted.Before(running) { // a version without a patch equals each of its patches
			return fmt.Sprintf("The controller is Karpenter %s.", running), nil
		}
	}
	return "", failf(fmt.Sprintf("Set karpenter.version: %s. To move to %s instead, follow docs/upgrading.md.",
		running, scope.Release), "The controller is Karpenter %s, but the config, and so its permissions, are for %s.",
		running, scope.Release)
}

// checkControllerSettings checks that the controller has the names of the cluster and of the queue.
func (e *exam) checkControllerSettings() (string, error) {
	controller, err := e.controller()
	if controller == nil {
		return "", orLeftOut(err)
	}
	chartValues, _ := e.parts.ChartValues() // there is no error for a valid config
	for _, s := range []struct{ what, variable, key, oldKey, effect string }{
		{"cluster", "CLUSTER_NAME", "clusterName", "clusterName", "its nodes cannot join"},
		{"interruption queue", "INTERRUPTION_QUEUE", "interruptionQueue", "interruptionQueueName", undrained},
	} {
		wanted := cmp.Or(values.Text(values.Get(chartValues, "settings", "aws", s.oldKey)),
			values.Text(values.Get(chartValues, "settings", s.key)))
		got, err := e.setting(controller, s.variable, "aws."+s.oldKey)
		switch {
		case wanted == "" || got == wanted:
		case err != nil:
			return "", err
		case got == "":
			return "", failf(e.chartFix(), "The controller has not been given the %s %s, so %s.", s.what, wanted, s.effect)
		default:
			return "", failf(e.chartFix(), "The controller has been given the %s %s, and not %s, so %s.",
				s.what, got, wanted, s.effect)
		}
	}
	return "The controller has the config's settings for the cluster and the queue.", nil
}

// setting returns one of the controller's settings: an environment variable or, before 0.32, a key of a ConfigMap.
func (e *exam) setting(controller *workload, name, oldKey string) (string, error) {
	c := controller.controllerContainer()
	v := c.variable(name)
	if v != nil && v.ValueFrom == nil {
		return v.Value, nil
	}
	if v == nil && e.parts.Scope.UpgradeFrom.API() == release.Alpha {
		settings, err := get[configMap](e, configMaps, controller.Metadata.Namespace, "karpenter-global-settings")
		if settings == nil {
			return "", err
		}
		return settings.Data[oldKey], nil
	}
	if v != nil || len(c.EnvFrom) > 0 {
		return "", undecided{
			"The controller's variable " + name + " may come from another object, which doctor does not read.",
			"Check its value, and give --skip controller-settings.",
		}
	}
	return "", nil
}

// checkDNS looks for a deadlock: the controller needs CoreDNS to find AWS, and CoreDNS waits for Karpenter's nodes.
func (e *exam) checkDNS() (string, error) {
	all, err := e.deployments()
	coreDNS := find(all, func(d workload) bool {
		return d.Metadata.Namespace == systemNamespace && d.Metadata.Name == "coredns"
	})
	if coreDNS == nil {
		return "", orLeftOut(err)
	}
	if coreDNS.Status.ReadyReplicas > 0 {
		return "CoreDNS is running.", nil
	}
	wanted, err := e.controllerPods()
	if err != nil || wanted.DNSPolicy == "Default" {
		return "The controller does not need CoreDNS.", err
	}
	return "", failf("Set dnsPolicy: Default in install.values, so that it uses the VPC's DNS.",
		"CoreDNS has no pod that is ready, and the controller needs it to reach AWS.")
}
