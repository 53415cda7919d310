// Package chart installs the official Helm charts of Karpenter for AWS. It works out the values that each Karpenter
// release reads, and how Helm reaches an EKS cluster.
//
// Start at [New]. values.go generates the controller's values, and validate.go and review.go check the user's.
package chart

import (
	"cmp"

	"github.com/genhcl/genhcl/infra/chart"
	"github.com/genhcl/genhcl/infra/eks"
	awsscope "github.com/genhcl/genhcl/internal/aws/scope"
	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/internal/karpenter/guard"
	"github.com/genhcl/genhcl/internal/karpenter/helm"
	"github.com/genhcl/genhcl/internal/karpenter/nodes"
	"github.com/genhcl/genhcl/internal/karpenter/releases"
	"github.com/genhcl/genhcl/internal/terraform/values"
	"github.com/genhcl/genhcl/release"
	"github.com/genhcl/genhcl/tf"
)

const repository = "oci://public.ecr.aws/karpenter"

// Wiring is what the controller's chart needs from the cluster's other parts. Prefer literal names to references to
// resources, so that the first plan shows the chart's values. References are not needed for ordering,
// because Needs already does that.
type Wiring struct {
	// RoleARN is the role for IRSA, and PodIdentityRole the name of the role for Pod Identity. At most one is set.
	RoleARN, PodIdentityRole tf.String
	// QueueName and InstanceProfile are unset if the cluster has no queue, or no instance profile.
	QueueName, InstanceProfile tf.String
	// FargateProfile is the ARN of the profile, if the controller runs on Fargate.
	FargateProfile tf.String
	// Objects are the node classes and pools.
	Objects []nodes.Object
	// NodeRoles is [helm.Spec.NodeRoles].
	NodeRoles tf.Object
	// Needs is the resources that must be created before the controller, and destroyed after it.
	Needs []tf.Component
	// Applied is the record in Terraform's state of what the last apply created, which the guards compare with.
	Applied *guard.Record
}

// New returns the Helm releases for the scope's Karpenter version, and warnings about settings that are valid but
// likely to cause trouble. If wiring is nil, because the scope is invalid, New only validates.
func New(scope *eks.Scope, config chart.Config, wiring *Wiring) (*chart.Install, check.Problems, error) {
	if wiring == nil {
		return nil, nil, validate(scope, config)
	}
	config = withoutDefaults(scope, config)
	generated, user, valueWarnings, err := checkedValues(scope, config, *wiring, config.Kubeconfig.IsZero())
	if err != nil {
		return nil, nil, err
	}
	endpoint, _, _ := awsscope.Endpoint(scope)
	authority, _ := awsscope.Authority(scope)
	certificate := tf.Call("base64decode", authority)
	found := warnings(scope, config, generated)
	found.Nest("values", valueWarnings.Err())
	config.Values = user
	config.ProviderAlias = cmp.Or(config.ProviderAlias, scope.Config.Provider.Alias)
	install := helm.Install(config, helm.Spec{
		Names: awsscope.Names(scope), Namespace: scope.Namespace, API: scope.Release.API(),
		Repository: repository, Version: chartVersion(scope.Release), BundledCRDs: !scope.Release.In(releases.CRDChart),
		Values:    values.Merge(generated, restartWithProfile(wiring.FargateProfile)),
		CRDValues: crdValues(scope, config, generated),
		Objects:   wiring.Objects, NodeRoles: wiring.NodeRoles, Needs: wiring.Needs, Applied: wiring.Applied,
		Gated:   gatedFields,
		Cluster: chart.Cluster{Host: endpoint, CertificateAuthority: certificate, Exec: getToken(scope)},
		Proof:   helm.Proof{ConfigMap: "kube-root-ca.crt", Key: "ca.crt", Holds: certificate},
	})
	return install, found, nil
}

// restartWithProfile returns values that replace the controller's pods after their Fargate profile is replaced, as for
// new subnets. EKS deletes the old profile's pods, and those that start before the new profile exists stay pending.
// Each profile has a new ARN, even under the same name.
func restartWithProfile(arn tf.String) tf.Object {
	return values.Set(nil, "podAnnotations", helm.RestartOn("fargate-profile", arn))
}

// ReadsCluster reports whether the install reads the cluster's endpoint or certificate authority from the data source
// [eks.Scope.Lookup].
func ReadsCluster(scope *eks.Scope, config chart.Config) bool {
	_, _, endpointLookedUp := awsscope.Endpoint(scope)
	_, authorityLookedUp := awsscope.Authority(scope)
	return authorityLookedUp || (endpointLookedUp && (config.Context.IsZero() || scope.Config.Cluster.Isolated))
}

// chartVersion returns the version of a release's charts and image. In old releases, this version starts with v.
func chartVersion(v release.Version) string {
	if v.Known() && v.In(releases.VersionHasV) {
		return "v" + v.String()
	}
	return v.String()
}

// getToken returns the "aws eks get-token" command by which Helm signs in, with the AWS provider's profile and role.
func getToken(scope *eks.Scope) chart.Exec {
	args := []tf.String{tf.Text("eks"), tf.Text("get-token")}
	flag := func(name string, value tf.String) {
		if !value.IsZero() {
			args = append(args, tf.Text("--"+name), value)
		}
	}
	flag("cluster-name", scope.ClusterName)
	flag("region", scope.Region)
	flag("output", tf.Text("json")) // overrides the profile's output format
	flag("profile", scope.Config.Provider.Profile)
	flag("role-arn", scope.Config.Provider.AssumeRole.RoleARN)
	return chart.Exec{APIVersion: "client.authentication.k8s.io/v1beta1", Command: "aws", Args: tf.ListOf(args...)}
}
