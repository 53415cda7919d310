package helm

import (
	"bytes"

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

// objectFiles maps the config's key for a kind of object to the start of its files' names.
var objectFiles = map[string]string{"nodeClasses": "class-", "nodePools": "pool-", "nodeOverlays": "overlay-"}

func valueFilePath(prefix, name string) string { return prefix + "-values/" + name + ".yaml" }

func valueFilePatterns(prefix string) (patterns []string) {
	for _, name := range []string{"crds", controllerFile, overridesFile, "class-*", "pool-*", "overlay-*"} {
		patterns = append(patterns, valueFilePath(prefix, name))
	}
	return patterns
}

// addFile adds a values file, and returns the expression that reads it.
func (in *installer) addFile(name string, content []byte) tf.Value {
	path := valueFilePath(in.Names.Prefix, name)
	in.valueFiles = append(in.valueFiles, tf.File{Name: path, Content: content})
	return tf.Call("file", tf.Concat(tf.Expr("path.module"), tf.Text("/"+path)))
}

// fromTerraform returns the document with the values that only Terraform knows, or no document if there are none. The
// values are a local value, because .tf.json would otherwise have them all on one line.
func (in *installer) fromTerraform(name string, rest tf.Object) tf.Tuple {
	if len(rest) == 0 {
		return nil
	}
	return tf.Tuple{tf.JSON(tf.Local(in.Names.Label(name+"-values"), rest))}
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
	if len(in.LateValues) > 0 {
		documents = append(documents, tf.JSON(in.LateValues))
	}
	const comment = "The config's install.values, which override " + controllerFile + ".yaml."
	return append(documents, in.documents(overridesFile, comment, in.config.Values)...)
}

// objectDocuments returns the documents for the nodes chart: a file for each object, so that a plan shows only the
// objects that change, and then what only Terraform knows.
func (in *installer) objectDocuments() (documents tf.Tuple) {
	var allRest tf.Object
	for _, object := range in.Objects {
		content, key := make([]byte, 0, 2048), nodes.KindAndName(object.Manifest)
		for _, s := range in.sections(object) {
			if !bytes.HasSuffix(content, []byte("\n\n")) { // a further empty line would be part of the user data
				content = append(content, '\n')
			}
			if s.comment != "" {
				content = append(content, "# "+s.comment+"\n"...)
			}
			var rest tf.Object
			content, rest = values.AppendYAML(content, tf.Object{}.With(s.key, tf.Object{}.With(key, s.value)))
			allRest = values.Merge(allRest, rest)
		}
		documents = append(documents, in.addFile(objectFile(object.Manifest), content))
	}
	return append(documents, in.fromTerraform("nodes", allRest)...)
}

// objectFile returns the name of an object's file, without the extension, such as pool-default.
func objectFile(manifest tf.Object) string {
	return objectFiles[nodes.ConfigKey(manifest)] + values.Text(values.Get(manifest, "metadata", "name"))
}

// keepPlansShort makes a plan show only the values that change. By default the Helm provider copies all of a release's
// values into the attribute metadata, and every plan that updates the release prints the copy as removed. The provider
// makes no copy if set_wo_revision is set. The attribute is in Extra so that a Go program can set it too.
func keepPlansShort(r *chart.Release) {
	r.Extra = r.Extra.With("set_wo_revision", tf.Number(1))
	r.Comment += "\nWith set_wo_revision, a plan prints only the values that change."
}
