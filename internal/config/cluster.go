package config

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/internal/cloud"
	"github.com/genhcl/genhcl/tf"
)

// Cluster is one cluster of a config, with no mistakes.
type Cluster struct {
	*cloud.Setup
	Cloud *cloud.Cloud
	// Folder is its name in a fleet, and otherwise empty.
	Folder string
	// Format is json, hcl or empty.
	Format string
	// KindIsDefault says that neither a flag nor the config gave the kind.
	KindIsDefault bool

	backend tf.Backend
	imports []imported
}

// Stack returns the Terraform that the config describes.
func (c *Cluster) Stack() *tf.Stack {
	stack := c.Setup.Stack()
	if c.Kind == cloud.Root && c.backend.Type != "" {
		stack.Backend = &c.backend
	}
	for _, i := range c.imports {
		stack.Import(i.address, i.id)
	}
	return stack
}

// read decodes one cluster's keys, or returns nil if its cloud is unknown. Outside a fleet, member is the zero entry.
func (doc *Document) read(member entry) (*decoder, *decoded) {
	d := &decoder{
		report: report{file: doc.parsed.file}, files: doc.files, folder: member.key, start: cmp.Or(member.at, startOfFile),
		places: make(map[string]position, 32), unread: map[string]bool{},
	}
	if !d.pickCloud(doc.shared, member.value) {
		return d, nil
	}
	f := d.dialect.read(d, overlay(doc.shared, member.value, d.dialect.file))
	if _, written := d.places["nodeClasses"]; !written { // the default class is the pools' doing
		d.places["nodeClasses"] = cmp.Or(d.places["nodePools"], d.places["manifests"], d.start)
	}
	return d, &f
}

// build returns nil if there is a mistake. Otherwise what the decoder holds is warnings.
func (d *decoder) build(f *decoded, kind cloud.Kind) *Cluster {
	if f == nil {
		return nil
	}
	var problems check.Problems
	problems.Nest("terraform", check.Struct(f.Output).Err())
	request := cloud.Request{Kind: cmp.Or(kind, f.Kind, cloud.Root), Prefix: f.Prefix}
	if request.Kind == cloud.Module {
		request.Variables = d.variables()
	}
	setup, err := f.build(request)
	if request.Kind == cloud.Module {
		problems.Nest("", d.outOfSight(setup, f.Prefix))
	}
	problems.Nest("", err)
	imports, err := readImports(f.Import, request.Kind, setup)
	if problems.Nest("terraform.import", err); request.Kind == cloud.Fragment {
		problems.Nest("terraform.prefix", checkFileName(f.Prefix))
	}
	// A field that the parser refused has been reported, though not by this decoder.
	if d.place(problems); len(d.found)+len(d.unread)+len(problems) > 0 {
		return nil
	}

	c := &Cluster{Setup: setup, Cloud: d.dialect.Cloud, Folder: d.folder, Format: f.Format, backend: f.Backend, imports: imports}
	c.KindIsDefault, c.Adopts = kind == "" && f.Kind == "", len(imports) > 0
	if d.folder != "" {
		c.backend = withOwnState(c.backend, d.folder)
	}
	d.place(c.Warnings())
	d.place(c.unwritten())
	return c
}

// unwritten warns of the settings that only a root has a place for.
func (c *Cluster) unwritten() (warnings check.Problems) {
	keys := c.Unwritten()
	keys["terraform.backend"] = c.Kind != cloud.Root && c.backend.Type != ""
	warnings.Refuse(keys, fmt.Sprintf("is not written for a %s; set it in your own root module", c.Kind))
	return warnings
}

// holdings adds the loader's own claims to the cloud's.
func (c *Cluster) holdings() cloud.Holdings {
	h := c.Holdings()
	for _, i := range c.imports {
		kind, _, _ := strings.Cut(i.address, ".")
		h.Add("the imported "+kind, h.Realm, tf.Text(i.id), "terraform.import", "list it under its own cluster")
	}
	if state, ok := c.stateClaim(); ok {
		h.Claims = append(h.Claims, state)
	}
	return h
}
