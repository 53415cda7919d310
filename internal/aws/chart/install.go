// Package chart installs the official charts of Karpenter for AWS: it works out
// the values that each release reads, and how Helm reaches an EKS cluster.
package chart

import (
	"cmp"
	"strings"

	"github.com/genhcl/genhcl/infra/chart"
	"github.com/genhcl/genhcl/infra/eks"
	awsscope "github.com/genhcl/genhcl/internal/aws/scope"
	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/internal/karpenter/guard"
	"github.com/genhcl/genhcl/internal/karpenter/helm"
	"github.com/genhcl/genhcl/internal/karpenter/nodes"
	"github.com/genhcl/genhcl/internal/karpenter/releases"
	"github.com/genhcl/genhcl/release"
	"github.com/genhcl/genhcl/tf"
)

const repository = "oci://public.ecr.aws/karpenter"

// Wiring is what the other parts give the controller. A plan shows the values only
// if these are known, so prefer names to references: Needs keeps the order.
type Wiring struct {
	// RoleARN is the role for IRSA. It is unset with Pod Identity.
	RoleARN tf.String
	// QueueName and InstanceProfile are unset if there is none.
	QueueName, InstanceProfile tf.String
	// Fargate says that the controller runs there.
	Fargate bool
	// Objects are the node classes and pools.
	Objects []nodes.Object
	// Needs is all that must be there before the controller starts, and until it is gone.
	Needs []tf.Component
	// Applied is the cluster's record of what was applied.
	Applied *guard.Applied
}

// validate reports the errors in a config that do not depend on its [Wiring].
func validate(scope *eks.Scope, config chart.Config) error {
	var problems check.Problems
	v := scope.Release
	problems.Nest("", helm.Validate(config))
	if config.CRDs == chart.TakeOver {
		problems.Nest("crds", check.Needs(v, releases.CRDChart, "take-over"))
	}
	if !config.Chart.CRDPath.IsZero() {
		problems.Nest("chart.crdPath", check.Needs(v, releases.CRDChart, "a chart for the CRDs"))
	}
	_, err := featureGates(config.FeatureGates, v, nil)
	problems.Nest("featureGates", err)
	return problems.Err()
}

// New returns the releases of the scope's Karpenter, and what is legal in the config but likely to go wrong.
// If the wiring is nil, because the scope is invalid, New only validates.
func New(scope *eks.Scope, config chart.Config, wiring *Wiring) (*chart.Install, check.Problems, error) {
	if wiring == nil {
		return nil, nil, validate(scope, config)
	}
	values, given, err := checkedValues(scope, config, *wiring, config.Kubeconfig.IsZero())
	if err != nil {
		return nil, nil, err
	}
	endpoint, _, _ := awsscope.Endpoint(scope)
	authority, _ := awsscope.Authority(scope)
	certificate := tf.Call("base64decode", authority)
	config.Values = given
	config.ProviderAlias = cmp.Or(config.ProviderAlias, scope.Config.Provider.Alias)
	install := helm.Install(config, helm.Spec{
		Names: awsscope.Names(scope), Namespace: scope.Namespace, Repository: repository, Version: chartVersion(scope.Release),
		BundledCRDs: !scope.Release.In(releases.CRDChart), Values: values, CRDValues: crdValues(scope, config, values),
		API: scope.Release.API(), Objects: wiring.Objects, Needs: wiring.Needs, Applied: wiring.Applied,
		Cluster: chart.Cluster{Host: endpoint, CertificateAuthority: certificate, Exec: getToken(scope)},
		Proof:   helm.Proof{ConfigMap: "kube-root-ca.crt", Key: "ca.crt", Holds: certificate},
	})
	return install, warnings(scope, config, values), nil
}

// ReadsCluster reports whether an install needs [eks.Scope.Lookup].
func ReadsCluster(scope *eks.Scope, config chart.Config) bool {
	_, _, endpointLookedUp := awsscope.Endpoint(scope)
	_, authorityLookedUp := awsscope.Authority(scope)
	return authorityLookedUp || (endpointLookedUp && (config.Context.IsZero() || scope.Config.Cluster.Isolated))
}

// chartVersion returns a release's version as its charts and images spell it.
func chartVersion(v release.Version) string {
	if v.Known() && v.In(releases.VersionHasV) {
		return "v" + v.String()
	}
	return v.String()
}

// getToken signs in as the AWS provider does.
func getToken(scope *eks.Scope) chart.Exec {
	args := []tf.String{tf.Text("eks"), tf.Text("get-token")}
	flag := func(name string, value tf.String) {
		if !value.IsZero() {
			args = append(args, tf.Text("--"+name), value)
		}
	}
	flag("cluster-name", scope.ClusterName)
	flag("region", scope.Region)
	flag("output", tf.Text("json")) // whatever the profile prefers
	flag("profile", scope.Config.Provider.Profile)
	flag("role-arn", scope.Config.Provider.AssumeRole.RoleARN)
	return chart.Exec{APIVersion: "client.authentication.k8s.io/v1beta1", Command: "aws", Args: tf.ListOf(args...)}
}

func warnings(scope *eks.Scope, config chart.Config, own tf.Object) check.Problems {
	var warnings check.Problems
	warnings.Nest("values", unread(config.Values, scope.Release))
	warnings.Nest("values", doubtful(config.Values, own, scope.Release))
	if scope.Release.In(releases.CRDChart) {
		warnings.Nest("", helm.CheckSource(config, repository))
	}
	if scope.Config.Cluster.Isolated && config.Image.Repository.IsZero() && helm.At(config.Values, "controller.image") == nil {
		warnings.Addf("image", "the cluster is isolated, and the image still comes from %s; give a mirror as its repository", imageRepository)
	}
	if scope.Config.Cluster.Isolated && hasHook(scope.Release) && helm.At(config.Values, hookKey) == nil {
		warnings.Addf("values", "the cluster is isolated, and this patch's chart runs a hook from a public image; set %s.image, or use a later patch", hookKey)
	}
	if config.Kubeconfig.IsZero() && !scope.Config.Provider.AssumeRole.ExternalID.IsZero() {
		warnings.Addf("", "aws eks get-token cannot pass the role's external ID, so expect Helm to be refused; "+
			"assume the role in a profile, or give install.kubeconfig")
	}
	endpoint, _ := scope.Config.Cluster.Endpoint.Literal()
	if isLocal(endpoint) && helm.At(config.Values, settingKeys(scope.Release).endpoint) == nil {
		warnings.Addf("", "nodes are told to join at cluster.endpoint, which is on this machine; "+
			`for a tunnel, set %s to "" in install.values`, settingKeys(scope.Release).endpoint)
	}
	return warnings
}

func isLocal(endpoint string) bool {
	host := strings.TrimPrefix(endpoint, "https://")
	return strings.HasPrefix(host, "127.") || strings.HasPrefix(host, "localhost") || strings.HasPrefix(host, "[::1]")
}
