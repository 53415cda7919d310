package cloud

import (
	"fmt"
	"slices"
	"strings"

	"github.com/genhcl/genhcl/internal/terraform/values"
	"github.com/genhcl/genhcl/release"
	"github.com/genhcl/genhcl/tf"
)

func (a *awsCloud) steps(c *Cluster, dir string) []string {
	apply := c.applySteps(dir, "Check that the root module's AWS provider is for the cluster's region and\n"+
		"account, and is version 5.100 or 6.x.")
	return slices.Concat(a.stepsBeforeApply(c), apply, a.stepsAfterApply(c, dir))
}

func (a *awsCloud) stepsBeforeApply(c *Cluster) (steps []string) {
	providerARN := a.Scope.Config.Cluster.OIDCProviderARN
	switch {
	case a.Controller.Association != nil:
		steps = append(steps, "Check that the cluster has the add-on eks-pod-identity-agent.")
	case a.Controller.OIDCProvider == nil && (providerARN.IsZero() || providerARN.Optional()):
		steps = append(steps, "Check that IAM has an OIDC provider for the cluster. EKS does not make one;\n"+
			"to have Terraform create it, set cluster.createOidcProvider: true.")
	}
	if a.Controller.Role.Exists() {
		steps = append(steps, "Check that the controller's role trusts Karpenter's service account.")
	}
	if queue := a.Interruption; queue != nil && queue.Queue != nil && !queue.Queue.KMSKeyARN.IsZero() {
		steps = append(steps, "Check that the queue's KMS key lets events.amazonaws.com use kms:Decrypt and\n"+
			"kms:GenerateDataKey, or no event will arrive.")
	}
	if a.Access.Applies {
		steps = append(steps, "Make sure that apply and destroy can run genhcl: it must be on PATH\n"+
			"(go install ./cmd/genhcl), or at nodes.awsAuth.binary.")
	}
	if tag := a.discoveryTag(); tag != "" {
		steps = append(steps, "Check that the nodes' subnets have the tag "+tag+"\n(or list them in nodes.subnetIds).")
	}
	steps = append(steps, c.helmAccessSteps("Check that the AWS CLI is on PATH, and that Terraform's identity is an\n"+
		"administrator of the cluster.")...)
	if c.installsController() && a.Fargate == nil {
		steps = append(steps, "Check that the cluster has a node for each of the controller's pods (or set fargate).")
	}
	if len(steps) > 0 && c.Kind != Module { // a module's caller decides which cluster it is for
		steps = append(steps, "Or let genhcl doctor make those checks. Run it after apply too.")
	}
	return steps
}

func (a *awsCloud) stepsAfterApply(c *Cluster, dir string) (steps []string) {
	scope := a.Scope
	adopts := !c.Output.Import.IsEmpty() // With imports, the controller and the nodes are already running.
	upgrades := scope.Config.Karpenter.UpgradeFrom != ""
	if !adopts && !upgrades { // otherwise the nodes can already join the cluster
		steps = a.accessSteps(c, dir)
	}

	switch {
	case upgrades && !c.installsController():
		steps = append(steps, "Upgrade the charts to "+scope.Release.String()+", the CRD chart first.")
	case adopts && !c.installsController():
		steps = append(steps, "Remove the resources from the tool that managed them before, as genhcl adopt\n"+
			"printed, and remove terraform.import.")
	default:
		steps = append(steps, c.installSteps(a.manualInstallStep(c), "{}")...)
	}
	if upgrades {
		old := "no pod of Karpenter " + scope.UpgradeFrom.String()
		if scope.UpgradeFrom.API() == release.Alpha && scope.Release.API() != release.Alpha {
			old += " and no Provisioner"
		}
		steps = append(steps, "Once "+old+" is left, remove karpenter.upgradeFrom,\nand generate and apply again.")
	}
	return steps
}

// discoveryTag returns "karpenter.sh/discovery=VALUE" if a node class selects its subnets by that tag, and otherwise
// "".
func (a *awsCloud) discoveryTag() string {
	const key = "karpenter.sh/discovery"
	for _, object := range a.Objects() {
		for path, value := range values.Walk(values.Get(object, "spec")) {
			if len(path) > 1 && strings.HasPrefix(path[0], "subnetSelector") && path[len(path)-1] == key {
				text, _ := value.(tf.String)
				return key + "=" + text.String()
			}
		}
	}
	return ""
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
