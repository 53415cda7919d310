package config

import (
	"cmp"
	"reflect"

	"github.com/genhcl/genhcl/infra"
	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/tf"
)

// Cluster is one cluster of a config, with no mistakes.
type Cluster struct {
	// Folder is its name in a fleet, and otherwise empty.
	Folder string
	Kind   Kind
	// Format is json, hcl or empty.
	Format string
	Parts  *infra.Parts

	module  *infra.Module
	backend tf.Backend
	config  *infra.Config
	imports []imported
}

// Config returns the cluster's keys as they were given.
func (c *Cluster) Config() infra.Config { return *c.config }

// Stack returns the Terraform that the config describes.
func (c *Cluster) Stack() *tf.Stack {
	var stack *tf.Stack
	switch c.Kind {
	case Module:
		return c.module.Stack()
	case Fragment:
		stack = c.Parts.Fragment()
	default:
		if stack = c.Parts.Root(); c.backend.Type != "" {
			stack.Backend = &c.backend
		}
	}
	for _, i := range c.imports {
		stack.Import(i.address, i.id)
	}
	return stack
}

// read decodes one cluster's keys. What is not in the file is reported at start.
func (doc *Document) read(root *node, folder string, start position) (*decoder, *File) {
	d := &decoder{
		report: report{file: doc.parsed.file}, files: doc.files, folder: folder, start: start,
		places: make(map[string]position, 32), unread: map[string]bool{},
	}
	var f File
	d.decode(root, reflect.ValueOf(&f).Elem(), nil, start, "")
	d.readManifests(&f)
	if _, written := d.places["nodeClasses"]; !written && len(f.NodePools) > 0 { // the default class is the pools' doing
		d.places["nodeClasses"] = cmp.Or(d.places["nodePools"], d.places["manifests"])
	}
	f.Provider, f.Prefix = f.Terraform.Provider, f.Terraform.Prefix
	return d, &f
}

// build returns nil if there is a mistake. Otherwise what the decoder holds is warnings.
func (d *decoder) build(f *File, kind Kind) *Cluster {
	c := &Cluster{
		Folder: d.folder, Kind: cmp.Or(kind, f.Terraform.Kind, Root), Format: f.Terraform.Format,
		backend: f.Terraform.Backend, config: &f.Config,
	}
	problems := check.Struct(f)
	var err error
	if c.Kind == Module {
		if c.module, err = infra.NewModule(f.Config, d.variables()...); err == nil {
			c.Parts = c.module.Parts
		}
		problems.Nest("", d.outOfSight(c.module, f.Prefix))
	} else {
		c.Parts, err = infra.New(f.Config)
	}
	problems.Nest("", err)
	problems.Nest("terraform.import", c.setImports(f.Terraform.Import))
	if c.Kind == Fragment {
		problems.Nest("terraform.prefix", checkFileName(f.Prefix))
	}
	// A field that the parser refused has been reported, though not by this decoder.
	if d.place(problems); len(d.found)+len(d.unread)+len(problems) > 0 {
		return nil
	}
	if d.folder != "" {
		c.backend = withOwnState(c.backend, d.folder)
	}
	d.place(c.Parts.Warnings())
	d.place(c.unwritten())
	return c
}
