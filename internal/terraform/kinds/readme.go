package kinds

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/hashicorp/hcl/v2/hclwrite"

	"github.com/genhcl/genhcl/internal/karpenter/nodes"
	"github.com/genhcl/genhcl/tf"
)

// Readme is what a module's README needs to know of the cloud and the config.
type Readme struct {
	// About is the start of the README, as a format string whose only argument is the release.
	About string
	// Needs lists what must exist before the first apply, each as a sentence.
	Needs []string
	// Cloud is the HCL that configures the cloud's provider.
	Cloud string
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
	about, providers, needs := fmt.Sprintf(r.About, o.Release), r.Cloud+"\n\n", r.Needs
	several := "For clusters in several regions or accounts, give each provider an `alias`, and pass it to the\n" +
		"cluster's module block in `providers`."
	if o.Install != nil {
		about += " The module installs Karpenter\ntoo, so its Helm provider must be for that very cluster."
		providers += cmp.Or(r.Providers, kubeconfigProvider) + "\n\n"
		several = "For several clusters in one root, give each its own Helm provider with an `alias`, and its own\n" +
			"module block with `providers = { helm = helm.ALIAS }`. Do the same for the cloud's provider if the\n" +
			"region or the account differs."
	}
	parts := []string{about}
	if installed := installedObjects(r.Objects); installed != "" {
		parts = append(parts, "## Pools and classes", installed)
	}
	parts = append(parts, "## Usage")
	if len(needs) > 0 {
		parts = append(parts, "Before the first apply, you need:", "- "+strings.Join(needs, "\n- "))
	}
	return strings.Join(append(parts, "```hcl\n"+providers+exampleCall(o.Variables)+"```", several,
		"Guards in the module stop a plan that would cut nodes off, as a new name would. The error says what\n"+
			"would be lost, and how to go ahead."), "\n\n")
}

// exampleCall returns a module block that sets every required variable to an example.
func exampleCall(variables []tf.Variable) string {
	arguments := []string{`source = "./PATH/TO/THIS/FOLDER"`}
	for _, v := range variables {
		if v.Default == nil {
			outer, _, _ := strings.Cut(v.Type, "(")
			byType := map[string]string{"number": "1", "bool": "true", "list": "[]", "set": "[]", "map": "{}"}
			arguments = append(arguments, v.Name+" = "+cmp.Or(v.Example, byType[outer], `"example"`))
		}
	}
	return string(hclwrite.Format([]byte("module \"karpenter\" {\n" + strings.Join(arguments, "\n") + "\n}\n")))
}
