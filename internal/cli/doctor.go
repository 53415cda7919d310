package cli

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/internal/command/doctor"
)

type doctorCommand struct {
	configFlags
	reportFlags
	options doctor.Options
}

const doctorHelp = `Check that the AWS account and the cluster have what the config needs, and say how to fix what they
lack: the controller's identity, the node roles, the network, the AMI, the queue, and Karpenter
itself. It only reads, and works before and after the first apply. It does not assume the role in
terraform.provider.assumeRole. The exit code is 1 if a check fails, or if doctor cannot tell because
a call was denied or timed out, or because only Terraform knows a value.

--format json prints {"checks": [...]}. Each check has name, status (ok, fail or unknown), message
and fix. It has subject if it is made for each class, pool, role or profile, and cluster in a fleet.
A check is left out if the config does not use what it checks, or if another check reports that as
missing.`

func newDoctor() *cobra.Command {
	d := doctorCommand{reportFlags: reportFlags{choices: []string{"text", "json"}}}
	cmd := &cobra.Command{
		Use:     "doctor",
		Short:   "Check the live AWS account and cluster against the config (AWS only)",
		Long:    doctorHelp,
		Example: "  genhcl doctor\n  genhcl doctor --kubeconfig prod.kubeconfig --format json",
		Args:    noArgs,
		PreRunE: d.checkFlags,
		RunE:    runE(d.run),
	}
	flags, o := cmd.Flags(), &d.options
	flags.StringVar(&o.Kubeconfig, "kubeconfig", "",
		"the kubeconfig `FILE` (default: install.kubeconfig, or the same as kubectl, or else aws eks get-token)")
	flags.StringVar(&o.Context, "context", "",
		"the `NAME` of a kubeconfig context (default: install.context, or one for the cluster)")
	flags.StringVar(&o.Profile, "profile", "", "the `NAME` of the AWS profile (default: terraform.provider.profile)")
	flags.StringVar(&o.Inputs.Cluster, "cluster", "", "the cluster's `NAME`, if the config leaves it to Terraform")
	flags.StringVar(&o.Inputs.Region, "region", "", "the cluster's `REGION`, if the config leaves it to Terraform")
	flags.StringVar(&o.Inputs.Name, "name", "", "the `NAME` that a module's caller gives as the input name, if any")
	flags.DurationVar(&o.Timeout, "timeout", 20*time.Second, "the maximum `TIME` to wait for each call")
	flags.StringSliceVar(&o.Skip, "skip", nil, "leave out the check with this `NAME`; may be repeated")
	d.configFlags.addFlags(cmd)
	d.reportFlags.addFlags(cmd)
	return cmd
}

func (d *doctorCommand) checkFlags(cmd *cobra.Command, args []string) error {
	for _, name := range d.options.Skip {
		if names := doctor.Names(); !slices.Contains(names, name) {
			return fmt.Errorf("--skip: there is no check %q%s", name, check.DidYouMean(name, names))
		}
	}
	return errors.Join(d.reportFlags.checkFlags(cmd), d.configFlags.checkFlags(cmd, args),
		checkTimeout(d.options.Timeout),
		refuseEmpty(cmd, "kubeconfig", "context", "profile", "cluster", "region", "name"))
}

func (d *doctorCommand) run(cmd *cobra.Command) error {
	c, err := d.readConfig(cmd)
	if err != nil {
		return err
	}
	report, err := doctor.Run(cmd.Context(), c, d.options)
	if err != nil {
		return err
	}
	err = d.printTextOrJSON(cmd, report)
	if err == nil && !report.Passed() {
		err = errors.New("not every check passed: " + report.Summary())
	}
	return err
}
