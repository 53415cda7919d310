package audit

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/genhcl/genhcl/internal/aws/account"
	"github.com/genhcl/genhcl/internal/aws/facts"
	"github.com/genhcl/genhcl/tf"
)

// ReadLive reads the policies of the role from [Target.LiveRole] from AWS. If the config does not set the cluster's
// account or OIDC issuer, it also reads those from AWS and stores them in target.
func ReadLive(ctx context.Context, aws *account.Client, name string, target *Target) (RolePolicies, error) {
	if err := facts.Mismatch("region", aws.Region, target.location.Region); err != nil {
		return RolePolicies{}, fmt.Errorf("--region %w", err)
	}
	role, err := aws.Role(ctx, name)
	if target.Role == "" && errors.As(err, new(account.NotFoundError)) {
		err = fmt.Errorf("this account does not have the config's controller role, %s; apply the config first, "+
			"check --profile, or give --role NAME", name)
	}
	if err != nil {
		return RolePolicies{}, err
	}
	arn, _ := facts.ParseARN(role.ARN)
	if err := facts.Mismatch("account", arn.Account, target.location.Account); err != nil {
		return RolePolicies{}, fmt.Errorf("the role %w; check --profile", err)
	}
	var cluster account.Cluster
	if target.lacksIssuer() {
		if cluster, err = aws.Cluster(ctx, target.cluster); err != nil {
			return RolePolicies{}, err
		}
	}
	*target = target.For(role, cluster.Issuer)
	policies, err := aws.Policies(ctx, role)
	if err != nil {
		return RolePolicies{}, err
	}
	return FromLiveRole(ctx, aws, role, policies)
}

// For returns the target for the account of a live role. issuer is the cluster's OIDC issuer as EKS gives it, or empty
// to keep the config's.
func (t Target) For(role *account.Role, issuer string) Target {
	t.location.Account, t.issuer = facts.LiteralARN(tf.Text(role.ARN)).Account, cmp.Or(issuer, t.issuer)
	return t
}

// FromLiveRole combines a role and its policies, which the caller has already read from AWS. It reads only the
// permissions boundary.
func FromLiveRole(
	ctx context.Context, aws *account.Client, role *account.Role, policies []account.Policy,
) (RolePolicies, error) {
	result := RolePolicies{Names: []string{"the role " + role.Name}, Trust: role.Trust, name: role.Name}
	for _, p := range policies {
		result.Statements = append(result.Statements, p.Statements...)
	}
	if role.Boundary == "" {
		return result, nil
	}
	boundary, err := aws.Policy(ctx, role.Boundary)
	result.Boundary = boundary.Statements
	return result, err
}
