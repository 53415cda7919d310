package config

import (
	"cmp"
	"errors"
	"reflect"
	"slices"
	"strings"

	"github.com/genhcl/genhcl/infra/problem"
	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/internal/cloud"
	"github.com/genhcl/genhcl/internal/warning"
	"github.com/genhcl/genhcl/tf"
)

// Cluster is one valid cluster of a config, with its resources built.
type Cluster struct {
	*cloud.Cluster
	// Folder is the cluster's name in a fleet. It is empty if the config is not a fleet.
	Folder string
	// KindIsDefault is true if neither --kind nor terraform.kind is set.
	KindIsDefault bool
	// Places knows where each key was written.
	Places Places
	// Extended, if set, is an earlier result of [Cluster.Stack], to which a Go program may have added resources.
	Extended *tf.Stack

	decoder        *decoder    // collects the warnings of [Cluster.Warn]
	outputWarnings Diagnostics // see [Cluster.Warnf]
}

// Stack returns the cluster's Terraform, with the config's backend and import blocks.
func (c *Cluster) Stack() *tf.Stack {
	if c.Extended != nil {
		return c.Extended
	}
	stack := c.Cluster.Stack()
	if c.Kind == cloud.Root && c.Output.Backend.Type != "" {
		stack.Backend = &c.Output.Backend
	}
	for address, value := range c.Output.Import.Known() {
		id, _ := value.Literal()
		stack.Import(address, id)
	}
	return stack
}

// LocalFile returns the file that a key such as install.kubeconfig names, or "" if the key is unset or an expression.
// The config itself has the path as Terraform needs it, from the output folder.
func (c *Cluster) LocalFile(path ...string) string { return c.decoder.localFiles[pathKey(path)] }

// decodeCluster decodes the keys of the cluster at index, which is 0 if the config is not a fleet. The returned decoder
// contains the result (in decoder.cloud) and any errors.
func (doc *Document) decodeCluster(index int, files *files) *decoder {
	var member entry
	if doc.members != nil {
		member = doc.members[index]
	}
	d := newDecoder(doc.parsed.file, files, member.key, cmp.Or(member.at, startOfFile))
	selected := d.selectCloud(doc.shared, member.value)
	if selected == nil { // Without a cloud, nearly every other key would be reported as unknown.
		return d
	}
	d.cloud = selected.New()
	root := doc.shared
	if member.value != nil && member.value.kind != null {
		root = merge(root, member.value, fileType(d.cloud), "")
	}
	d.decodeRoot(root)
	return d
}

// decodeRoot decodes all the keys of one cluster into d.cloud.
func (d *decoder) decodeRoot(root *node) {
	keys := d.cloud.Keys()
	d.root, d.defaults.byName = root, findDefaults(root)
	d.enter(root, nil, d.start).decode(reflect.ValueOf(keys.File).Elem())
	d.readManifests(*keys.Manifests, reflect.ValueOf(keys.Config).Elem())
	// The default node class is not in the file, so its problems are reported at the node pools that use it.
	if _, written := d.positions["nodeClasses"]; !written {
		d.positions["nodeClasses"] = cmp.Or(d.positions["nodePools"], d.positions["manifests"], d.start)
	}
}

const cloudKey = "cloud"

// selectCloud returns the cloud that the config key "cloud" selects. It looks in own (one cluster's keys in a fleet, or
// nil), then in shared (the top-level keys), and defaults to AWS. If the value is invalid, selectCloud reports an error
// and returns nil.
func (d *decoder) selectCloud(shared, own *node) cloud.Cloud {
	for _, root := range []*node{own, shared} {
		if root == nil {
			continue
		}
		at := slices.IndexFunc(root.entries, func(e entry) bool { return fold(e.key) == cloudKey })
		if at < 0 || (root.entries[at].value.kind == null && root.entries[at].value.text == "") {
			continue
		}
		value := d.enter(root.entries[at].value, []string{cloudKey}, root.entries[at].at)
		if value.kind == null { // "cloud: null" removes the shared value
			break
		}
		if !value.expect(scalar, "text") {
			return nil
		}
		selected, err := cloud.Find(value.text)
		if err != nil {
			value.reject("%v", err)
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
	problems.Nest("terraform.import", checkImports(output.Import, kind, built))
	if kind == cloud.Fragment {
		problems.Nest("terraform.prefix", checkFragmentName(output.Prefix))
	}
	d.addProblems(problems)
	// A field can be rejected without a diagnostic in this decoder, if the parser has already reported it.
	if len(d.diagnostics)+len(d.rejected)+len(problems) > 0 {
		return nil
	}

	c := &Cluster{Cluster: built, Folder: d.folder, KindIsDefault: kindFlag == "" && output.Kind == "", decoder: d}
	c.Places = d.places()
	if d.folder != "" {
		output.Backend = withOwnState(output.Backend, d.folder)
	}
	// A variable that a fleet shares may well be for only some of its clusters.
	isShared := func(p problem.Problem) bool { return d.folder != "" && p.Code == warning.UnusedVariable.Code }
	c.Warn(slices.DeleteFunc(slices.Concat(c.Warnings(), c.RootOnlyWarnings()), isShared))
	if !d.checkDefaults(c, kindFlag) {
		return nil
	}
	return c
}

// allClaims returns the cloud resources that the cluster owns, and also its imported resources and its Terraform state.
func (c *Cluster) allClaims() cloud.Claims {
	claims := c.Claims()
	for address, id := range c.Output.Import.Known() {
		kind, _, _ := strings.Cut(address, ".")
		claims.Add("the imported "+kind, claims.IDScope, id, "terraform.import",
			"list each import only under the cluster that owns it")
	}
	c.claimState(&claims)
	return claims
}

// checkImports validates terraform.import. Each address must be one of the cluster's resources. If the cluster could
// not be built, cluster is nil and the addresses are not looked up.
func checkImports(ids tf.Map, kind cloud.Kind, cluster *cloud.Cluster) error {
	switch {
	case ids.IsEmpty():
		return nil
	case kind == cloud.Module:
		return errors.New("cannot be used in a module, where Terraform would ignore it; " +
			"generate a root or a fragment, or write import blocks in the module's caller")
	case !ids.Expression().IsZero():
		return errors.New("takes no {expr: ...}; expected a mapping from addresses to IDs")
	}
	has := func(string) bool { return true }
	if cluster != nil {
		has = cluster.Stack().Has
	}
	var problems check.Problems
	for address, value := range ids.Known() {
		id, _ := value.Literal()
		if strings.HasPrefix(address, "data.") || !has(address) {
			problems.AtKey(address,
				errors.New("is not a resource of this config; correct the address, or remove the line"))
		}
		if strings.TrimSpace(id) == "" || strings.Contains(id, "${") || strings.Contains(id, "%{") {
			problems.AtKey(address,
				errors.New("needs the resource's ID as a literal value, with no expression, ${ or %{"))
		}
	}
	return problems.Err()
}
