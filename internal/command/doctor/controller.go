package doctor

import (
	"cmp"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/labels"

	"github.com/genhcl/genhcl/infra/chart"
	"github.com/genhcl/genhcl/internal/kube"
	"github.com/genhcl/genhcl/internal/terraform/values"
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

func (d workload) controllerContainer() container { return d.Spec.Template.mainContainer() }

// mainContainer returns the container with the variable that the chart gives the controller, since a service mesh may
// put its own first. If none has it, it returns the first.
func (p pod) mainContainer() container {
	isController := func(c container) bool { return c.variable("KARPENTER_SERVICE") != nil }
	if all := p.Spec.Containers; len(all) > 0 {
		return all[max(0, slices.IndexFunc(all, isController))]
	}
	return container{}
}

// hasOurValues reports whether the controller was installed with the chart's values from genhcl.
func (d workload) hasOurValues() bool {
	return d.Spec.Template.Metadata.Annotations["genhcl/identity"] != ""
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

func (d workload) restartFix() string {
	return fmt.Sprintf("Restart the pods:\n  kubectl rollout restart -n %s deployment/%s",
		d.Metadata.Namespace, d.Metadata.Name)
}

// logFix returns the fix for a problem whose cause is in another finding, or in the controller's log.
func (e *exam) logFix() string {
	d, _ := e.controller()
	if d == nil {
		return "Fix the other findings first, and check that Karpenter is installed."
	}
	return fmt.Sprintf("Fix the other findings first. If there are none, read the controller's log:\n"+
		"  kubectl logs -n %s -l %s --tail 50", d.Metadata.Namespace, labels.Set(d.Spec.Selector.MatchLabels))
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
	case e.isInTheWay(controller):
		return "", failf("If its Helm release is named "+e.parts.Install.Controller.Name+", terraform import that. "+
			"Otherwise remove only the controller: deleting its CRDs or pools would drain their nodes. "+
			"See docs/how-to/configure-the-controller.md#what-is-already-there.",
			"The Deployment %s was installed by something else, so "+
				"apply would fail, or start a second controller.", name)
	case wanted == 0 && values.Get(chartValues, "replicas") == tf.Number(0):
		return "The controller is stopped, as the config says.", nil
	case wanted == 0 && hasExpression(values.Get(chartValues, "replicas")):
		return "", onlyTerraformKnows("whether the controller, which is scaled to 0, should run")
	case wanted == 0:
		configured, _ := e.configuredPods()
		return "", failf(fmt.Sprintf("Start it:\n  kubectl scale -n %s deployment/%s --replicas %d",
			controller.Metadata.Namespace, controller.Metadata.Name, max(1, configured.Replicas)),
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
	return "", failf(e.logFix(), "The controller's Deployment %s has only %d of %d pods ready.%s",
		name, ready, wanted, reasons)
}

// isInTheWay reports whether Terraform is to install the controller, but something else has done so.
func (e *exam) isInTheWay(controller *workload) bool {
	if !e.installs() || e.imports {
		return false
	}
	if !isOwnedBy(controller.Metadata, e.parts.Install.Controller) {
		return true
	}
	// Many installs have that release's name. The pools' release has a name that only genhcl uses, so it also tells an
	// install that has not been applied since the chart's values got their annotation.
	pools, _ := e.live(poolKind) // the check node-pools reports the error
	isOurs := func(pool liveObject) bool {
		return e.parts.Install.Nodes != nil && isOwnedBy(pool.Metadata, e.parts.Install.Nodes)
	}
	return !controller.hasOurValues() && !slices.ContainsFunc(pools, isOurs)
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
