package cli

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/genhcl/genhcl/internal/outdir"
	"github.com/genhcl/genhcl/tf"
)

var formats = map[string]struct {
	file  string
	write func(*tf.Stack, io.Writer) error
}{
	"json": {"karpenter.tf.json", (*tf.Stack).WriteJSON},
	"hcl":  {"karpenter.tf", (*tf.Stack).WriteHCL},
}

type generate struct {
	source
	out, format string
}

func newGenerate() *cobra.Command {
	var g generate
	cmd := &cobra.Command{
		Use:   "generate",
		Short: "Write Terraform for the config",
		Example: `  genhcl generate
  genhcl generate --config prod.yaml --out prod --format hcl`,
		Args:    cobra.NoArgs,
		PreRunE: g.checkFlags,
		RunE:    work(g.run),
	}
	g.addFlag(cmd)
	cmd.Flags().StringVarP(&g.out, "out", "o", "terraform", "the `DIR` to write to; - is stdout")
	cmd.Flags().StringVar(&g.format, "format", "", "the `FORMAT`, json or hcl (default terraform.format, else json)")
	return cmd
}

func (g *generate) checkFlags(cmd *cobra.Command, _ []string) error {
	if _, ok := formats[g.format]; !ok && cmd.Flags().Changed("format") {
		return fmt.Errorf("--format must be json or hcl, not %q", g.format)
	}
	if g.out == "" {
		return errors.New("--out needs a folder, or - for stdout")
	}
	return nil
}

func (g *generate) run(cmd *cobra.Command) error {
	loaded, err := g.load(cmd)
	if err != nil {
		return err
	}
	format := formats[cmp.Or(g.format, loaded.Format, "json")]
	stack := loaded.Root()
	stack.Comment = outdir.Marker
	if g.out == standardStream {
		return format.write(stack, cmd.OutOrStdout())
	}

	var content bytes.Buffer
	if err := format.write(stack, &content); err != nil {
		return err
	}
	var stale []string
	for _, other := range formats {
		if other.file != format.file {
			stale = append(stale, other.file)
		}
	}
	result, err := outdir.Write(g.out, []outdir.File{{Name: format.file, Content: content.Bytes()}}, stale)
	if err != nil {
		return err
	}
	_, err = io.WriteString(cmd.OutOrStdout(), summary(result, g.out, loaded.Parts))
	return err
}
