package kinds

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/genhcl/genhcl/internal/karpenter/nodes"
	"github.com/genhcl/genhcl/internal/terraform/values"
	"github.com/genhcl/genhcl/tf"
)

// Readme is what a module's README needs to know of the cloud and the config.
type Readme struct {
	// About is the start of the README, as a format string whose only argument is the release.
	About string
	// Needs lists what must exist before the first apply, each as a sentence.
	Needs []string
	// Providers is the HCL that configures the Helm provider. The default uses a kubeconfig.
	Providers string
	// Objects are those that the module installs.
	Objects []nodes.Object
}

const kubeconfigProvider = `provider "helm" {
  kubernetes = {
    config_path    = "~/.kube/config"
    config_context = "THE-CLUSTERS-CONTEXT"
  }
}`

// description returns the README's text above its tables.
func (o Outline) description() string {
	r := o.Readme
	about, providers, needs := fmt.Sprintf(r.About, o.Release), "", r.Needs
	if o.Install != nil {
		about += " The module installs Karpenter\ntoo, so its Helm provider must be for that very cluster."
		providers = cmp.Or(r.Providers, kubeconfigProvider) + "\n\n"
	}
	parts := []string{about}
	if installed := installedObjects(r.Objects); installed != "" {
		parts = append(parts, "## Pools and classes", installed)
	}
	parts = append(parts, "## Usage")
	if len(needs) > 0 {
		parts = append(parts, "Before the first apply, you need:", "- "+strings.Join(needs, "\n- "))
	}
	return strings.Join(append(parts, "```hcl\n"+providers+exampleCall(o.Variables)+"```",
		"Guards in the module stop a plan that would cut nodes off, as a new name would. The error says what\n"+
			"would be lost, and how to go ahead."), "\n\n")
}

// exampleCall returns a module block that sets every required variable.
func exampleCall(variables []tf.Variable) string {
	var arguments strings.Builder
	required := slices.DeleteFunc(slices.Clone(variables), func(v tf.Variable) bool { return v.Default != nil })
	width := len("source")
	for _, v := range required {
		width = max(width, len(v.Name))
	}
	fmt.Fprintf(&arguments, "  %-*s = %q\n", width, "source", "./PATH/TO/THIS/FOLDER")
	for _, v := range required {
		fmt.Fprintf(&arguments, "  %-*s = var.%[2]s\n", width, v.Name)
	}
	return "module \"karpenter\" {\n" + arguments.String() + "}\n"
}

// summaries lists the fields of a pool's or a class's spec that say what it launches, each with its words.
var summaries = []struct{ words, paths string }{
	{"class", "template.spec.nodeClassRef.name providerRef.name"},
	{"launches", "template.spec.requirements requirements"},
	{"replicas", "replicas"},
	{"limits", "limits"},
	{"taints", "template.spec.taints taints"},
	{"image", "amiFamily imageFamily amiSelectorTerms imageSelectorTerms"},
	{"disk", "blockDeviceMappings.*.ebs.volumeSize systemDisk.size"},
	{"disk in GB", "osDiskSizeGB"},
}

// installedObjects returns a list in Markdown with a line for each pool, and then for each class.
func installedObjects(objects []nodes.Object) string {
	var lines []string
	for _, kind := range [][2]string{{"nodePools", "Pool"}, {"nodeClasses", "Class"}} {
		for _, o := range objects {
			if nodes.ConfigKey(o.Manifest) == kind[0] {
				name := values.Text(values.Get(o.Manifest, "metadata", "name"))
				lines = append(append(lines, "- "+kind[1]+" `"+name+"`"), summarize(o)...)
			}
		}
	}
	return strings.Join(lines, "\n")
}

func summarize(o nodes.Object) (lines []string) {
	for _, s := range summaries {
		var found []string
		for path := range strings.FieldsSeq(s.paths) {
			if path == "amiSelectorTerms" && !o.AMIPin.IsZero() {
				found = append(found, "AWS's AMI, pinned to the release that is current at the first apply")
				continue
			}
			for _, value := range values.Find(values.Get(o.Manifest, "spec"), path) {
				if text := brief(value); text != "" {
					found = append(found, text)
				}
			}
		}
		if found != nil {
			lines = append(lines, "  - "+s.words+": "+strings.Join(found, ", "))
		}
	}
	return lines
}

// brief returns a value in few words. An expression is shown as the inputs that it uses.
func brief(value tf.Value) string {
	var parts []string
	switch v := values.Get(value).(type) {
	case tf.Tuple:
		separator := ", "
		for _, item := range v {
			if _, isObject := item.(tf.Object); isObject {
				separator = "; "
			}
			parts = append(parts, brief(item))
		}
		return strings.Join(parts, separator)
	case tf.Object:
		if key := values.Get(v, "key"); key != nil { // a requirement or a taint
			for _, name := range []string{"key", "operator", "values", "value", "effect"} {
				parts = append(parts, brief(values.Get(v, name)))
			}
			return strings.Join(strings.Fields(strings.Join(parts, " ")), " ")
		}
		for _, field := range v {
			parts = append(parts, brief(field.Key)+" "+brief(field.Value))
		}
		return strings.Join(parts, ", ")
	case tf.String:
		if !v.IsExpression() {
			return strings.ReplaceAll(values.Text(v), "*", `\*`)
		}
		for _, address := range v.References() {
			if name, isInput := strings.CutPrefix(address, "var."); isInput {
				parts = append(parts, "`"+name+"`")
			}
		}
		if parts == nil {
			return "as Terraform works out"
		}
		return "from the input " + strings.Join(parts, " and ")
	case nil:
		return ""
	default:
		return fmt.Sprint(v)
	}
}
