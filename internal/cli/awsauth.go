package cli

import (
	"errors"
	"fmt"
	"strings"

	"github.com/rogpeppe/go-internal/diff"
	"github.com/spf13/cobra"

	"github.com/genhcl/genhcl/infra/awsauth"
	"github.com/genhcl/genhcl/internal/aws/rules"
	authcommand "github.com/genhcl/genhcl/internal/command/awsauth"
	"github.com/genhcl/genhcl/tf"
)

var rowTypes = map[string]func(tf.String) awsauth.Row{
	"linux": awsauth.LinuxRow, "windows": awsauth.WindowsRow, "fargate": awsauth.FargateRow,
}

func newAWSAuth() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "aws-auth",
		Short: "Add or remove one role's row in the aws-auth ConfigMap (AWS only)",
		Long: "Add or remove one role's row in an EKS cluster's ConfigMap kube-system/aws-auth.\n" +
			"Every other row and key stays as it is, and only a row that genhcl added is ever removed.",
		Example: "  genhcl aws-auth add --role-arn arn:aws:iam::111122223333:role/nodes --dry-run\n" +
			"  genhcl aws-auth remove --role-arn arn:aws:iam::111122223333:role/nodes",
		Args: noArgs,
		RunE: func(*cobra.Command, []string) error { return errors.New("aws-auth needs add or remove") },
	}
	var keep bool
	remove := newRowEdit("remove", "Remove a row that genhcl added", func(row authcommand.Row, owner string) authcommand.Change {
		if keep {
			return authcommand.HandOver(row.RoleARN, owner)
		}
		return authcommand.Remove(row.RoleARN, owner)
	})
	remove.Flags().BoolVar(&keep, "keep-row", false, "leave the row, and pass it from --owner to the owner "+authcommand.Manual)
	cmd.AddCommand(newRowEdit("add", "Let nodes with a role join the cluster", authcommand.Add), remove)
	return cmd
}

// rowEdit is add or remove. Users' Terraform state holds its flags, so both verbs
// take them all, and none may ever go.
type rowEdit struct {
	change                  func(authcommand.Row, string) authcommand.Change
	target                  authcommand.Target
	roleARN, rowType, owner string
	dryRun                  bool
}

func newRowEdit(verb, short string, change func(authcommand.Row, string) authcommand.Change) *cobra.Command {
	e := rowEdit{change: change}
	cmd := &cobra.Command{
		Use:     verb + " --role-arn ARN",
		Short:   short,
		Example: "  genhcl aws-auth " + verb + " --role-arn arn:aws:iam::111122223333:role/nodes --dry-run",
		Args:    noArgs,
		PreRunE: e.checkFlags,
		RunE:    work(e.run),
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVar(&e.roleARN, "role-arn", "", "the role's `ARN`; its path is stripped, as aws-auth requires")
	flags.StringVar(&e.rowType, "type", "linux", "the `TYPE` of row: linux, windows or fargate")
	flags.BoolVar(&e.dryRun, "dry-run", false, "show the change, and make none")
	flags.StringVar(&e.owner, "owner", authcommand.Manual, "the `NAME` of who needs the row; it stays until its last owner removes it")
	flags.StringVar(&e.target.Endpoint, "endpoint", "", "the API server's `URL`; no other cluster is contacted")
	flags.StringVar(&e.target.Kubeconfig, "kubeconfig", "", "the kubeconfig `FILE` (default as in kubectl)")
	flags.StringVar(&e.target.Context, "context", "", "the `NAME` of a context (default the current one, or one for --endpoint)")
	eks := &e.target.EKS
	flags.StringVar(&eks.Cluster, "cluster", "", "the cluster's `NAME`, to sign in with aws eks get-token if no context is for --endpoint")
	flags.StringVar(&eks.CertificateAuthority, "certificate-authority-data", "", "with --cluster: its certificate authority, in `BASE64`")
	flags.StringVar(&eks.Region, "region", "", "with --cluster: its `REGION`")
	flags.StringVar(&eks.Profile, "profile", "", "with --cluster: the `NAME` of an AWS profile")
	flags.StringVar(&eks.RoleARN, "assume-role", "", "with --cluster: the `ARN` of a role to sign in as")
	return cmd
}

func (e *rowEdit) checkFlags(cmd *cobra.Command, _ []string) error {
	e.roleARN, e.rowType = strings.TrimSpace(e.roleARN), strings.ToLower(e.rowType)
	switch {
	case e.roleARN == "":
		return errors.New("--role-arn is required")
	case rowTypes[e.rowType] == nil:
		return fmt.Errorf("--type must be linux, windows or fargate, not %q", e.rowType)
	case e.owner == "":
		return errors.New("--owner needs a name")
	case cmd.Flags().Changed("endpoint") && !strings.HasPrefix(e.target.Endpoint, "https://"):
		// An unset variable in a script must not lift the guard.
		return fmt.Errorf("--endpoint must be a URL that starts with https://, not %q", e.target.Endpoint)
	case e.target.EKS.Cluster != "" && e.target.Endpoint == "":
		return errors.New("--cluster needs --endpoint")
	}
	if err := rules.RoleARN(e.roleARN); err != nil {
		return fmt.Errorf("--role-arn: %w", err)
	}
	return nil
}

func (e *rowEdit) run(cmd *cobra.Command) error {
	row := rowTypes[e.rowType](tf.Text(e.roleARN))
	change := e.change(authcommand.Row{RoleARN: row.RoleARN.String(), Username: row.Username, Groups: row.Groups}, e.owner)
	result, err := authcommand.Edit(cmd.Context(), e.target, change, e.dryRun)
	if err != nil {
		return err
	}
	report := "aws-auth on " + result.Server + ": " + result.Outcome + "\n"
	if e.dryRun {
		changes := diff.Diff("mapRoles", []byte(result.Before.MapRoles), "mapRoles", []byte(result.After.MapRoles))
		report = "Dry run: nothing was written. A real run would give:\n" + report + string(changes)
	}
	_, err = fmt.Fprint(cmd.OutOrStdout(), report)
	return err
}
