package cli

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	effects "github.com/genhcl/genhcl/infra/impact"
	"github.com/genhcl/genhcl/internal/command/impact"
	"github.com/genhcl/genhcl/internal/config"
)

type impactFlags struct {
	config           configFlags
	report           reportFlags
	from, base       string
	failOn           string
	trustExpressions bool
}

const impactHelp = `Compare the config with an older one, and print for each pool whether its nodes stay, may be
replaced, are replaced or are drained; why; and how fast. Also print the permissions that are gained
and lost. This command reads no cluster, no cloud and no Terraform state.

If the commit in --base has no config, every pool is new, unless the config has only moved. With
--from, an edit of a file that both configs include is not seen. If the old config has errors, each
pool that depends on them is at least may-replace. In a fleet, clusters are matched by folder, or
else by name and region.

--format markdown prints a pull request comment. --format json prints these lists:
  pools        name, nodeClass, effect, pace and reasons; a reason has effect, path, message, file,
               line, and old if the line is in the old config
  otherPools   the same without name, for pools outside the config; --fail-on counts them
  permissions  role (or queue), change (gained or lost), names, scope and why
  hazards      text
In a fleet, each item also has cluster.`

func newImpact() *cobra.Command {
	f := impactFlags{report: reportFlags{choices: []string{"text", "markdown", "json"}}}
	cmd := &cobra.Command{
		Use:   "impact (--from FILE | --base GIT-REF)",
		Short: "Print what a change to the config does to running nodes",
		Long:  impactHelp,
		Example: "  genhcl impact --base HEAD\n  genhcl impact --base origin/main --format markdown\n" +
			"  genhcl impact --from old.yaml --fail-on may-replace",
		Args:    noArgs,
		PreRunE: f.checkFlags,
		RunE:    runE(f.run),
	}
	f.config.addFlags(cmd)
	f.report.addFlags(cmd)
	flags := cmd.Flags()
	flags.StringVar(&f.from, "from", "", "the `FILE` of the old config; - is stdin")
	flags.StringVar(&f.base, "base", "", "take the old config, and the files that it includes, from this `GIT-REF`")
	flags.StringVar(&f.failOn, "fail-on", "",
		"exit with 1 if a pool has this `EFFECT` or a worse one: may-replace, replace or drain")
	flags.BoolVar(&f.trustExpressions, "trust-expressions", false,
		"assume that a Terraform expression which has not changed keeps its value")
	return cmd
}

func (f *impactFlags) checkFlags(cmd *cobra.Command, args []string) error {
	if err := refuseEmpty(cmd, "from", "base", "fail-on"); err != nil {
		return err
	}
	limits := []effects.Effect{"", effects.MayReplace, effects.Replace, effects.Drain}
	switch {
	case f.from == "" && f.base == "":
		return errors.New("impact needs the old config: give --from FILE or --base GIT-REF, as in --base origin/main")
	case f.from != "" && f.base != "":
		return errors.New("--from conflicts with --base; use only one of them")
	case f.config.path == standardStream && (f.base != "" || f.from == standardStream):
		return errors.New("with --config -, give the old config as a file, with --from")
	case !slices.Contains(limits, effects.Effect(f.failOn)):
		return fmt.Errorf("--fail-on must be may-replace, replace or drain, not %q", f.failOn)
	}
	if err := f.report.checkFlags(cmd); err != nil {
		return err
	}
	return f.config.checkFlags(cmd, args)
}

func (f *impactFlags) run(cmd *cobra.Command) error {
	c, err := f.config.readConfig(cmd)
	if err != nil {
		return err
	}
	request := impact.Request{Config: c, TrustExpressions: f.trustExpressions}
	if options := c.Options; f.base == "" {
		content, err := readUpTo(cmd, f.from, config.MaxBytes)
		if err != nil {
			return fmt.Errorf("--from: %w", err)
		}
		if f.from != standardStream {
			options.Dir = filepath.Dir(f.from)
		}
		request.Old = config.ParseEarlier(inputName(f.from), content, options, nil)
	} else {
		commit, err := impact.OpenCommit(cmd.Context(), options.Dir, f.base)
		if err != nil {
			return err
		}
		defer commit.Close() //nolint:errcheck // it was only read
		var oldName string
		switch request.Old, oldName, err = commit.Config(f.config.path, options); {
		case err != nil:
			return err
		case request.Old == nil:
			cmd.PrintErrf("%s is not in %s, so every pool is new.\n", c.Name, f.base)
		case oldName != f.config.path:
			cmd.PrintErrf("%s is not in %s, so it is compared with %s, which is gone.\n", c.Name, f.base, oldName)
		}
	}
	report, err := impact.Run(request)
	if err != nil {
		return err
	}
	if err := f.report.print(cmd, report); err != nil || f.failOn == "" {
		return err
	}
	return report.Reaches(effects.Effect(f.failOn))
}
