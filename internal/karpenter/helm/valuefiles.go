package helm

import (
	"bytes"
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

// objectKinds maps the config's key for a kind of object to the word that starts the names of its files.
var objectKinds = map[string]string{"nodeClasses": "class", "nodePools": "pool", "nodeOverlays": "overlay"}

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
//
// A plan hides a whole document if one of its values is known only at apply, as a pinned AMI is at first. So the pinned
// AMIs have a document of their own, and so does each kind of object.
func (in *installer) objectDocuments() (documents tf.Tuple) {
	const amis = "ami"
	supplied := map[string]tf.Object{}
	for _, object := range in.Objects {
		content, rest := in.objectValues(object)
		kind, name := objectKinds[nodes.ConfigKey(object.Manifest)], values.Get(object.Manifest, "metadata", "name")
		documents = append(documents, in.addFile(kind+"-"+values.Text(name), content))
		if !object.AMIPin.IsZero() {
			var pinned tf.Object
			pinned, rest = partition(rest, isAboutAMI)
			supplied[amis] = values.Merge(supplied[amis], pinned)
		}
		supplied[kind] = values.Merge(supplied[kind], rest)
	}
	for _, name := range []string{"class", "pool", "overlay", amis} {
		documents = append(documents, in.fromTerraform(name, supplied[name])...)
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

// isAboutAMI reports whether a path in the nodes chart's values leads to the AMI pins, or to a class's AMI selector.
func isAboutAMI(path ...string) bool {
	return path[0] == "amiPins" || (len(path) == 4 && path[2] == "spec" && strings.HasPrefix(path[3], "amiSelector"))
}

// partition divides nested objects into the fields whose paths match, and the others. parents is the path of o.
func partition(o tf.Object, matches func(path ...string) bool, parents ...string) (matching, others tf.Object) {
	for _, field := range o {
		path := append(slices.Clip(parents), field.Key.String())
		inner, _ := field.Value.(tf.Object)
		switch {
		case matches(path...):
			matching = append(matching, field)
		case len(inner) == 0:
			others = append(others, field)
		default:
			innerMatching, innerOthers := partition(inner, matches, path...)
			if len(innerMatching) > 0 {
				matching = append(matching, tf.Field{Key: field.Key, Value: innerMatching})
			}
			if len(innerOthers) > 0 {
				others = append(others, tf.Field{Key: field.Key, Value: innerOthers})
			}
		}
	}
	return matching, others
}

// keepPlansShort keeps a plan from printing the values twice. By default the Helm provider copies all of a release's
// values into the attribute metadata, and every plan that updates the release prints the copy as removed. The provider
// makes no copy if set_wo_revision is set. The attribute is in Extra so that a Go program can set it too.
func keepPlansShort(r *chart.Release) {
	r.Extra = r.Extra.With("set_wo_revision", tf.Number(1))
	r.Comment += "\nset_wo_revision keeps the provider from printing all of the old values again in a plan."
}
