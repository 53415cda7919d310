// Package config reads a YAML or JSON config file into checked parts, and says
// where in the file each mistake is.
package config

import (
	"reflect"

	"github.com/genhcl/genhcl/infra"
	"github.com/genhcl/genhcl/infra/eks"
	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/tf"
)

// File holds the keys that the loader owns, beside those of the cloud.
type File struct {
	// Cloud is the cloud that the cluster is in. The default is `aws`.
	Cloud        string `yaml:"cloud" validate:"omitempty,oneof=aws"`
	infra.Config `validate:"-"`
	// Terraform says how the output is written, and where it runs.
	Terraform Terraform `yaml:"terraform"`
}

// Terraform is the section of that name.
type Terraform struct {
	// Format is the syntax of the output. The default is `json`.
	Format string `yaml:"format" validate:"omitempty,oneof=json hcl"`
	// Backend is one kind of backend with its settings as Terraform spells them, such as
	// `{s3: {bucket: NAME, key: PATH, region: REGION}}`. It takes no expression and no secret.
	Backend tf.Backend `yaml:"backend"`
	// Provider says how Terraform reaches AWS.
	Provider eks.ProviderConfig `yaml:"provider" validate:"-"`
}

// Loaded is a config with no mistakes.
type Loaded struct {
	// Format is json, hcl or empty.
	Format   string
	Parts    *infra.Parts
	Warnings Diagnostics

	backend tf.Backend
}

// Root returns the root module that the config describes.
func (l *Loaded) Root() *tf.Stack {
	stack := l.Parts.Root()
	if l.backend.Type != "" {
		stack.Backend = &l.backend
	}
	return stack
}

// Load reads the content of the named file. Its error is always [Diagnostics],
// and holds every mistake, unless the file cannot be parsed at all.
func Load(name string, content []byte) (*Loaded, error) {
	d := &decoder{report: report{file: name}, places: map[string]position{}, unread: map[string]bool{}}
	root, ok := parse(content, &d.report)
	if !ok {
		return nil, d.sorted()
	}
	if tooMuchToRead(root) {
		d.addf(startOfFile, nil, "the keys hold more than %d values or %d MiB with aliases written out, the limit for a config", maxReadValues, maxReadBytes>>20)
		return nil, d.sorted()
	}
	var f File
	d.decode(root, reflect.ValueOf(&f).Elem(), nil, root.at, "")
	f.Provider = f.Terraform.Provider

	problems := check.Struct(f)
	parts, err := infra.New(f.Config)
	problems.Nest("", err)
	d.place(problems)
	if len(d.found) > 0 {
		return nil, d.sorted()
	}
	d.place(parts.Warnings())
	return &Loaded{Format: f.Terraform.Format, Parts: parts, Warnings: d.sorted(), backend: f.Terraform.Backend}, nil
}
