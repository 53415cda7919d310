package helm

import (
	"bytes"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/genhcl/genhcl/infra/chart"
	"github.com/genhcl/genhcl/internal/karpenter/nodes"
	"github.com/genhcl/genhcl/internal/terraform/values"
	"github.com/genhcl/genhcl/tf"
)

// The values of the releases are YAML files in the folder PREFIX-values, so that people can review them. Terraform
// reads them with file, not templatefile, so nothing in them is escaped. What only Terraform knows is in a local value,
// which Helm merges over the files.

// The names of the files with the controller's values: genhcl's, and the user's install.values.
const controllerFile, overridesFile = "controller", "controller-overrides"

func valueFilePath(prefix, name string) string { return prefix + "-values/" + name + ".yaml" }

func valueFilePatterns(prefix string) (patterns []string) {
	for _, name := range []string{"crds", controllerFile, overridesFile, "class-*", "pool-*", "overlay-*"} {
		patterns = append(patterns, valueFilePath(prefix, name))
	}
	return patterns
}

// IsPoolFile reports whether the generated file at path has a node pool.
func IsPoolFile(path string) bool {
	return strings.HasPrefix(filepath.Base(path), "pool-") && filepath.Ext(path) == ".yaml"
}

// addFile adds a values file, and returns the expression that reads it.
func (in *installer) addFile(name string, content []byte) tf.Value {
	path := valueFilePath(in.Names.Prefix, name)
	in.valueFiles = append(in.valueFiles, tf.File{Name: path, Content: content})
	return tf.Call("file", tf.Concat(tf.Expr("path.module"), tf.Text("/"+path)))
}

// fromTerraform returns the documents with the values that only Terraform knows. Each is a local value, because
// .tf.json would otherwise have it on one line.
//
// A plan hides a whole document if one of its values is known only at apply. So the values that come from a resource,
// such as a pinned AMI, have a second document, and the first plan still shows the others.
func (in *installer) fromTerraform(name string, rest tf.Object) (documents tf.Tuple) {
	early, late := splitLate(rest)
	if len(early) > 0 {
		documents = append(documents, tf.JSON(tf.Local(in.Names.Label(name+"-values"), early)))
	}
	if len(late) > 0 {
		documents = append(documents, tf.JSON(tf.Local(in.Names.Label(name+"-late-values"), late)))
	}
	return documents
}

// splitLate divides nested objects into the fields that refer to no managed resource, and the fields that do.
func splitLate(o tf.Object) (early, late tf.Object) {
	for _, field := range o {
		inner, _ := field.Value.(tf.Object)
		switch {
		case len(inner) > 0:
			innerEarly, innerLate := splitLate(inner)
			if len(innerEarly) > 0 {
				early = append(early, tf.Field{Key: field.Key, Value: innerEarly})
			}
			if len(innerLate) > 0 {
				late = append(late, tf.Field{Key: field.Key, Value: innerLate})
			}
		case refersToResource(field.Value):
			late = append(late, field)
		default:
			early = append(early, field)
		}
	}
	return early, late
}

func refersToResource(v tf.Value) bool {
	isResource := func(address string) bool {
		root, _, _ := strings.Cut(address, ".")
		return strings.Contains(root, "_") // as in every type of resource, and not in var, local, data or module
	}
	for _, expression := range values.Expressions(v) {
		if slices.ContainsFunc(expression.References(), isResource) {
			return true
		}
	}
	return false
}

// documents returns the documents for a release's values: a file with the given name and comment, and then what only
// Terraform knows.
func (in *installer) documents(name, comment string, chartValues tf.Object) tf.Tuple {
	if len(chartValues) == 0 {
		return nil
	}
	content, rest := values.AppendYAML([]byte("\n# "+comment+"\n"), chartValues)
	return append(tf.Tuple{in.addFile(name, content)}, in.fromTerraform(name, rest)...)
}

func (in *installer) controllerDocuments() tf.Tuple {
	documents := in.documents(controllerFile, "The values that genhcl sets for the controller's chart.", in.Values)
	const comment = "The config's install.values, which override " + controllerFile + ".yaml."
	return append(documents, in.documents(overridesFile, comment, in.config.Values)...)
}

// objectDocuments returns the documents for the nodes chart: a file for each object, so that a plan shows only the
// objects that change, and then what only Terraform knows about each kind of object.
func (in *installer) objectDocuments() (documents tf.Tuple) {
	supplied := map[string]tf.Object{}
	for _, object := range in.Objects {
		content, rest := in.objectValues(object)
		kind, name := nodes.Nouns[nodes.ConfigKey(object.Manifest)], values.Get(object.Manifest, "metadata", "name")
		documents = append(documents, in.addFile(kind+"-"+values.Text(name), content))
		supplied[kind] = values.Merge(supplied[kind], rest)
	}
	for _, kind := range slices.Sorted(maps.Keys(supplied)) {
		documents = append(documents, in.fromTerraform(kind, supplied[kind])...)
	}
	return documents
}

// objectValues returns the file of one object, and the values that the file leaves to Terraform.
func (in *installer) objectValues(object nodes.Object) (content []byte, rest tf.Object) {
	content, key := make([]byte, 0, 2048), nodes.KindAndName(object.Manifest)
	for _, s := range in.sections(object) {
		if !bytes.HasSuffix(content, []byte("\n\n")) { // a further empty line would be part of the user data
			content = append(content, '\n')
		}
		if s.comment != "" {
			content = append(content, "# "+s.comment+"\n"...)
		}
		var left tf.Object
		content, left = values.AppendYAML(content, tf.Object{}.With(s.key, tf.Object{}.With(key, s.value)))
		rest = append(rest, left...)
	}
	return content, rest
}

// keepPlansShort keeps a plan from printing the values twice. By default the Helm provider copies all of a release's
// values into the attribute metadata, and every plan that updates the release prints the copy as removed. The provider
// makes no copy if set_wo_revision is set. The attribute is in Extra so that a Go program can set it too.
func keepPlansShort(r *chart.Release) {
	r.Extra = r.Extra.With("set_wo_revision", tf.Number(1))
	r.Comment += "\nset_wo_revision keeps the provider from printing all of the old values again in a plan."
}
