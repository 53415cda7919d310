package cli

import (
	"errors"
	"fmt"
	"io"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/genhcl/genhcl/internal/cloud"
	"github.com/genhcl/genhcl/internal/config"
	"github.com/genhcl/genhcl/internal/terraform/outdir"
)

type generate struct {
	source
	out, format string
	check       bool
}

func newGenerate() *cobra.Command {
	var g generate
	cmd := &cobra.Command{
		Use:   "generate",
		Short: "Write Terraform for the config",
		Example: `  genhcl generate
  genhcl generate --config prod.yaml --out prod --format hcl
  genhcl generate --kind module --out modules/karpenter
  genhcl generate --config fleet.yaml --check`,
		Args:    noArgs,
		PreRunE: g.checkFlags,
		RunE:    work(g.run),
	}
	g.addFlags(cmd)
	cmd.Flags().StringVarP(&g.out, "out", "o", "terraform", "the `DIR` to write to; - is stdout")
	cmd.Flags().StringVar(&g.format, "format", "", "the `FORMAT`, json or hcl (default terraform.format, else json)")
	cmd.Flags().BoolVar(&g.check, "check", false, "write nothing; print a diff and exit with 1 if the folder is out of date")
	return cmd
}

func (g *generate) checkFlags(cmd *cobra.Command, args []string) error {
	switch _, known := formats[g.format]; {
	case !known && cmd.Flags().Changed("format"):
		return fmt.Errorf("--format must be json or hcl, not %q", g.format)
	case g.out == "":
		return errors.New("--out needs a folder, or - for stdout")
	case g.check && g.out == standardStream:
		return errors.New("--check compares with a folder, so --out cannot be -")
	}
	return g.source.checkFlags(cmd, args)
}

func (g *generate) run(cmd *cobra.Command) error {
	if g.out == standardStream {
		return g.printOne(cmd, "--out -", func(cluster *config.Cluster) ([]byte, error) {
			stack := markedStack(cluster)
			if len(stack.Files()) > 0 {
				return nil, errors.New("install comes with chart folders, which --out - cannot print; name a folder, or print the pools with genhcl manifests")
			}
			return formatOf(cluster, g.format).whole(stack)
		})
	}
	doc, err := g.parse(cmd)
	if err != nil {
		return err
	}

	if hint := folderHint(g.out, g.format); hint != "" {
		warn(cmd, hint)
	}
	if !g.check {
		unlock, err := outdir.Lock(g.out)
		if err != nil {
			return err
		}
		defer unlock()
	}
	g.outDir = g.out
	var alone *config.Cluster // unless there are several
	plans, err := load(cmd, &g.source, doc, func(cluster *config.Cluster) (outdir.Plan, error) {
		if g.picksOne(doc) {
			alone = cluster
		}
		return g.plan(cluster)
	})
	if err != nil {
		return err
	}
	for _, plan := range plans {
		for _, warning := range plan.Warnings {
			warn(cmd, warning)
		}
	}
	for _, folder := range outdir.Abandoned(g.out, doc.Folders()) {
		warn(cmd, abandonedWarning(folder, plans, g.name()))
	}
	if g.check {
		return reportDrift(cmd, g.out, plans)
	}

	writing := newProgress(cmd.ErrOrStderr(), "Writing", len(plans))
	err = outdir.Apply(plans, writing.step)
	if writing.clear(); err != nil {
		return err
	}
	if alone != nil {
		_, err = io.WriteString(cmd.OutOrStdout(), summary(plans[0], alone))
	} else {
		_, err = io.WriteString(cmd.OutOrStdout(), fleetSummary(plans, g.out))
	}
	return err
}

// plan renders a cluster and holds the result against its folder. It writes nothing.
func (g *generate) plan(cluster *config.Cluster) (outdir.Plan, error) {
	files, err := formatOf(cluster, g.format).files(cluster)
	if err != nil {
		return outdir.Plan{}, err
	}
	plan, err := outdir.Compare(filepath.Join(g.out, cluster.Folder), files, replacedNames(cluster))
	switch inTheWay := errors.Is(err, outdir.ErrNotOurs); {
	case inTheWay && cluster.Kind == cloud.Fragment:
		err = fmt.Errorf("%w; move it away, or name the fragment otherwise with terraform.prefix", err)
	case inTheWay:
		err = fmt.Errorf("%w; move it away, or choose another folder with --out", err)
	case err == nil:
		plan.Warnings = kindWarnings(cluster, plan)
		err = checkNeighbours(cluster, files[0], &plan)
	}
	return plan, err
}
