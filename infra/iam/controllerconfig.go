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
	// Identity is how the controller's pods get their IAM role. The default is `irsa`. `pod-identity` needs Karpenter
	// 0.32.2 or later and the add-on eks-pod-identity-agent, and does not work on Fargate.
	Identity Identity `yaml:"identity" validate:"omitempty,oneof=irsa pod-identity"`
	// Role is the controller's IAM role.
	Role RoleConfig `yaml:"role"`
	// Policy says whether the role gets managed or inline policies. The default is `managed`.
	Policy PolicyForm `yaml:"policy" validate:"omitempty,oneof=managed inline"`
	// PolicyNamePrefix overrides the derived names of the policies. Each name is this prefix followed by `ec2`, `iam`,
	// `base`, `upgrade` or `extra`.
	PolicyNamePrefix tf.String `yaml:"policyNamePrefix" validate:"omitempty,policynameprefix"`
	// Statements are extra policy statements for the controller. They go into a separate policy.
	Statements []Statement `yaml:"statements" validate:"dive"`
	// PassRoleARNs are extra roles that the controller may pass to nodes. A role's name may contain the wildcard `*`.
	PassRoleARNs tf.List `yaml:"passRoleArns" validate:"rolepatterns"`
	// SSMParameterARNs are your own SSM parameters from which node classes read AMI IDs. The controller may read them.
	SSMParameterARNs tf.List `yaml:"ssmParameterArns" validate:"parameterarns"`
	// ManageInstanceProfiles lets the controller create instance profiles. With `false`, each node class must name an
	// instance profile, not a role. The default is `true`.
	ManageInstanceProfiles *bool `yaml:"manageInstanceProfiles"`
}

// Identity is how the controller's pods get their IAM role.
type Identity string

const (
	// IRSA is IAM roles for service accounts, and is the default.
	IRSA Identity = "irsa"
	// PodIdentity is EKS Pod Identity.
	PodIdentity Identity = "pod-identity"
)

// PolicyForm says whether the controller's role gets managed or inline policies.
type PolicyForm string

const (
	// Managed attaches customer managed policies, and is the default.
	Managed PolicyForm = "managed"
	// Inline embeds the policies in the role.
	Inline PolicyForm = "inline"
)

const podIdentityKubernetes = "1.24"

// validate returns the errors in the config, apart from the errors that NewRole finds in the role.
func (c ControllerConfig) validate(scope *eks.Scope) error {
	problems, location := check.Struct(c), awsscope.Location(scope)
	if c.Identity == PodIdentity {
		problems.Nest("identity", check.Needs(scope.Release, releases.PodIdentity, "Pod Identity"))
		if scope.Kubernetes.Before(podIdentityKubernetes) {
			problems.Addf("identity", "Pod Identity needs Kubernetes %s or later; use irsa", podIdentityKubernetes)
		}
	}
	problems.Nest("passRoleArns", check.Items(c.PassRoleARNs, location.Check))
	problems.Nest("ssmParameterArns", check.Items(c.SSMParameterARNs, func(arn tf.String) error {
		return facts.CheckPartition(arn, location.Partition)
	}))
	problems.Nest("statements", identityPolicy.validate(c.Statements, location.Partition))
	if c.Policy != Inline && len(c.Statements) > 0 {
		extra := Document{Statements: c.Statements}
		problems.Nest("statements", extra.fits("the policy for these statements", facts.MaxManagedPolicy,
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
		// The extra policy and the upgrade policy exist only if they have statements.
		upgradeGrants := outgoingGrants(scope.UpgradeFrom, scope.Release)
		spec.partPolicies = len(groups) + min(1, len(c.Statements)) + min(1, len(upgradeGrants))
	}
	return spec
}
