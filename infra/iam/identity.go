package iam

import (
	"slices"
	"strings"

	"github.com/genhcl/genhcl/infra/eks"
	awsscope "github.com/genhcl/genhcl/internal/aws/scope"
	"github.com/genhcl/genhcl/internal/terraform/naming"
	"github.com/genhcl/genhcl/tf"
)

// audience is the audience of the service account's token. It is the same in every partition.
const audience = "sts.amazonaws.com"

const trustSid = "KarpenterServiceAccount"

// serviceAccountTrust returns the trust statement for IRSA, which lets only Karpenter's service account assume a role.
func serviceAccountTrust(scope *eks.Scope) Statement {
	issuer, _ := scope.Issuer()
	claim := func(name, value string) Condition {
		key := tf.Concat(issuer, tf.Text(":"+name))
		return Condition{Operator: "StringEquals", Key: key, Values: tf.TextList(value)}
	}
	provider := awsscope.NamedARN(scope, "oidc-provider", scope.IAMARN(tf.Format("oidc-provider/%s", issuer)))
	return Statement{
		Sid:       trustSid,
		Principal: Principal{Federated: tf.ListOf(provider)},
		Action:    []string{"sts:AssumeRoleWithWebIdentity"},
		Condition: []Condition{
			claim("sub", naming.Subject(scope.Namespace, scope.ServiceAccount)),
			claim("aud", audience),
		},
	}
}

// OIDCProvider is an aws_iam_openid_connect_provider.
type OIDCProvider struct {
	tf.Meta
	URL       tf.String `tf:"url"`
	ClientIDs []string  `tf:"client_id_list"`
	Tags      tf.Map    `tf:"tags"`
}

// TerraformType implements [tf.Resource].
func (*OIDCProvider) TerraformType() string { return "aws_iam_openid_connect_provider" }

func newOIDCProvider(scope *eks.Scope, issuer tf.String) *OIDCProvider {
	provider := &OIDCProvider{
		Meta:      scope.Meta("cluster"),
		URL:       tf.Format("https://%s", issuer),
		ClientIDs: []string{audience},
		Tags:      scope.Tags(),
	}
	provider.Comment = "Lets the cluster's service accounts assume IAM roles."
	if slices.ContainsFunc(issuer.References(), mayBeLookedUp) {
		// A new URL replaces the provider, which cuts off every IRSA pod in the cluster. A lookup that Terraform delays
		// until apply would count as a new URL. So ignore changes, and stop the plan if the issuer really has changed.
		provider.Lifecycle = tf.Lifecycle{
			IgnoreChanges: []string{"url"},
			Postconditions: []tf.Condition{{
				Test: tf.Call("contains", tf.ListOf(issuer, provider.URL), tf.Expr("self.url")),
				Message: tf.Text("The cluster has a new OIDC issuer. Apply with -replace=" +
					provider.TerraformType() + "." + provider.Label + " to follow it."),
			}},
		}
	}
	return provider
}

// mayBeLookedUp reports whether the value at a Terraform address may come from a data source. It returns false for the
// address of a resource: a resource's attributes are unknown at plan only if the resource really is new.
func mayBeLookedUp(address string) bool {
	root, _, _ := strings.Cut(address, ".")
	return root == "data" || root == "var" || root == "local" || root == "module"
}

// podIdentityTrust returns the trust statement for Pod Identity. Its conditions on the session tags limit the role to
// Karpenter's service account in this cluster. Without them, any cluster in the account could use the role.
func podIdentityTrust(scope *eks.Scope) Statement {
	tagged := func(key string, value tf.String) Condition {
		return When("StringEquals", "aws:RequestTag/"+key, value)
	}
	return Statement{
		Sid:       trustSid,
		Principal: Service(scope.Principal("pods.eks")),
		Action:    []string{"sts:AssumeRole", "sts:TagSession"},
		Condition: []Condition{
			tagged("eks-cluster-arn", clusterARN(scope)),
			tagged("kubernetes-namespace", tf.Text(scope.Namespace)),
			tagged("kubernetes-service-account", tf.Text(scope.ServiceAccount)),
		},
	}
}

func clusterARN(scope *eks.Scope) tf.String {
	return awsscope.NamedARN(scope, "cluster", scope.ARN("eks", tf.Format("cluster/%s", scope.ClusterName)))
}

// Association is an aws_eks_pod_identity_association.
type Association struct {
	tf.Meta
	ClusterName    tf.String `tf:"cluster_name"`
	Namespace      string    `tf:"namespace"`
	ServiceAccount string    `tf:"service_account"`
	RoleARN        tf.String `tf:"role_arn"`
	Tags           tf.Map    `tf:"tags"`
}

// TerraformType implements [tf.Resource].
func (*Association) TerraformType() string { return "aws_eks_pod_identity_association" }

func newAssociation(scope *eks.Scope, role *Role) *Association {
	association := &Association{
		Meta:           scope.MetaInCluster("controller"),
		ClusterName:    scope.ClusterName,
		Namespace:      scope.Namespace,
		ServiceAccount: scope.ServiceAccount,
		RoleARN:        role.ARN(),
		Tags:           scope.Tags(),
	}
	association.Comment = "Gives the role to Karpenter's service account."
	return association
}
