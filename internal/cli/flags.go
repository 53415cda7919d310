package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/genhcl/genhcl/internal/aws/account"
	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/release"
)

// refuseEmpty returns an error if one of the named flags is set to "". In a script, an empty value usually comes from
// a variable that is not set, and silently using the flag's default would hide that.
func refuseEmpty(cmd *cobra.Command, names ...string) error {
	for _, name := range names {
		if flag := cmd.Flags().Lookup(name); flag.Changed && flag.Value.String() == "" {
			return fmt.Errorf("--%s needs a value", name)
		}
	}
	return nil
}

// parseRelease parses a version of Karpenter for AWS. If the version is newer than genhcl knows, the error ends with
// fix, a format string in which %[1]s stands for the newest known minor version.
func parseRelease(text, fix string) (release.Version, error) {
	v, err := release.Parse(text)
	if err != nil {
		return v, err
	}
	return v, check.RequireKnown(v, fmt.Sprintf(fix, v.Minor()))
}

// reportFlags are the flags that choose the format of a report.
type reportFlags struct {
	// choices lists the valid formats. The first is the default, and the last must be json.
	choices []string
	format  string
	json    bool
}

func (r *reportFlags) choicesText() string {
	return strings.Join(r.choices[:len(r.choices)-1], ", ") + " or json"
}

func (r *reportFlags) addFlags(cmd *cobra.Command) {
	cmd.Flags().StringVar(&r.format, "format", r.choices[0], "the `FORMAT` of the report: "+r.choicesText())
	cmd.Flags().BoolVar(&r.json, "json", false, "the same as --format json")
}

func (r *reportFlags) checkFlags(cmd *cobra.Command) error {
	switch {
	case r.json && cmd.Flags().Changed("format") && r.format != "json":
		return errors.New("--json conflicts with --format; use only one of them")
	case !slices.Contains(r.choices, r.format):
		return fmt.Errorf("--format must be %s, not %q", r.choicesText(), r.format)
	case r.json:
		r.format = "json"
	}
	return nil
}

// printable is a report with a form for a terminal and one for a pull request. Its fields are its JSON.
type printable interface {
	Text() string
	Markdown() string
}

func (r *reportFlags) print(cmd *cobra.Command, report printable) error {
	if r.format == "markdown" {
		return printText(cmd, report.Markdown())
	}
	return r.printTextOrJSON(cmd, report)
}

func (r *reportFlags) printTextOrJSON(cmd *cobra.Command, report interface{ Text() string }) error {
	if r.format == "json" {
		return printJSON(cmd, report)
	}
	return printText(cmd, report.Text())
}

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
	return cmp.Or(checkTimeout(f.timeout), refuseEmpty(cmd, "region", "profile"))
}

func checkTimeout(timeout time.Duration) error {
	if timeout <= 0 {
		return errors.New("--timeout must be greater than zero, such as 30s")
	}
	return nil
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
