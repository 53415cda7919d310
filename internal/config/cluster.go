package config

import (
	"cmp"
	"reflect"
	"slices"
	"strings"

	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/internal/cloud"
	"github.com/genhcl/genhcl/tf"
)

// Cluster is one valid cluster of a config, with its resources built.
type Cluster struct {
	*cloud.Cluster
	// Folder is the cluster's name in a fleet. It is empty if the config is not a fleet.
	Folder string
	// Format is json or hcl, or empty if the config does not set terraform.format.
	Format string
	// KindIsDefault is true if neither --kind nor terraform.kind is set.
	KindIsDefault bool

	backend tf.Backend
	imports []imported
}

// Stack returns the cluster's Terraform, with the config's backend and import blocks.
func (c *Cluster) Stack() *tf.Stack {
	stack := c.Cluster.Stack()
	if c.Kind == cloud.Root && c.backend.Type != "" {
		stack.Backend = &c.backend
	}
	for _, i := range c.imports {
		stack.Import(i.address, i.id)
	}
	return stack
}

// decodeCluster decodes the keys of the cluster at index, which is 0 if the config is not a fleet. It returns the
// decoder, which contains the decoded config in its field cloud, and any errors.
func (doc *Document) decodeCluster(index int) *decoder {
	var member entry
	if doc.members != nil {
		member = doc.members[index]
	}
	d := &decoder{
		report: report{file: doc.parsed.file}, files: doc.files,
		folder: member.key, start: cmp.Or(member.at, startOfFile),
		positions: make(map[string]position, 32), rejected: map[string]bool{},
	}
	selected := d.selectCloud(doc.shared, member.value)
	if selected == nil { // nearly every other key would be reported as unknown
		return d
	}
	d.cloud = selected.New()
	keys := d.cloud.Keys()
	file := reflect.ValueOf(keys.File).Elem()
	d.decode(withOverrides(doc.shared, member.value, file.Type()), file, nil, d.start, "")
	d.readManifests(*keys.Manifests, reflect.ValueOf(keys.Config).Elem())
	// The default node class is not in the file, so its problems are reported at the pools, which cause it to exist.
	if _, written := d.positions["nodeClasses"]; !written {
		d.positions["nodeClasses"] = cmp.Or(d.positions["nodePools"], d.positions["manifests"], d.start)
	}
	return d
}

const cloudKey = "cloud"

// selectCloud returns the cloud that a cluster's own keys name, or else the shared keys, or else the default. own is
// nil outside a fleet. If the key cloud has an invalid value, selectCloud reports an error and returns nil.
func (d *decoder) selectCloud(shared, own *node) cloud.Cloud {
	for _, root := range []*node{own, shared} {
		if root == nil {
			continue
		}
		at := slices.IndexFunc(root.entries, func(e entry) bool { return fold(e.key) == cloudKey })
		if at < 0 || (root.entries[at].value.kind == null && root.entries[at].value.text == "") {
			continue
		}
		value, path := root.entries[at].value, []string{cloudKey}
		if value.kind == null { // "cloud: null" removes the shared value
			break
		}
		d.recordPosition(value, path, root.entries[at].at)
		if !d.expect(value, scalar, path, "text") {
			return nil
		}
		selected, err := cloud.Find(value.text)
		if err != nil {
			d.reject(path, "%v", err)
		}
		return selected
	}
	return cloud.AWS
}

// build validates the decoded config and builds the cluster. kindFlag, if set, overrides terraform.kind. If build
// returns nil, the decoder's diagnostics are errors. Otherwise they are warnings.
func (d *decoder) build(kindFlag cloud.Kind) *Cluster {
	if d.cloud == nil {
		return nil
	}
	output := d.cloud.Keys().Output
	kind := cmp.Or(kindFlag, output.Kind, cloud.Root)
	var problems check.Problems
	problems.Nest("terraform", check.Struct(*output).Err())
	var variables []tf.Variable
	if kind == cloud.Module {
		variables = d.variables()
	}
	built, err := cloud.Build(d.cloud, kind, variables)
	if kind == cloud.Module {
		problems.Nest("", d.checkModuleReferences(built, output.Prefix))
	}
	problems.Nest("", err)
	imports, err := readImports(output.Import, kind, built)
	problems.Nest("terraform.import", err)
	if kind == cloud.Fragment {
		problems.Nest("terraform.prefix", checkFragmentName(output.Prefix))
	}
	d.addProblems(problems)
	// A field can be rejected without a diagnostic in this decoder, if the parser has already reported it.
	if len(d.diagnostics)+len(d.rejected)+len(problems) > 0 {
		return nil
	}

	c := &Cluster{Cluster: built, Folder: d.folder, Format: output.Format, backend: output.Backend, imports: imports}
	c.KindIsDefault, c.Adopts = kindFlag == "" && output.Kind == "", len(imports) > 0
	if d.folder != "" {
		c.backend = withOwnState(c.backend, d.folder)
	}
	d.addProblems(c.Warnings())
	if kind != cloud.Root {
		d.addProblems(c.rootOnlyWarnings())
	}
	return c
}

// rootOnlyWarnings returns a warning for each key that is set, but that a module or a fragment cannot use.
func (c *Cluster) rootOnlyWarnings() (warnings check.Problems) {
	keys := c.RootOnlyKeys()
	keys["terraform.backend"] = c.backend.Type != ""
	warnings.Refuse(keys, "is not written for a "+string(c.Kind)+"; set it in your own root module")
	return warnings
}

// allClaims returns the cloud resources that the cluster owns, and also its imported resources and its Terraform state.
func (c *Cluster) allClaims() cloud.Claims {
	claims := c.Claims()
	for _, i := range c.imports {
		kind, _, _ := strings.Cut(i.address, ".")
		const fix = "list it under its own cluster"
		claims.Add("the imported "+kind, claims.IDScope, tf.Text(i.id), "terraform.import", fix)
	}
	if state, ok := c.stateClaim(); ok {
		claims.List = append(claims.List, state)
	}
	return claims
}
