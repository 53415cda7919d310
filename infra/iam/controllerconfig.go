package iam

import (
	"github.com/genhcl/genhcl/infra/eks"
	"github.com/genhcl/genhcl/internal/aws/facts"
	awsscope "github.com/genhcl/genhcl/internal/aws/scope"
	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/internal/karpenter/releases"
	"github.com/genhcl/genhcl/tf"
)

// ControllerConfig configures the role that Karpenter's pods assume.
type ControllerConfig struct {
	// Identity is how the pods get the role. The default is `irsa`. `pod-identity` needs
	// Karpenter 0.32.2, the add-on eks-pod-identity-agent, and no Fargate.
	Identity Identity `yaml:"identity" validate:"omitempty,oneof=irsa pod-identity"`
	// Role is the controller's role.
	Role RoleConfig `yaml:"role"`
	// Policy is the form of the role's policies. The default is `managed`.
	Policy PolicyForm `yaml:"policy" validate:"omitempty,oneof=managed inline"`
	// PolicyNamePrefix replaces the policies' derived names. It is followed by `ec2`,
	// `iam`, `base`, `upgrade` or `extra`.
	PolicyNamePrefix tf.String `yaml:"policyNamePrefix" validate:"omitempty,policynameprefix"`
	// Statements are further permissions, which get a policy of their own.
	Statements []Statement `yaml:"statements" validate:"dive"`
	// PassRoleARNs are further roles that the controller may give to nodes. A name may hold `*`.
	PassRoleARNs tf.List `yaml:"passRoleArns" validate:"rolepatterns"`
	// SSMParameterARNs are SSM parameters of your own that node classes take AMIs from.
	SSMParameterARNs tf.List `yaml:"ssmParameterArns" validate:"parameterarns"`
	// ManageInstanceProfiles lets the controller make instance profiles. With `false`
	// each node class must name a profile, not a role. The default is `true`.
	ManageInstanceProfiles *bool `yaml:"manageInstanceProfiles"`
}

// Identity is how the controller's pods come by their role.
type Identity string

const (
	// IRSA is IAM roles for service accounts, and is the default.
	IRSA Identity = "irsa"
	// PodIdentity is EKS Pod Identity.
	PodIdentity Identity = "pod-identity"
)

// PolicyForm is how the controller's role holds its permissions.
type PolicyForm string

const (
	// Managed attaches customer managed policies, and is the default.
	Managed PolicyForm = "managed"
	// Inline embeds the policies in the role.
	Inline PolicyForm = "inline"
)

const podIdentityKubernetes = "1.24"

// validate reports every error in the config.
func (c ControllerConfig) validate(scope *eks.Scope) error {
	problems, home := check.Struct(c), awsscope.Home(scope)
	if c.Identity == PodIdentity {
		problems.Nest("identity", check.Needs(scope.Release, releases.PodIdentity, "Pod Identity"))
		if scope.Kubernetes.Before(podIdentityKubernetes) {
			problems.Addf("identity", "Pod Identity needs Kubernetes %s or later; use irsa", podIdentityKubernetes)
		}
	}
	problems.Nest("passRoleArns", check.Items(c.PassRoleARNs, home.Check))
	problems.Nest("ssmParameterArns", check.Items(c.SSMParameterARNs, func(arn tf.String) error { return facts.CheckPartition(arn, home.Partition) }))
	problems.Nest("statements", identityPolicy.check(c.Statements, home.Partition))
	if c.Policy != Inline && len(c.Statements) > 0 {
		problems.Nest("statements", Document{Statements: c.Statements}.fits("their policy", facts.MaxManagedPolicy,
			"move some to a policy of your own, and list it in controller.role.policyArns"))
	}
	return problems.Err()
}

func (c ControllerConfig) roleSpec(scope *eks.Scope) RoleSpec {
	spec := RoleSpec{Purpose: "controller", Field: "controller.role", Description: "Karpenter's controller"}
	if c.Identity == PodIdentity {
		spec.Trust = podIdentityTrust(scope)
	} else {
		spec.Trust = serviceAccountTrust(scope)
	}
	if c.Policy != Inline {
		spec.ownPolicies = len(groups) + min(1, len(c.Statements)) + min(1, len(outgoing(scope.UpgradeFrom, scope.Release)))
	}
	return spec
}
