// Package fargate builds the Fargate profile that runs Karpenter's own pods, so that the cluster needs no node before
// Karpenter can launch one. Start at [New].
package fargate

import (
	"cmp"

	"github.com/genhcl/genhcl/infra/eks"
	"github.com/genhcl/genhcl/infra/iam"
	awsscope "github.com/genhcl/genhcl/internal/aws/scope"
	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/tf"
)

// Config configures the Fargate profile.
type Config struct {
	// SubnetIDs are private subnets of the cluster's VPC, in which the pods run. genhcl never looks them up, because
	// Terraform replaces the profile whenever the subnets change.
	SubnetIDs tf.List `yaml:"subnetIds" validate:"required,subnetids"`
	// Name overrides the derived name of the Fargate profile.
	Name tf.String `yaml:"name" validate:"omitempty,fargatename"`
	// Role is the pod execution role.
	Role iam.RoleConfig `yaml:"role"`
}

// Profile is an aws_eks_fargate_profile.
type Profile struct {
	tf.Meta
	ClusterName tf.String  `tf:"cluster_name"`
	Name        tf.String  `tf:"fargate_profile_name"`
	RoleARN     tf.String  `tf:"pod_execution_role_arn"`
	SubnetIDs   tf.List    `tf:"subnet_ids"`
	Selectors   []Selector `tf:"selector,block"`
	Tags        tf.Map     `tf:"tags"`
}

// TerraformType implements [tf.Resource].
func (*Profile) TerraformType() string { return "aws_eks_fargate_profile" }

// Selector selects the pods in a namespace that have all of the labels.
type Selector struct {
	Namespace string            `tf:"namespace"`
	Labels    map[string]string `tf:"labels"`
}

// Fargate is the profile and its pod execution role.
type Fargate struct {
	Role    *iam.Role
	Profile *Profile

	scope *eks.Scope
}

// maxDerivedName is shorter than EKS allows, because each pod gets the profile's name as a label value. Kubernetes
// limits a label value to 63 characters.
const maxDerivedName = 63

// New validates config, and returns a Fargate profile that selects only Karpenter's pods, with its role.
func New(scope *eks.Scope, config Config) (*Fargate, error) {
	if scope == nil {
		return nil, scope.Err()
	}
	clusterProfiles := scope.ARN("eks", tf.Format("fargateprofile/%s/*", scope.ClusterName))
	clusterProfiles = awsscope.NamedARN(scope, "fargate-profiles", clusterProfiles)
	role, err := iam.NewRole(scope, iam.RoleSpec{
		Purpose:     "fargate",
		Field:       "fargate.role",
		Description: "Runs Karpenter's pods on Fargate",
		Trust: iam.Statement{
			Sid:       "ThisClustersFargate",
			Principal: iam.Service(scope.Principal("eks-fargate-pods")),
			Action:    []string{"sts:AssumeRole"},
			Condition: []iam.Condition{iam.When("ArnLike", "aws:SourceArn", clusterProfiles)},
		},
		Policies: []iam.AWSPolicy{{Purpose: "fargate", Name: "AmazonEKSFargatePodExecutionRolePolicy"}},
	}, config.Role)
	var problems check.Problems
	problems.NestList("role", err)
	problems.Nest("", check.Struct(config).Err())
	if err := cmp.Or(problems.Err(), scope.Err()); err != nil {
		return nil, err
	}
	role.Comment = "The pod execution role of the Fargate profile."

	profile := &Profile{
		Meta:        scope.MetaInCluster("fargate"),
		ClusterName: scope.ClusterName,
		Name:        awsscope.Name(scope, config.Name, "fargate", "profile", maxDerivedName),
		RoleARN:     role.ARN(),
		SubnetIDs:   config.SubnetIDs,
		// Without the label, a selector for kube-system would move CoreDNS to Fargate too.
		Selectors: []Selector{
			{Namespace: scope.Namespace, Labels: map[string]string{"app.kubernetes.io/name": "karpenter"}},
		},
		Tags: scope.Tags(),
	}
	profile.Comment = "Runs Karpenter's own pods, and no others, on Fargate."
	for _, attachment := range role.Attachments {
		profile.DependsOn = append(profile.DependsOn, attachment)
	}
	return &Fargate{Role: role, Profile: profile, scope: scope}, nil
}

// AddTo implements [tf.Component].
func (f *Fargate) AddTo(stack *tf.Stack) {
	if f == nil {
		return
	}
	stack.Include(f.scope, f.Role)
	stack.Add(f.Profile)
}
