package iam

import (
	"github.com/genhcl/genhcl/infra/eks"
	"github.com/genhcl/genhcl/tf"
)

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
			tagged("eks-cluster-arn", scope.ARN("eks", tf.Format("cluster/%s", scope.ClusterName))),
			tagged("kubernetes-namespace", tf.Text(scope.Namespace)),
			tagged("kubernetes-service-account", tf.Text(scope.ServiceAccount)),
		},
	}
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
