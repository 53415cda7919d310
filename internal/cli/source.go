package cli

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/genhcl/genhcl/internal/config"
)

// standardStream stands for stdin or stdout in place of a path.
const standardStream = "-"

// source is the config file that a command reads, and the flags that bear on it.
type source struct {
	path, kind string
	only       []string
	// outDir is where the Terraform goes, if to a folder.
	outDir string
}

func (s *source) addFlags(cmd *cobra.Command) {
	cmd.Flags().StringVarP(&s.path, "config", "c", "genhcl.yaml", "the config `FILE`, YAML or JSON; - is stdin")
	cmd.Flags().StringVar(&s.kind, "kind", "", "the `KIND` of output: root, module or fragment (default terraform.kind, else root)")
	cmd.Flags().StringSliceVar(&s.only, "only", nil, "the `NAME` of a fleet's cluster to pick; may be repeated")
}

func (s *source) checkFlags(cmd *cobra.Command, _ []string) error {
	switch kind := config.Kind(s.kind); {
	case cmd.Flags().Changed("kind") && kind != config.Root && kind != config.Module && kind != config.Fragment:
		return fmt.Errorf("--kind must be root, module or fragment, not %q", kind)
	case cmd.Flags().Changed("only") && len(s.only) == 0: // as from an unset variable, which must not mean all
		return errors.New("--only needs a cluster's name")
	}
	slices.Sort(s.only)
	s.only = slices.Compact(s.only)
	return nil
}

func (s *source) name() string {
	if s.path == standardStream {
		return "stdin"
	}
	return s.path
}

func (s *source) parse(cmd *cobra.Command) (*config.Document, error) {
	content, err := s.read(cmd.InOrStdin())
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("there is no config at %s; write one, or name another with --config", s.path)
	}
	if err != nil {
		return nil, err
	}
	return config.Parse(s.name(), content)
}

// picksOne reports whether the command is about one cluster alone.
func (s *source) picksOne(doc *config.Document) bool { return doc.Size() == 1 || len(s.only) == 1 }

// load checks the config, prints its warnings, and returns what use makes of each picked cluster.
func load[T any](cmd *cobra.Command, s *source, doc *config.Document, use func(*config.Cluster) (T, error)) ([]T, error) {
	checking := newProgress(cmd.ErrOrStderr(), "Checking", doc.Size())
	results, warnings, err := config.Load(doc, config.Options{
		Kind: config.Kind(s.kind), Only: s.only, Dir: filepath.Dir(s.path), Out: s.outDir, Progress: checking.step,
	}, use)
	checking.clear()
	for _, warning := range warnings {
		warn(cmd, warning.String())
	}
	return results, err
}

// printOne parses and loads the config, and prints what render makes of its one picked cluster.
func (s *source) printOne(cmd *cobra.Command, what string, render func(*config.Cluster) ([]byte, error)) error {
	doc, err := s.parse(cmd)
	if err != nil {
		return err
	}
	if !s.picksOne(doc) {
		return fmt.Errorf("%s prints one cluster, and %s has %d; pick one with --only NAME", what, s.name(), doc.Size())
	}
	rendered, err := load(cmd, s, doc, render)
	if err == nil {
		_, err = cmd.OutOrStdout().Write(rendered[0])
	}
	return err
}

// read stops just past the limit, so that an endless file is refused too.
func (s *source) read(from io.Reader) ([]byte, error) {
	if s.path != standardStream {
		file, err := os.Open(s.path)
		if err != nil {
			return nil, err
		}
		defer file.Close() //nolint:errcheck // it was only read
		from = file
	}
	return io.ReadAll(io.LimitReader(from, config.MaxBytes+1))
}

func warn(cmd *cobra.Command, message string) { cmd.PrintErrln("warning:", message) }
