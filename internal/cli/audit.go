package cli

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"al.essio.dev/pkg/shellescape"
	"github.com/spf13/cobra"

	"github.com/genhcl/genhcl/internal/aws/account"
	"github.com/genhcl/genhcl/internal/command"
	"github.com/genhcl/genhcl/internal/command/audit"
	"github.com/genhcl/genhcl/internal/config"
	"github.com/genhcl/genhcl/release"
)

type auditCommand struct {
	configFlags
	awsFlags
	reportFlags
	files, parameterFlags []string
	role, version         string
	parameters            map[string]string
	release               release.Version // the parsed value of --karpenter, or zero if the flag is not set
}

const auditHelp = `Check that an IAM role has the permissions that the config's Karpenter version needs. The exit code
is 1 if a permission is missing, or if audit cannot tell whether the role has it.

The files together describe one role, and - is stdin. Each FILE is one of these:
  - an IAM policy, also as aws iam get-policy-version or get-role-policy prints it
  - a trust policy, such as aws iam get-role prints
  - the output of aws iam get-account-authorization-details
  - a CloudFormation template; a parameter whose name ends in ClusterName gets the cluster's name
  - a Terraform state file, or the output of terraform show -json for a state or a plan

If a file has several roles, audit takes the role that --role names, or else the config's controller
role, or else the role that pods can assume and that may launch instances. It does not check the
trust policies in templates, states, plans or account details.

With no FILE, audit reads the config's controller role from AWS, or the role that --role names. That
needs eks:DescribeCluster, and iam:GetRole, ListAttachedRolePolicies, ListRolePolicies,
GetRolePolicy, GetPolicy and GetPolicyVersion.

--format json prints passed, karpenter, upgradeFrom, subjects, notes, the lists missing, undecided,
broader and unneeded, and the policies fix and trustFix, which may be null. A finding has action,
notAction, resource, notResource, principal, conditions, why, source and reason, unless they are
empty.`

func newAudit() *cobra.Command {
	a := auditCommand{reportFlags: reportFlags{choices: []string{"text", "json"}}}
	cmd := &cobra.Command{
		Use:   "audit [FILE...]",
		Short: "Check that an IAM role has the permissions Karpenter needs (AWS only)",
		Long:  auditHelp,
		Example: "  genhcl audit\n  genhcl audit --role KarpenterController --karpenter 1.14\n" +
			"  genhcl audit policy.json\n  terraform show -json | genhcl audit -",
		PreRunE: a.checkFlags,
		RunE:    runE(a.run),
	}
	flags := cmd.Flags()
	flags.StringVar(&a.role, "role", "", "the `NAME` or ARN of the role to read from AWS, or to pick from the files")
	flags.StringVar(&a.version, "karpenter", "", "the Karpenter `VERSION` to check for (default: the config's version)")
	flags.StringArrayVar(&a.parameterFlags, "parameter", nil,
		"a parameter of the CloudFormation template, as `NAME=VALUE`; may be repeated")
	a.reportFlags.addFlags(cmd)
	a.configFlags.addFlags(cmd)
	a.awsFlags.addFlags(cmd)
	flags.Lookup("region").Usage = "the AWS `REGION` (default: the config's region)"
	return cmd
}

func (a *auditCommand) checkFlags(cmd *cobra.Command, args []string) error {
	a.files, a.parameters = args, map[string]string{}
	for _, pair := range a.parameterFlags {
		name, value, found := strings.Cut(pair, "=")
		if !found {
			return fmt.Errorf("--parameter takes NAME=VALUE, not %q", pair)
		}
		a.parameters[name] = value
	}
	inputs := append(slices.Clone(args), a.path)
	stdin := slices.Index(inputs, standardStream)
	if stdin >= 0 && slices.Contains(inputs[stdin+1:], standardStream) {
		return errors.New("only one input can be stdin")
	}
	const fix = "use --karpenter %[1]s to check against the newest version that genhcl knows"
	if cmd.Flags().Changed("karpenter") {
		var err error
		if a.release, err = parseRelease(a.version, fix); err != nil {
			return fmt.Errorf("--karpenter: %w", err)
		}
	}
	return errors.Join(a.reportFlags.checkFlags(cmd), a.configFlags.checkFlags(cmd, args),
		a.awsFlags.checkFlags(cmd), refuseEmpty(cmd, "role"))
}

func (a *auditCommand) run(cmd *cobra.Command) error {
	c, err := a.readConfig(cmd)
	if err != nil {
		return err
	}
	target, err := command.LoadOne(c, "audit", func(cluster *config.Cluster) (audit.Target, error) {
		return audit.TargetForCluster(cluster, a.release)
	})
	if err != nil {
		return err
	}
	target.Role, target.Parameters = a.role, a.parameters
	var subject audit.RolePolicies
	if len(a.files) > 0 {
		subject, err = a.readFiles(cmd, target)
	} else {
		subject, err = a.readLive(cmd, &target)
	}
	if err != nil {
		return err
	}
	report, err := audit.Run(subject, target)
	if err != nil {
		return err
	}
	err = a.printTextOrJSON(cmd, report)
	if err == nil && !report.Passed {
		err = errors.New("the audit failed: " + report.Summary())
	}
	return err
}

func (a *auditCommand) readLive(cmd *cobra.Command, target *audit.Target) (subject audit.RolePolicies, _ error) {
	role, err := target.LiveRole()
	if err != nil {
		return subject, err
	}
	err = a.withAccount(cmd, target.Region(), func(ctx context.Context, client *account.Client) error {
		subject, err = audit.ReadLive(ctx, client, role, target)
		return err
	})
	return subject, err
}

func (a *auditCommand) readFiles(cmd *cobra.Command, target audit.Target) (audit.RolePolicies, error) {
	files := make([]audit.File, len(a.files))
	for i, path := range a.files {
		content, err := readInput(cmd, path)
		if errors.Is(err, fs.ErrNotExist) && !strings.Contains(path, ".") { // With no dot, it may be a role's name.
			err = fmt.Errorf("there is no file %s; to read a role from AWS, write --role %s",
				path, shellescape.Quote(path))
		}
		if err != nil {
			return audit.RolePolicies{}, err
		}
		files[i] = audit.File{Name: inputName(path), Content: content}
	}
	return audit.ReadFiles(files, target)
}
