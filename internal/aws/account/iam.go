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
	// Boundary is the ARN of the role's permissions boundary, or empty.
	Boundary   string
	MaxSession int // seconds
	Tags       map[string]string
	Trust      []policyeval.Statement
	// Attached lists the ARNs of the role's managed policies, and Inline the names of its inline policies.
	Attached, Inline []string
}

// Role describes the role with this name or ARN. An ARN in another account is an error, even if this account has a
// role with the same name.
func (c *Client) Role(ctx context.Context, nameOrARN string) (*Role, error) {
	name := path.Base(nameOrARN)
	output, err := c.iam.GetRole(ctx, &iam.GetRoleInput{RoleName: &name})
	if isNotFound(err) || (err == nil && output.Role == nil) {
		return nil, notFoundf("there is no IAM role %q in this account; check the name and --profile", name)
	} else if err != nil {
		return nil, explain(err)
	}
	found := output.Role
	role := &Role{
		Name: aws.ToString(found.RoleName), ARN: aws.ToString(found.Arn), Path: aws.ToString(found.Path),
		Description: aws.ToString(found.Description), MaxSession: int(aws.ToInt32(found.MaxSessionDuration)),
		Tags: iamTags(found.Tags), Boundary: aws.ToString(orZero(found.PermissionsBoundary).PermissionsBoundaryArn),
	}
	if fields := strings.Split(nameOrARN, ":"); len(fields) > 4 && !strings.Contains(role.ARN, ":"+fields[4]+":") {
		return nil, fmt.Errorf("%s is not in the account that these credentials are for; check --profile", nameOrARN)
	}
	role.Trust, err = policyeval.Parse("the trust policy", aws.ToString(found.AssumeRolePolicyDocument))
	if err != nil {
		return nil, fmt.Errorf("the role %s: %w", name, err)
	}
	pages := iam.NewListAttachedRolePoliciesPaginator(c.iam, &iam.ListAttachedRolePoliciesInput{RoleName: &name})
	attached, err := listAll(ctx, pages, func(page *iam.ListAttachedRolePoliciesOutput) []types.AttachedPolicy {
		return page.AttachedPolicies
	})
	if err != nil {
		return nil, err
	}
	for _, p := range attached {
		role.Attached = append(role.Attached, aws.ToString(p.PolicyArn))
	}
	inline := iam.NewListRolePoliciesPaginator(c.iam, &iam.ListRolePoliciesInput{RoleName: &name})
	role.Inline, err = listAll(ctx, inline, func(page *iam.ListRolePoliciesOutput) []string {
		return page.PolicyNames
	})
	return role, err
}

// TrustPolicies returns the trust policy of every role in the account, by role name.
func (c *Client) TrustPolicies(ctx context.Context) (map[string][]policyeval.Statement, error) {
	pages := iam.NewListRolesPaginator(c.iam, &iam.ListRolesInput{})
	roles, err := listAll(ctx, pages, func(page *iam.ListRolesOutput) []types.Role { return page.Roles })
	trusts := map[string][]policyeval.Statement{}
	for _, role := range roles {
		// A policy that cannot be parsed must not stop a search of all roles. [Client.Role] reports the error.
		trusts[aws.ToString(role.RoleName)], _ = policyeval.Parse("", aws.ToString(role.AssumeRolePolicyDocument))
	}
	return trusts, err
}

// Policy is one of a role's policies. An inline policy has no ARN.
type Policy struct {
	Name, ARN  string
	Statements []policyeval.Statement
}

// Policies reads a role's managed policies, and then its inline policies.
func (c *Client) Policies(ctx context.Context, role *Role) ([]Policy, error) {
	managed, err := describeEach(role.Attached, nil, func(arn string) (Policy, error) { return c.Policy(ctx, arn) })
	inline, err := describeEach(role.Inline, err, func(name string) (Policy, error) {
		output, err := c.iam.GetRolePolicy(ctx, &iam.GetRolePolicyInput{RoleName: &role.Name, PolicyName: &name})
		if err != nil {
			return Policy{}, err
		}
		statements, err := policyeval.Parse(name, aws.ToString(output.PolicyDocument))
		return Policy{Name: name, Statements: statements}, err
	})
	return append(managed, inline...), err
}

