package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/genhcl/genhcl/internal/cloud"
	"github.com/genhcl/genhcl/internal/command"
	"github.com/genhcl/genhcl/internal/config"
)

const defaultConfig = "genhcl.yaml"

// configFlags are the flags of a command that reads a config.
type configFlags struct {
	path, kind string
	only       []string
	strict     bool
}

func (f *configFlags) addFlags(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVarP(&f.path, "config", "c", defaultConfig, "the config `FILE`, in YAML or JSON; - is stdin")
	flags.StringVar(&f.kind, "kind", "",
		"the `KIND` of output: root, module or fragment (default: terraform.kind in the config, or root)")
	flags.StringSliceVar(&f.only, "only", nil, "use only the cluster with this `NAME` in a fleet; may be repeated")
	flags.BoolVar(&f.strict, "strict", false, "treat each warning as an error, unless the config allows its code")
}

func (f *configFlags) checkFlags(cmd *cobra.Command, _ []string) error {
	switch {
	case cmd.Flags().Changed("kind") && !cloud.Kind(f.kind).IsValid():
		return fmt.Errorf("--kind must be root, module or fragment, not %q", f.kind)
	case cmd.Flags().Changed("only") && len(f.only) == 0: // a script's unset variable must not select every cluster
		return errors.New("--only needs a cluster's name")
	}
	slices.Sort(f.only)
	f.only = slices.Compact(f.only)
	return nil
}

// readConfig reads and parses the config file. Its keys and values are validated later, by [command.Load].
func (f *configFlags) readConfig(cmd *cobra.Command) (command.Config, error) {
	c := command.Config{
		Name:          inputName(f.path),
		Options:       config.Options{Kind: cloud.Kind(f.kind), Only: f.only, Dir: filepath.Dir(f.path)},
		Strict:        f.strict,
		Warn:          func(warning config.Diagnostic) { warn(cmd, warning) },
		StartProgress: progressLine{cmd.ErrOrStderr()}.start,
	}
	content, err := readUpTo(cmd, f.path, config.MaxBytes)
	if errors.Is(err, fs.ErrNotExist) {
		return c, missingConfig(cmd, f.path)
	}
	if err != nil {
		return c, err
	}
	c.Document, err = config.Parse(c.Name, content)
	return c, err
}

// printCluster reads the config, which must select a single cluster, and prints what render returns for that cluster.
// name is the command's name in errors.
func (f *configFlags) printCluster(
	cmd *cobra.Command, name string, render func(*config.Cluster) ([]byte, error),
) error {
	c, err := f.readConfig(cmd)
	if err != nil {
		return err
	}
	rendered, err := command.LoadOne(c, name, render)
	if err != nil {
		return err
	}
	return printText(cmd, string(rendered))
}
