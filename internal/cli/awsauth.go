package cli

import (
	"errors"
	"fmt"
	"strings"

	"github.com/rogpeppe/go-internal/diff"
	"github.com/spf13/cobra"

	"github.com/genhcl/genhcl/internal/aws/rules"
	"github.com/genhcl/genhcl/internal/command/awsauth"
	"github.com/genhcl/genhcl/internal/kube"
)

const awsAuthHelp = `Add or remove one role's row in an EKS cluster's ConfigMap kube-system/aws-auth. This command reads
no config. It needs get and patch on the ConfigMap, and create if there is none.

Every other row and key stays as it is. If someone else writes the ConfigMap at the same time,
genhcl starts again, for up to two minutes. A role has one row, so remove the row before you change
its type.

The annotation genhcl/owned-rows records each row that genhcl added, and the row's owners. A row is
removed with its last owner. A row that genhcl did not add, or that someone has edited, is never
removed. The exit code is then still 0.`

func newAWSAuth() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "aws-auth",
		Short: "Add or remove one role's row in the aws-auth ConfigMap (AWS only)",
		Long:  awsAuthHelp,
		Example: "  genhcl aws-auth add --role-arn arn:aws:iam::111122223333:role/nodes --dry-run\n" +
			"  genhcl aws-auth remove --role-arn arn:aws:iam::111122223333:role/nodes",
		Args: noArgs,
		RunE: func(*cobra.Command, []string) error { return errors.New("aws-auth needs add or remove") },
	}
	var keep bool
	removeRow := func(row awsauth.Row, owner string) awsauth.Change {
		if keep {
			return awsauth.HandOver(row.RoleARN, owner)
		}
		return awsauth.Remove(row.RoleARN, owner)
	}
	remove := newRowCommand("remove", "Remove a row that genhcl added", removeRow)
	remove.Flags().BoolVar(&keep, "keep-row", false,
		"keep the row, and change its owner from --owner to "+awsauth.Manual)
	add := newRowCommand("add", "Add a row, so that nodes with the role can join the cluster", awsauth.Add)
	cmd.AddCommand(add, remove)
	return cmd
}

// rowCommand is aws-auth add or aws-auth remove. The generated Terraform runs these commands, and users' Terraform
// state stores the flags that terraform destroy will pass to aws-auth remove. So both commands accept all flags, and no
// flag may ever be removed.
type rowCommand struct {
	change                  func(awsauth.Row, string) awsauth.Change
	target                  kube.Target
	roleARN, rowType, owner string
	row                     awsauth.Row
	dryRun                  bool
}

func newRowCommand(verb, short string, change func(awsauth.Row, string) awsauth.Change) *cobra.Command {
	e := rowCommand{change: change}
	cmd := &cobra.Command{
		Use:     verb + " --role-arn ARN",
		Short:   short,
		Example: "  genhcl aws-auth " + verb + " --role-arn arn:aws:iam::111122223333:role/nodes --dry-run",
		Args:    noArgs,
		PreRunE: e.checkFlags,
		RunE:    runE(e.run),
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVar(&e.roleARN, "role-arn", "", "the role's `ARN`; its path is stripped, as aws-auth requires")
	flags.StringVar(&e.rowType, "type", "linux", "the `TYPE` of row: linux, windows or fargate")
	flags.BoolVar(&e.dryRun, "dry-run", false, "show the change without making it")
	flags.StringVar(&e.owner, "owner", awsauth.Manual,
		"a `NAME` for whoever needs the row; the row stays until all of its owners have removed it")
	flags.StringVar(&e.target.Endpoint, "endpoint", "", "the API server's `URL`; no other cluster is contacted")
	flags.StringVar(&e.target.Kubeconfig, "kubeconfig", "", "the kubeconfig `FILE` (default: the same as kubectl)")
	flags.StringVar(&e.target.Context, "context", "",
		"the `NAME` of a kubeconfig context (default: the current context, or a context that matches --endpoint)")
	eks := &e.target.EKS
	flags.StringVar(&eks.Cluster, "cluster", "",
		"the cluster's `NAME`, used to sign in with aws eks get-token if no context matches --endpoint")
	flags.StringVar(&eks.CertificateAuthority, "certificate-authority-data", "",
		"with --cluster: the cluster's certificate authority, in `BASE64`")
	flags.StringVar(&eks.Region, "region", "", "with --cluster: the cluster's `REGION`")
	flags.StringVar(&eks.Profile, "profile", "", "with --cluster: the `NAME` of an AWS profile")
	flags.StringVar(&eks.RoleARN, "assume-role", "", "with --cluster: the `ARN` of a role to sign in as")
	return cmd
}

func (e *rowCommand) checkFlags(cmd *cobra.Command, _ []string) error {
	e.roleARN, e.rowType = strings.TrimSpace(e.roleARN), strings.ToLower(e.rowType)
	e.rowType, _, _ = strings.Cut(e.rowType, "/") // Terraform passes TYPE/KEY for a role of nodes.roles
	row, knownType := awsauth.RowOfType(e.rowType, e.roleARN)
	e.row = row
	switch {
	case e.roleARN == "":
		return errors.New("--role-arn is required")
	case !knownType:
		return fmt.Errorf("--type must be linux, windows or fargate, not %q", e.rowType)
	case e.owner == "":
		return errors.New("--owner needs a name")
	case cmd.Flags().Changed("endpoint") && !strings.HasPrefix(e.target.Endpoint, "https://"):
		// --endpoint prevents changes to the wrong cluster, so an empty value from a script must not disable it.
		return fmt.Errorf("--endpoint must be a URL that starts with https://, not %q", e.target.Endpoint)
	case e.target.EKS.Cluster != "" && e.target.Endpoint == "":
		return errors.New("--cluster needs --endpoint")
	}
	if err := rules.RoleARN(e.roleARN); err != nil {
		return fmt.Errorf("--role-arn: %w", err)
	}
	return nil
}

func (e *rowCommand) run(cmd *cobra.Command) error {
	result, err := awsauth.Edit(cmd.Context(), e.target, e.change(e.row, e.owner), e.dryRun)
	if err != nil {
		return err
	}
	report := "aws-auth on " + result.Server + ": " + result.Outcome + "\n"
	if e.dryRun {
		changes := diff.Diff("mapRoles", []byte(result.Before.MapRoles), "mapRoles", []byte(result.After.MapRoles))
		report = "Dry run: nothing was written. A real run would give:\n" + report + string(changes)
	}
	return printText(cmd, report)
}
