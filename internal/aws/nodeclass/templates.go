package nodeclass

import (
	"regexp"
	"strings"
	"sync"

	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/internal/warning"
)

// templatePatterns find what a script that was copied out of a template or an example still has of it.
var templatePatterns = sync.OnceValue(func() (p struct{ foreign, name, variable, imports *regexp.Regexp }) {
	// No shell has variables of these forms, which are Terraform's, CloudFormation's and Helm's.
	p.foreign = regexp.MustCompile(`\$\{(?:AWS::|(?:var|local|module|data|each)\.)[^}\n]*\}|` +
		`\{\{-? *\.Values\.[^}\n]*\}\}`)
	const name = `(?:(?:your|my|eks)[-_ ]?)*cluster[-_. ]?name`
	p.name = regexp.MustCompile(`(?i)<` + name + `>|\{\{-? *\.?` + name + ` *-?\}\}`)
	// These are the names that the examples of AWS and Karpenter use. Any other variable may well come from the image.
	const known = `((?:EKS_)?CLUSTER_(?:NAME|ENDPOINT|CA)|API_SERVER_URL|B64_CLUSTER_CA)`
	p.variable = regexp.MustCompile(`(?:^|[^\\])(\$(?:\{` + known + `\}|` + known + `\b))`)
	// A script that reads another file, or writes a line into one, may use that file's variables.
	p.imports = regexp.MustCompile(`(?m)(?:^|[;&]|then)\s*(?:source|\.|eval)\s|\bxargs\b|EnvironmentFile|` +
		`\bsed\b.*bootstrap\.sh`)
	return p
})

// checkTemplate warns about a placeholder in a script that has no comment lines.
func (r *review) checkTemplate(commands string) {
	if !strings.ContainsAny(commands, "${<") {
		return
	}
	found := templatePatterns().foreign.FindString(commands)
	// cloud-init fills in a Jinja template, and a name with a closing tag is XML.
	if found == "" && strings.Contains(check.Fold(commands), "cluster") && !strings.Contains(r.userData, "jinja") {
		if name := templatePatterns().name.FindString(commands); name != "" &&
			!strings.Contains(commands, "</"+name[1:]) {
			found = name
		}
	}
	if found != "" {
		r.warnf(warning.ClassPlaceholder, userData, "contains %s, and nothing expands it, so the node gets that very "+
			"text; write the value itself, or build the user data with {expr: ...}", found)
	}
	for _, use := range templatePatterns().variable.FindAllStringSubmatch(commands, -1) {
		name, all := use[2]+use[3], withoutComments(readable(r.userData))
		onlyRead := strings.Count(all, name) == strings.Count(all, "$"+name)+strings.Count(all, "${"+name+"}")
		// PowerShell assigns with a dollar sign.
		assigned := r.family.os == "windows" && strings.Contains(strings.ReplaceAll(all, " ", ""), name+"=")
		if onlyRead && !assigned && !templatePatterns().imports.MatchString(all) {
			r.warnf(warning.ClassPlaceholder, userData, "uses %s but never sets it, and Karpenter does not either, "+
				"so it is empty; write the value itself, or build the user data with {expr: ...}", use[1])
		}
	}
}
