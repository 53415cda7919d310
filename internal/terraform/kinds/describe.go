package kinds

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/genhcl/genhcl/internal/karpenter/nodes"
	"github.com/genhcl/genhcl/internal/terraform/fields"
)

// This file describes a module's inputs to its callers, who have not seen the config.

// meanings describes the fields that most often become inputs. The first row that matches a field, or a parent of it,
// decides. In the text, NAME is the pool's or class's name, and KEY is the field's own key.
var meanings = []struct{ path, text string }{
	{"install.replicas", "How many pods run the controller."},
	{"install.timeout", "How long apply waits for the controller."},
	{"install.wait", "Whether apply waits for the controller."},
	{"install.featureGates", "Whether Karpenter's feature gate KEY is on."},
	{"nodes.subnetIds", "The subnets in which nodes launch."},
	{"nodes.securityGroupIds", "The security groups of the nodes."},
	{"nodePools.*.limits.*", "The most KEY that all nodes of the pool NAME may have together."},
	{"nodePools.*.limits", "The most of each resource that all nodes of the pool NAME may have together."},
	{"nodePools.*.weight", "The priority of the pool NAME. Karpenter tries higher weights first."},
	{"nodePools.*.replicas", "How many nodes the pool NAME keeps."},
	{"nodePools.*.disruption.budgets.*.schedule", "When a disruption budget of the pool NAME starts."},
	{"nodePools.*.disruption.budgets.*.duration", "How long a disruption budget of the pool NAME lasts."},
	{"nodePools.*.disruption.budgets.*.reasons", "What a disruption budget of the pool NAME applies to."},
	{"nodePools.*.disruption.budgets", "How many nodes of the pool NAME Karpenter may disrupt at once."},
	{"nodePools.*.disruption.consolidateAfter", "How long a node of the pool NAME is quiet before it is consolidated."},
	{"nodePools.*.template.spec.expireAfter", "How long a node of the pool NAME lives."},
	{"nodePools.*.template.spec.requirements", "Which nodes the pool NAME may launch."},
	{"nodeClasses.*.blockDeviceMappings.*.ebs.volumeSize", "The size of a disk of each node of the class NAME."},
	{"nodeClasses.*.amiSelectorTerms", "Which AMI the nodes of the class NAME run."},
}

// Describe returns the description of a variable that has none, from the path of the field that uses it.
func Describe(path []string) string {
	for _, m := range meanings {
		if fields.Within(path, m.path) {
			return strings.NewReplacer("NAME", "`"+path[1]+"`", "KEY", path[len(path)-1]).Replace(m.text)
		}
	}
	owner, keys := "", slices.Clone(path)
	kind := nodes.Nouns[path[0]]
	if kind != "" && len(path) > 2 {
		owner, keys = fmt.Sprintf(" of the %s `%s`", kind, path[1]), keys[2:]
	} else if path[0] == "install" && len(path) > 1 {
		owner, keys = " of Karpenter's Helm release", keys[1:]
	}
	keys = slices.DeleteFunc(keys, func(key string) bool {
		return strings.HasPrefix(key, "[") || slices.Contains([]string{"template", "spec", "metadata"}, key)
	})
	text := "The " + inWords(strings.Join(keys, " ")) + owner + "."
	if strings.HasPrefix(path[len(path)-1], "[") {
		return "One of t" + text[1:]
	}
	return text
}

// inWords turns keys such as "kubelet maxPods" into "kubelet max pods". An abbreviation keeps its capitals.
func inWords(keys string) string {
	var words strings.Builder
	letters := []rune(keys + " ")
	for i, letter := range letters[:len(letters)-1] {
		if i > 0 && unicode.IsUpper(letter) && unicode.IsLower(letters[i-1]) {
			words.WriteByte(' ')
			if unicode.IsLower(letters[i+1]) {
				letter = unicode.ToLower(letter)
			}
		}
		words.WriteRune(letter)
	}
	return strings.NewReplacer(" arn", " ARN", " ids", " IDs", "os disk", "OS disk", " GB", " in GB").
		Replace(words.String())
}
