package genhcl

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/genhcl/genhcl/internal/cloud"
	"github.com/genhcl/genhcl/internal/command"
	"github.com/genhcl/genhcl/internal/config"
)

// Options are the flags of genhcl generate, with the same names and defaults.
type Options struct {
	// Out is the folder that [Config.Write] writes to. The default is terraform. Each cluster of a fleet has a folder
	// inside it. Load needs it because Terraform opens a file such as install.kubeconfig from the cluster's folder, so
	// a relative path in the config is rewritten to start there.
	Out string
	// Kind is root, module or fragment. It overrides terraform.kind.
	Kind string
	// Format is json or hcl. It overrides terraform.format.
	Format string
	// Only selects clusters of a fleet by name. The others are still validated. If it is empty, all are selected.
	Only []string
	// Strict makes each warning an error, unless the config allows its code.
	Strict bool
}

// Config is a valid config file, with the resources of its clusters built. Get one from [Load].
type Config struct {
	source   command.Config
	format   string
	clusters []*Cluster
	warnings Problems
}

// Load reads and validates the config file at path, with the files that it names. The file is YAML or JSON, for one
// cluster or a fleet, in any cloud.
//
// If the config is invalid, the error is a [Problems] with every mistake and its position. If the file cannot be
// opened, the error is the one from [os.Open].
func Load(path string, options Options) (*Config, error) {
	kind := cloud.Kind(options.Kind)
	if kind != "" && !kind.IsValid() {
		return nil, fmt.Errorf("the option Kind must be root, module or fragment, not %q", kind)
	}
	if err := checkFormat(options.Format); err != nil {
		return nil, err
	}
	document, err := parseFile(path)
	if err != nil {
		return nil, asProblems(err)
	}
	c := &Config{format: options.Format, source: command.Config{
		Name: path, Document: document, Strict: options.Strict,
		Options: config.Options{
			Kind: kind, Only: slices.Clone(options.Only),
			Dir: filepath.Dir(path), Out: cmp.Or(options.Out, command.DefaultOut),
		},
	}}
	c.clusters, err = command.Load(collecting(c.source, &c.warnings), func(loaded *config.Cluster) (*Cluster, error) {
		return &Cluster{loaded: loaded}, nil
	})
	if err != nil {
		return nil, asProblems(err)
	}
	return c, nil
}

func parseFile(path string) (*config.Document, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close() //nolint:errcheck // it was only read

	content, err := io.ReadAll(io.LimitReader(file, config.MaxBytes+1)) // Parse refuses a file that is too large
	if err != nil {
		return nil, err
	}
	return config.Parse(path, content)
}

// Clusters returns the selected clusters in the order of the file. A config that is not a fleet has exactly one.
func (c *Config) Clusters() []*Cluster {
	if c == nil {
		return nil
	}
	return slices.Clone(c.clusters)
}

// Warnings returns the config's warnings, except those that its key allow lists. Show them to your user.
func (c *Config) Warnings() []Problem {
	if c == nil {
		return nil
	}
	return slices.Clone(c.warnings)
}
