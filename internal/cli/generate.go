package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/genhcl/genhcl/internal/command"
	"github.com/genhcl/genhcl/internal/command/generate"
	"github.com/genhcl/genhcl/internal/config"
	"github.com/genhcl/genhcl/internal/warning"
)

type generateCommand struct {
	configFlags
	out, format string
	check       bool
}

const generateHelp = `Write Terraform for the config, and print what is left to do.

Nothing is written unless the whole config is valid, and a run that fails changes no file. genhcl
changes or removes only the files that it generated. If one of your files or a symbolic link has a
name that genhcl needs, genhcl stops. After a change of format or kind, it removes the old files.

Runs in the same folder take turns, using the temporary file .genhcl.lock. Files are not flushed to
the disk, so run --check after a power cut. --check ignores CRLF line endings.`

func newGenerate() *cobra.Command {
	var g generateCommand
	cmd := &cobra.Command{
		Use:   "generate",
		Short: "Write Terraform for the config",
		Long:  generateHelp,
		Example: `  genhcl generate
  genhcl generate --config prod.yaml --out prod --format hcl
  genhcl generate --kind module --out modules/karpenter
  genhcl generate --config fleet.yaml --check`,
		Args:    noArgs,
		PreRunE: g.checkFlags,
		RunE:    runE(g.run),
	}
	g.addFlags(cmd)
	flags := cmd.Flags()
	flags.StringVarP(&g.out, "out", "o", command.DefaultOut, "the `DIR` to write to; - is stdout")
	flags.StringVar(&g.format, "format", "",
		"the `FORMAT` of the Terraform: json or hcl (default: terraform.format in the config, or json)")
	flags.BoolVar(&g.check, "check", false, "write nothing; print a diff and exit with 1 if the folder is out of date")
	return cmd
}

func (g *generateCommand) checkFlags(cmd *cobra.Command, args []string) error {
	switch {
	case cmd.Flags().Changed("format") && !generate.IsFormat(g.format):
		return fmt.Errorf("--format must be json or hcl, not %q", g.format)
	case g.out == "":
		return errors.New("--out needs a folder, or - for stdout")
	case g.check && g.out == standardStream:
		return errors.New("--check compares with a folder, so --out cannot be -")
	}
	return g.configFlags.checkFlags(cmd, args)
}

func (g *generateCommand) run(cmd *cobra.Command) error {
	if g.out == standardStream {
		return g.printCluster(cmd, "--out -", func(cluster *config.Cluster) ([]byte, error) {
			return generate.OneFile(cluster, g.format)
		})
	}
	c, err := g.readConfig(cmd)
	if err != nil {
		return err
	}
	c.Options.Out = g.out
	if hint := outFlagHint(g.out, g.format); hint != "" {
		if err := c.Report(c.Document.Warning(warning.OutIsAFolder, hint)); err != nil {
			return err
		}
	}
	if g.check {
		return g.runCheck(cmd, c)
	}
	result, err := generate.Write(c, g.format)
	switch {
	case err != nil:
		return err
	case result.Cluster != nil:
		return printText(cmd, clusterSummary(result.Plans[0], result.Cluster, result.History))
	}
	return printText(cmd, fleetSummary(result.Plans, g.out))
}

func (g *generateCommand) runCheck(cmd *cobra.Command, c command.Config) error {
	outOfDate, err := generate.Check(c, g.format, cmd.OutOrStdout())
	switch {
	case err != nil:
		return err
	case outOfDate > 0:
		return fmt.Errorf("%s is out of date (%s would change); run genhcl again without --check",
			g.out, countOf(outOfDate, "file"))
	}
	return printText(cmd, g.out+" is up to date.\n")
}
