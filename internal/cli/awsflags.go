package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/genhcl/genhcl/internal/aws/account"
)

// awsFlags are the flags of a command that reads from AWS.
type awsFlags struct {
	region, profile string
	timeout         time.Duration
}

func (f *awsFlags) addFlags(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.region, "region", "", "the AWS `REGION` (default: the same as the AWS CLI)")
	cmd.Flags().StringVar(&f.profile, "profile", "", "the `NAME` of the AWS profile to use")
	cmd.Flags().DurationVar(&f.timeout, "timeout", 2*time.Minute, "the maximum `TIME` to wait for AWS")
}

func (f *awsFlags) checkFlags(cmd *cobra.Command) error {
	if f.timeout <= 0 {
		return errors.New("--timeout must be greater than zero, such as 30s")
	}
	return refuseEmpty(cmd, "region", "profile")
}

// withAccount connects to AWS, and calls read with a context that ends at the timeout. It uses defaultRegion, which may
// be empty, if --region is not set.
func (f *awsFlags) withAccount(
	cmd *cobra.Command, defaultRegion string, read func(context.Context, *account.Client) error,
) error {
	ctx, cancel := context.WithTimeout(cmd.Context(), f.timeout)
	defer cancel()
	aws, err := account.Connect(ctx, cmp.Or(f.region, defaultRegion), f.profile)
	if err == nil {
		err = read(ctx, aws)
	}
	if err != nil && ctx.Err() != nil {
		return fmt.Errorf("gave up on AWS after %s (use --timeout to wait longer): %w", f.timeout, err)
	}
	return err
}
