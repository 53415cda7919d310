package cloud

import (
	"fmt"
	"slices"

	"github.com/genhcl/genhcl/release"
)

const podIdentityAssociation = "aws_eks_pod_identity_association"

func (a *awsCloud) steps(r run) []string {
	r.upgrades = a.Scope.Config.Karpenter.UpgradeFrom != ""
	before := slices.Concat(a.controllerChecks(r), a.installChecks(r))
	after, doctor := a.stepsAfterApply(r), []string(nil)
	switch {
	case r.Kind == Module: // doctor cannot know the cluster, which the module's caller chooses
	case len(before) > 0:
		before = withList("Run genhcl doctor, now and after apply. Or make these checks by hand:", before)
	default:
		doctor = []string{"Run genhcl doctor to check the result."}
	}
	const checkProvider = "Check that the root module's AWS provider is for the cluster's region and\n" +
		"account, and is version 5.100 or 6.x."
	return slices.Concat(r.aroundApply(before, checkProvider, after), a.lastUpgradeStep(r), doctor)
}

// adopts reports whether the config imports resources. Then the controller and the nodes are already running.
func (c *Cluster) adopts() bool { return !c.Output.Import.IsEmpty() }

func (a *awsCloud) stepsAfterApply(r run) (steps []string) {
	if !r.adopts() { // otherwise the nodes can already join the cluster
		steps = a.accessSteps(r)
	}
	version := a.Scope.Release.String()
	if r.userHasChart() && r.changed(podIdentityAssociation, "queue_name") {
		steps = append(steps, "Update the chart's values, which genhcl manifests --values prints: the queue or\n"+
			"the controller's identity has changed.")
	}
	switch {
	case r.installsController():
	case r.upgrades || (r.userHasChart() && r.changed(version)):
		return append(steps, "Upgrade the charts to "+version+", the CRD chart first.")
	case r.adopts():
		return append(steps, "Remove the resources from the tool that managed them before, and remove\n"+
			"terraform.import. genhcl adopt lists the steps at the end of the config.")
	}
	return append(steps, r.installSteps(a.manualInstallStep(r.Cluster), "{}")...)
}

// lastUpgradeStep says when to remove karpenter.upgradeFrom, if it is set.
func (a *awsCloud) lastUpgradeStep(r run) []string {
	if !r.upgrades {
		return nil
	}
	from, again := a.Scope.UpgradeFrom, "apply"
	old := "no pod of Karpenter " + from.String()
	if from.API() == release.Alpha && a.Scope.Release.API() != release.Alpha {
		old += " and no Provisioner"
	}
	old += " is left"
	if r.Kind == Module {
		old, again = old+" in any caller's cluster", "publish"
	}
	return []string{"Once " + old + ", remove karpenter.upgradeFrom,\nand generate and " + again + " again."}
}

// manualInstallStep tells the user how to install the chart without Terraform, and which outputs the chart needs.
func (a *awsCloud) manualInstallStep(c *Cluster) string {
	step := fmt.Sprintf("Install the Karpenter %s chart in the namespace %s, with the service\naccount %s",
		a.Scope.Release, a.Scope.Namespace, a.Scope.ServiceAccount)
	needsRole, needsQueue := a.Controller.Association == nil, a.Interruption != nil
	switch {
	case needsRole && needsQueue:
		step += " and the outputs " + c.outputName("controller_role_arn") + " and " + c.outputName("queue_name")
	case needsRole:
		step += " and the output " + c.outputName("controller_role_arn")
	case needsQueue:
		step += " and the output " + c.outputName("queue_name")
	}
	return step
}
