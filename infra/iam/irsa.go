package iam

import (
	"slices"
	"strings"

	"github.com/genhcl/genhcl/infra/eks"
	"github.com/genhcl/genhcl/internal/terraform/naming"
	"github.com/genhcl/genhcl/tf"
)

// audience is the same in every partition.
const audience = "sts.amazonaws.com"

const trustSid = "KarpenterServiceAccount"

// serviceAccountTrust lets Karpenter's service account, and no other, assume a role.
func serviceAccountTrust(scope *eks.Scope) Statement {
	issuer, _ := scope.Issuer()
	claim := func(name, value string) Condition {
		return Condition{Operator: "StringEquals", Key: tf.Concat(issuer, tf.Text(":"+name)), Values: tf.TextList(value)}
	}
	return Statement{
		Sid:       trustSid,
		Principal: Principal{Federated: tf.ListOf(scope.IAMARN(tf.Format("oidc-provider/%s", issuer)))},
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
		// A new URL replaces the provider, and a lookup that Terraform puts off
		// until apply counts as new. That would cut off every IRSA pod of the
		// cluster, so a real change stops the plan and is left to the user.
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

// mayBeLookedUp is false only of a resource, whose attributes are unknown only if it really is new.
func mayBeLookedUp(address string) bool {
	root, _, _ := strings.Cut(address, ".")
	return root == "data" || root == "var" || root == "local" || root == "module"
}
