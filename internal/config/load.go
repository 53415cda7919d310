// Package config reads a YAML or JSON config file into checked parts, and says
// where in the file each mistake is.
package config

import (
	"reflect"

	"github.com/genhcl/genhcl/infra"
	"github.com/genhcl/genhcl/internal/check"
)

// file holds the keys that the loader owns, beside those of the cloud.
type file struct {
	Cloud        string    `yaml:"cloud" validate:"omitempty,oneof=aws"`
	Terraform    Terraform `yaml:"terraform"`
	infra.Config `validate:"-"`
}

// Terraform says how the output is written.
type Terraform struct {
	// Format is json or hcl. Empty means json.
	Format string `yaml:"format" validate:"omitempty,oneof=json hcl"`
}

// Loaded is a config with no mistakes.
type Loaded struct {
	Terraform Terraform
	Parts     *infra.Parts
	Warnings  Diagnostics
}

// Load reads the content of the named file. Its error is always [Diagnostics],
// and holds every mistake, unless the file cannot be parsed at all.
func Load(name string, content []byte) (*Loaded, error) {
	d := &decoder{report: report{file: name}, places: map[string]position{}}
	root, ok := parse(content, &d.report)
	if !ok {
		return nil, d.sorted()
	}
	var f file
	d.decode(root, reflect.ValueOf(&f).Elem(), nil, root.at)

	problems := check.Struct(f)
	parts, err := infra.New(f.Config)
	problems.Nest("", err)
	d.place(problems)
	if len(d.found) > 0 {
		return nil, d.sorted()
	}
	d.place(parts.Warnings())
	return &Loaded{Terraform: f.Terraform, Parts: parts, Warnings: d.sorted()}, nil
}
