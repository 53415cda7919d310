package account

import (
	"context"
	"fmt"
	"maps"
	"path"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/iam"
	"github.com/aws/aws-sdk-go-v2/service/iam/types"

	"github.com/genhcl/genhcl/internal/aws/policyeval"
)

// Role is an IAM role.
type Role struct {
	Name, ARN, Path, Description string
	// Boundary is the ARN of its permissions boundary, if it has one.
	Boundary   string
	MaxSession int
	Tags       map[string]string
	Trust      []policyeval.Statement
	// Attached holds the ARNs of its managed policies, and Inline the names of the others.
	Attached, Inline []string
}

// Role describes a role, given by its name or ARN.
func (a *Account) Role(ctx context.Context, nameOrARN string) (*Role, error) {
	name := path.Base(nameOrARN)
	answer, err := a.iam.GetRole(ctx, &iam.GetRoleInput{RoleName: &name})
	if isAbsent(err) || (err == nil && answer.Role == nil) {
		return nil, fmt.Errorf("there is no IAM role %q in this account; check the name and --profile", name)
	} else if err != nil {
		return nil, explain(err)
	}
	found := answer.Role
	role := &Role{
		Name: aws.ToString(found.RoleName), ARN: aws.ToString(found.Arn), Path: aws.ToString(found.Path),
		Description: aws.ToString(found.Description), MaxSession: int(aws.ToInt32(found.MaxSessionDuration)), Tags: iamTags(found.Tags),
	}
	if given := strings.Split(nameOrARN, ":"); len(given) > 4 && !strings.Contains(role.ARN, ":"+given[4]+":") {
		return nil, fmt.Errorf("%s is not in the account that these credentials are for; check --profile", nameOrARN)
	}
	if found.PermissionsBoundary != nil {
		role.Boundary = aws.ToString(found.PermissionsBoundary.PermissionsBoundaryArn)
	}
	if role.Trust, err = policyeval.Parse("the trust policy", aws.ToString(found.AssumeRolePolicyDocument)); err != nil {
		return nil, fmt.Errorf("the role %s: %w", name, err)
	}
	attached, err := all(ctx, iam.NewListAttachedRolePoliciesPaginator(a.iam, &iam.ListAttachedRolePoliciesInput{RoleName: &name}),
		func(page *iam.ListAttachedRolePoliciesOutput) []types.AttachedPolicy { return page.AttachedPolicies })
	if err != nil {
		return nil, err
	}
	for _, p := range attached {
		role.Attached = append(role.Attached, aws.ToString(p.PolicyArn))
	}
	role.Inline, err = all(ctx, iam.NewListRolePoliciesPaginator(a.iam, &iam.ListRolePoliciesInput{RoleName: &name}),
		func(page *iam.ListRolePoliciesOutput) []string { return page.PolicyNames })
	return role, err
}

// Trusts returns the trust policy of every role of the account, by its name.
func (a *Account) Trusts(ctx context.Context) (map[string][]policyeval.Statement, error) {
	roles, err := all(ctx, iam.NewListRolesPaginator(a.iam, &iam.ListRolesInput{}), func(page *iam.ListRolesOutput) []types.Role { return page.Roles })
	trusts := map[string][]policyeval.Statement{}
	for _, role := range roles {
		// One that cannot be read is found by no search, and reported if it is asked for by name.
		trusts[aws.ToString(role.RoleName)], _ = policyeval.Parse("", aws.ToString(role.AssumeRolePolicyDocument))
	}
	return trusts, err
}

// Policy is one of a role's policies. An inline one has no ARN.
type Policy struct {
	Name, ARN  string
	Statements []policyeval.Statement
}

// Policies reads a role's managed policies, and then its inline ones.
func (a *Account) Policies(ctx context.Context, role *Role) ([]Policy, error) {
	managed, err := each(role.Attached, nil, func(arn string) (Policy, error) { return a.Policy(ctx, arn) })
	inline, err := each(role.Inline, err, func(name string) (Policy, error) {
		answer, err := a.iam.GetRolePolicy(ctx, &iam.GetRolePolicyInput{RoleName: &role.Name, PolicyName: &name})
		if err != nil {
			return Policy{}, err
		}
		statements, err := policyeval.Parse(name, aws.ToString(answer.PolicyDocument))
		return Policy{Name: name, Statements: statements}, err
	})
	return append(managed, inline...), err
}

// Policy reads the version of a managed policy that is in force.
func (a *Account) Policy(ctx context.Context, arn string) (Policy, error) {
	p := Policy{Name: path.Base(arn), ARN: arn}
	described, err := a.iam.GetPolicy(ctx, &iam.GetPolicyInput{PolicyArn: &arn})
	if err != nil {
		return p, explain(err)
	}
	version, err := a.iam.GetPolicyVersion(ctx, &iam.GetPolicyVersionInput{PolicyArn: &arn, VersionId: orZero(described.Policy).DefaultVersionId})
	if err != nil {
		return p, explain(err)
	}
	p.Statements, err = policyeval.Parse(p.Name, aws.ToString(orZero(version.PolicyVersion).Document))
	return p, err
}

func orZero[T any](pointer *T) (value T) {
	if pointer != nil {
		value = *pointer
	}
	return value
}

// Profile is an instance profile.
type Profile struct {
	Name, Path string
	Tags       map[string]string
}

// Profiles describes the instance profiles that hold a role.
func (a *Account) Profiles(ctx context.Context, role string) ([]Profile, error) {
	listed, err := all(ctx, iam.NewListInstanceProfilesForRolePaginator(a.iam, &iam.ListInstanceProfilesForRoleInput{RoleName: &role}),
		func(page *iam.ListInstanceProfilesForRoleOutput) []types.InstanceProfile {
			return page.InstanceProfiles
		})
	return each(listed, err, func(p types.InstanceProfile) (Profile, error) {
		// A list has no tags.
		answer, err := a.iam.GetInstanceProfile(ctx, &iam.GetInstanceProfileInput{InstanceProfileName: p.InstanceProfileName})
		if err != nil {
			return Profile{}, err
		}
		return Profile{aws.ToString(p.InstanceProfileName), aws.ToString(p.Path), iamTags(orZero(answer.InstanceProfile).Tags)}, nil
	})
}

// HasOIDCProvider reports whether IAM has a provider for a cluster's issuer.
func (a *Account) HasOIDCProvider(ctx context.Context, cluster Cluster) (bool, error) {
	_, err := a.iam.GetOpenIDConnectProvider(ctx, &iam.GetOpenIDConnectProviderInput{OpenIDConnectProviderArn: new(cluster.ProviderARN())})
	if isAbsent(err) {
		return false, nil
	}
	return err == nil, explain(err)
}

func iamTags(listed []types.Tag) map[string]string {
	tags := map[string]string{}
	for _, tag := range listed {
		tags[aws.ToString(tag.Key)] = aws.ToString(tag.Value)
	}
	return ownTags(tags)
}

// ownTags drops those that AWS sets, and no one else may.
func ownTags(tags map[string]string) map[string]string {
	maps.DeleteFunc(tags, func(key, _ string) bool { return strings.HasPrefix(key, "aws:") })
	return tags
}
