package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/genhcl/genhcl/internal/aws/account"
	"github.com/genhcl/genhcl/internal/command/audit"
	"github.com/genhcl/genhcl/internal/config"
	"github.com/genhcl/genhcl/internal/shell"
)

type auditor struct {
	source
	reach
	files, pairs  []string
	role, version string
	parameters    map[string]string
	as            reportFormat
}

func newAudit() *cobra.Command {
	a := auditor{as: reportFormat{choices: []string{"text", "json"}}}
	cmd := &cobra.Command{
		Use:   "audit [FILE...]",
		Short: "Hold a role's policies against what the config's release needs (AWS only)",
		Long: "Hold an AWS role's policies against what the config's release needs. The files are IAM policies,\n" +
			"a CloudFormation template, or what terraform show -json prints; - is stdin. With --role and\n" +
			"no file, the role is read from AWS. It exits with 1 if anything is missing or undecided.",
		Example: "  genhcl audit policy.json\n  genhcl audit --role KarpenterController --karpenter 1.14\n  terraform show -json | genhcl audit -",
		PreRunE: a.checkFlags,
		RunE:    work(a.run),
	}
	flags := cmd.Flags()
	flags.StringVar(&a.role, "role", "", "the `NAME` or ARN of the role to read from AWS, or to pick from the files")
	flags.StringVar(&a.version, "karpenter", "", "a `VERSION` to use in place of the config's")
	flags.StringArrayVar(&a.pairs, "parameter", nil, "a template's parameter, as `NAME=VALUE`; may be repeated")
	a.as.addFlags(cmd)
	a.source.addFlags(cmd)
	a.reach.addFlags(cmd)
	flags.Lookup("region").Usage = "the AWS `REGION` (default the config's)"
	return cmd
}

func (a *auditor) checkFlags(cmd *cobra.Command, args []string) error {
	a.files, a.parameters = args, map[string]string{}
	for _, pair := range a.pairs {
		name, value, found := strings.Cut(pair, "=")
		if a.parameters[name] = value; !found {
			return fmt.Errorf("--parameter takes NAME=VALUE, not %q", pair)
		}
	}
	inputs := append(slices.Clone(args), a.path)
	switch first := slices.Index(inputs, standardStream); {
	case len(args) == 0 && a.role == "":
		return errors.New("audit needs a file, or --role NAME")
	case first >= 0 && slices.Contains(inputs[first+1:], standardStream):
		return errors.New("only one input can be stdin")
	}
	const wayOut = "audit against that minor with --karpenter %[1]s"
	if _, err := knownRelease(a.version, wayOut); err != nil && cmd.Flags().Changed("karpenter") {
		return fmt.Errorf("--karpenter: %w", err)
	}
	return errors.Join(a.as.checkFlags(cmd), a.source.checkFlags(cmd, args), a.reach.checkFlags(cmd), refuseEmpty(cmd, "role"))
}

func (a *auditor) run(cmd *cobra.Command) error {
	target, err := loadOne(cmd, &a.source, "audit takes", func(cluster *config.Cluster) (audit.Target, error) {
		given, parts, onAWS := cluster.OnAWS()
		if !onAWS {
			return audit.Target{}, fmt.Errorf("audit is for AWS only, and this cluster is on %s", cluster.Cloud.Name)
		}
		return audit.NewTarget(given, parts, a.version)
	})
	if err != nil {
		return err
	}
	target.Role, target.Parameters = a.role, a.parameters
	var subject audit.Subject
	if len(a.files) > 0 {
		subject, err = a.readFiles(cmd, target)
	} else {
		err = a.read(cmd, target.Region(), func(ctx context.Context, aws *account.Account) error {
			subject, err = audit.ReadLive(ctx, aws, &target)
			return err
		})
	}
	if err != nil {
		return err
	}
	report, err := audit.Hold(subject, target)
	if err != nil {
		return err
	}
	if a.as.name == "json" {
		err = jsonEncoder(cmd).Encode(report)
	} else {
		_, err = io.WriteString(cmd.OutOrStdout(), report.Text())
	}
	if err == nil && !report.Passed {
		err = errors.New("the audit failed: " + report.Tally())
	}
	return err
}

func (a *auditor) readFiles(cmd *cobra.Command, target audit.Target) (audit.Subject, error) {
	files := make([]audit.File, len(a.files))
	for i, path := range a.files {
		var err error
		if files[i].Name, files[i].Content, err = readInput(cmd, path); errors.Is(err, fs.ErrNotExist) && !strings.Contains(path, ".") {
			return audit.Subject{}, fmt.Errorf("there is no file %s; to read a role from AWS, write --role %s", path, shell.Word(path))
		} else if err != nil {
			return audit.Subject{}, err
		}
	}
	return audit.Read(files, target)
}
