package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/genhcl/genhcl/internal/cloud"
	"github.com/genhcl/genhcl/internal/config"
)

// source is the config file that a command reads, and the flags that bear on it.
type source struct {
	path, kind string
	only       []string
	// outDir is where the Terraform goes, if to a folder.
	outDir string
}

func (s *source) addFlags(cmd *cobra.Command) {
	cmd.Flags().StringVarP(&s.path, "config", "c", defaultConfig, "the config `FILE`, YAML or JSON; - is stdin")
	cmd.Flags().StringVar(&s.kind, "kind", "", "the `KIND` of output: root, module or fragment (default terraform.kind, else root)")
	cmd.Flags().StringSliceVar(&s.only, "only", nil, "the `NAME` of a fleet's cluster to pick; may be repeated")
}

func (s *source) checkFlags(cmd *cobra.Command, _ []string) error {
	switch kind := cloud.Kind(s.kind); {
	case cmd.Flags().Changed("kind") && kind != cloud.Root && kind != cloud.Module && kind != cloud.Fragment:
		return fmt.Errorf("--kind must be root, module or fragment, not %q", kind)
	case cmd.Flags().Changed("only") && len(s.only) == 0: // as from an unset variable, which must not mean all
		return errors.New("--only needs a cluster's name")
	}
	slices.Sort(s.only)
	s.only = slices.Compact(s.only)
	return nil
}

func (s *source) name() string { return inputName(s.path) }

func (s *source) parse(cmd *cobra.Command) (*config.Document, error) {
	content, err := readUpTo(cmd, s.path, config.MaxBytes)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, missingConfig(cmd, s.path)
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
		Kind: cloud.Kind(s.kind), Only: s.only, Dir: filepath.Dir(s.path), Out: s.outDir, Progress: checking.step,
	}, use)
	checking.clear()
	for _, warning := range warnings {
		warn(cmd, warning.String())
	}
	return results, err
}

// loadOne parses and loads the config, and returns what use makes of its one picked cluster.
func loadOne[T any](cmd *cobra.Command, s *source, what string, use func(*config.Cluster) (T, error)) (result T, err error) {
	doc, err := s.parse(cmd)
	if err != nil {
		return result, err
	}
	if !s.picksOne(doc) {
		return result, fmt.Errorf("%s one cluster, and %s has %d; pick one with --only NAME", what, s.name(), doc.Size())
	}
	results, err := load(cmd, s, doc, use)
	if err != nil {
		return result, err
	}
	return results[0], nil
}

// printOne prints what render makes of the config's one picked cluster.
func (s *source) printOne(cmd *cobra.Command, what string, render func(*config.Cluster) ([]byte, error)) error {
	rendered, err := loadOne(cmd, s, what+" prints", render)
	if err == nil {
		_, err = cmd.OutOrStdout().Write(rendered)
	}
	return err
}

func warn(cmd *cobra.Command, message string) { cmd.PrintErrln("warning:", message) }