// Policy reads the default version of a managed policy, which is the version in effect.
func (c *Client) Policy(ctx context.Context, arn string) (Policy, error) {
	p := Policy{Name: path.Base(arn), ARN: arn}
	described, err := c.iam.GetPolicy(ctx, &iam.GetPolicyInput{PolicyArn: &arn})
	if err != nil {
		return p, explain(err)
	}
	version, err := c.iam.GetPolicyVersion(ctx,
		&iam.GetPolicyVersionInput{PolicyArn: &arn, VersionId: orZero(described.Policy).DefaultVersionId})
	if err != nil {
		return p, explain(err)
	}
	p.Statements, err = policyeval.Parse(p.Name, aws.ToString(orZero(version.PolicyVersion).Document))
	return p, err
}

// Profile is an instance profile.
type Profile struct {
	Name, Path string
	Tags       map[string]string
}

// Profiles describes the instance profiles that contain the role with this name.
func (c *Client) Profiles(ctx context.Context, role string) ([]Profile, error) {
	pages := iam.NewListInstanceProfilesForRolePaginator(c.iam, &iam.ListInstanceProfilesForRoleInput{RoleName: &role})
	listed, err := listAll(ctx, pages, func(page *iam.ListInstanceProfilesForRoleOutput) []types.InstanceProfile {
		return page.InstanceProfiles
	})
	return describeEach(listed, err, func(p types.InstanceProfile) (Profile, error) {
		// ListInstanceProfilesForRole does not return tags, so each profile is read separately.
		output, err := c.iam.GetInstanceProfile(ctx,
			&iam.GetInstanceProfileInput{InstanceProfileName: p.InstanceProfileName})
		tags := iamTags(orZero(orZero(output).InstanceProfile).Tags)
		return Profile{aws.ToString(p.InstanceProfileName), aws.ToString(p.Path), tags}, err
	})
}

// RoleInProfile returns the name of the role in an instance profile, or "" if the profile is empty.
func (c *Client) RoleInProfile(ctx context.Context, profile string) (string, error) {
	output, err := c.iam.GetInstanceProfile(ctx, &iam.GetInstanceProfileInput{InstanceProfileName: &profile})
	if isNotFound(err) {
		return "", notFoundf("there is no instance profile %s", profile)
	}
	if roles := orZero(orZero(output).InstanceProfile).Roles; len(roles) > 0 { // a profile has at most one role
		return aws.ToString(roles[0].RoleName), nil
	}
	return "", explain(err)
}

// OIDCProvider is an IAM OIDC provider.
type OIDCProvider struct{ Audiences []string }

// OIDCProvider returns the provider for a cluster's issuer, or nil if IAM has none.
func (c *Client) OIDCProvider(ctx context.Context, cluster Cluster) (*OIDCProvider, error) {
	output, err := c.iam.GetOpenIDConnectProvider(ctx,
		&iam.GetOpenIDConnectProviderInput{OpenIDConnectProviderArn: new(cluster.ProviderARN())})
	if isNotFound(err) {
		return nil, nil
	} else if err != nil {
		return nil, explain(err)
	}
	return &OIDCProvider{output.ClientIDList}, nil
}

func iamTags(listed []types.Tag) map[string]string {
	tags := map[string]string{}
	for _, tag := range listed {
		tags[aws.ToString(tag.Key)] = aws.ToString(tag.Value)
	}
	return userTags(tags)
}

// userTags deletes the tags that start with "aws:", which only AWS can set, and returns the same map.
func userTags(tags map[string]string) map[string]string {
	maps.DeleteFunc(tags, func(key, _ string) bool { return strings.HasPrefix(key, "aws:") })
	return tags
}
