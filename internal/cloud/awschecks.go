package cloud

import (
	"strings"

	"github.com/genhcl/genhcl/infra/chart"
	awsclass "github.com/genhcl/genhcl/internal/aws/nodeclass"
	"github.com/genhcl/genhcl/internal/terraform/values"
	"github.com/genhcl/genhcl/tf"
)

// This file has the steps that come before apply on AWS: what to check about the account and the cluster.

// controllerChecks returns what the controller needs to sign in to AWS and to get its events.
func (a *awsCloud) controllerChecks(r run) (checks []string) {
	providerARN := a.Scope.Config.Cluster.OIDCProviderARN
	switch {
	case r.adopts() || !r.isNew(podIdentityAssociation, "aws_iam_openid_connect_provider"):
	case a.Controller.Association != nil:
		checks = append(checks, "Check that the cluster has the add-on eks-pod-identity-agent.")
	case a.Controller.OIDCProvider == nil && (providerARN.IsZero() || providerARN.Optional()):
		checks = append(checks, "Check that IAM has an OIDC provider for the cluster. EKS does not make one;\n"+
			"to have Terraform create it, set cluster.createOidcProvider: true.")
	}
	if role := a.Controller.Role; role.Exists() && r.isNew(podIdentityAssociation, wordOf(role.ARN())) {
		checks = append(checks, "Check that the controller's role trusts Karpenter's service account.")
	}
	if queue := a.Interruption; queue != nil && queue.Queue != nil {
		if key := queue.Queue.KMSKeyARN; !key.IsZero() && r.isNew("kms_master_key_id", wordOf(key)) {
			checks = append(checks, "Check that the queue's KMS key lets events.amazonaws.com use kms:Decrypt and\n"+
				"kms:GenerateDataKey, or no event will arrive.")
		}
	}
	return checks
}

// installChecks returns what apply needs to change the cluster, and what the controller needs to run and launch nodes.
func (a *awsCloud) installChecks(r run) (checks []string) {
	if a.Access.Applies && r.isNew(addsRows) {
		checks = append(checks, "Check that apply and destroy can run genhcl: it must be on PATH\n"+
			"(go install ./cmd/genhcl), or at nodes.awsAuth.binary.")
	}
	if value := a.discoveryValue(); !value.IsZero() {
		// Pools that Terraform does not install are not in the output, so the history cannot tell whether they are new.
		isUnknown := !r.upgrades && (!r.installsController() || r.installConfig.Pools == chart.Skip)
		if isUnknown || r.isNew(awsclass.DiscoveryTag, awsclass.DiscoveryTag+": "+wordOf(value)) {
			checks = append(checks, a.subnetCheck(value))
		}
	}
	if r.installsController() && r.Regenerated && r.changed(helmRelease) && !r.adopts() {
		checks = append(checks, "Check that Karpenter is not installed yet. If it is, install must take it over:\n"+
			"see step 5 of docs/how-to/adopt-an-install.md.")
	}
	checks = append(checks, r.helmAccessSteps("Check that the AWS CLI is on PATH, and that Terraform's identity is an\n"+
		"administrator of the cluster.")...)
	if r.installsController() && a.Fargate == nil && r.isNew(helmRelease, "aws_eks_fargate_profile") {
		checks = append(checks, "Check that the cluster has a node for each of the controller's pods (or set fargate).")
	}
	return checks
}

// discoveryValue returns the value of the tag karpenter.sh/discovery if a node class selects its subnets by that tag.
func (a *awsCloud) discoveryValue() (tagValue tf.String) {
	for _, object := range a.Objects() {
		for path, value := range values.Walk(values.Get(object, "spec")) {
			if len(path) > 1 && strings.HasPrefix(path[0], "subnetSelector") &&
				path[len(path)-1] == awsclass.DiscoveryTag {
				tagValue, _ = value.(tf.String)
				return tagValue
			}
		}
	}
	return tagValue
}

// subnetCheck asks for the discovery tag on the subnets. It describes a value that only Terraform knows in words.
func (a *awsCloud) subnetCheck(value tf.String) string {
	const start = "Check that the nodes' subnets have the tag " + awsclass.DiscoveryTag
	const otherwise = "(or list them in nodes.subnetIds)."
	if text, ok := value.Literal(); ok {
		return start + "=" + text + "\n" + otherwise
	}
	source := wordOf(value)
	if value.String() == a.Scope.ClusterName.String() {
		source = "the cluster's name"
	}
	return start + ", with\n" + source + " as its value " + otherwise
}
