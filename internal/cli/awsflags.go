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

// reach holds the flags of a command that reads AWS.
type reach struct {
	region, profile string
	timeout         time.Duration
}

func (r *reach) addFlags(cmd *cobra.Command) {
	cmd.Flags().StringVar(&r.region, "region", "", "the AWS `REGION` (default as in the AWS CLI)")
	cmd.Flags().StringVar(&r.profile, "profile", "", "the `NAME` of an AWS profile")
	cmd.Flags().DurationVar(&r.timeout, "timeout", 2*time.Minute, "the `TIME` after which to give up on AWS")
}

func (r *reach) checkFlags(cmd *cobra.Command) error {
	if r.timeout <= 0 {
		return errors.New("--timeout must be more than nothing, such as 30s")
	}
	return refuseEmpty(cmd, "region", "profile")
}

// refuseEmpty keeps an unset variable in a script from meaning a flag's default.
func refuseEmpty(cmd *cobra.Command, names ...string) error {
	for _, name := range names {
		if flag := cmd.Flags().Lookup(name); flag.Changed && flag.Value.String() == "" {
			return fmt.Errorf("--%s needs a value", name)
		}
	}
	return nil
}

// read connects, and gives do until the timeout. home is the region to use without the flag, or is empty.
func (r *reach) read(cmd *cobra.Command, home string, do func(context.Context, *account.Account) error) error {
	ctx, cancel := context.WithTimeout(cmd.Context(), r.timeout)
	defer cancel()
	aws, err := account.Connect(ctx, cmp.Or(r.region, home), r.profile)
	if err == nil {
		err = do(ctx, aws)
	}
	if err != nil && ctx.Err() != nil {
		return fmt.Errorf("gave up on AWS after %s, which --timeout can raise: %w", r.timeout, err)
	}
	return err
}
