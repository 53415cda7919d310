package audit

import (
	"context"
	"fmt"

	"github.com/genhcl/genhcl/internal/aws/account"
	"github.com/genhcl/genhcl/internal/aws/facts"
)

// ReadLive reads the target's role from AWS, and fills in what the config leaves to a lookup.
func ReadLive(ctx context.Context, aws *account.Client, target *Target) (Subject, error) {
	if err := facts.Mismatch("region", aws.Region, target.home.Region); err != nil {
		return Subject{}, fmt.Errorf("--region %w", err)
	}
	role, err := aws.Role(ctx, target.Role)
	if err != nil {
		return Subject{}, err
	}
	arn, _ := facts.ParseARN(role.ARN)
	if err := facts.Mismatch("account", arn.Account, target.home.Account); err != nil {
		return Subject{}, fmt.Errorf("the role %w; check --profile", err)
	}
	target.home.Account = arn.Account
	if target.lacksIssuer() {
		cluster, err := aws.Cluster(ctx, target.cluster)
		if err != nil {
			return Subject{}, err
		}
		target.issuer = cluster.Issuer
	}
	policies, err := aws.Policies(ctx, role)
	if err != nil {
		return Subject{}, err
	}
	return OfRole(ctx, aws, role, policies)
}

// OfRole returns the subject of a live role whose policies have been read.
func OfRole(ctx context.Context, aws *account.Client, role *account.Role, policies []account.Policy) (Subject, error) {
	s := Subject{Names: []string{"the role " + role.Name}, Trust: role.Trust}
	for _, p := range policies {
		s.Statements = append(s.Statements, p.Statements...)
	}
	if role.Boundary == "" {
		return s, nil
	}
	boundary, err := aws.Policy(ctx, role.Boundary)
	s.Boundary = boundary.Statements
	return s, err
}
