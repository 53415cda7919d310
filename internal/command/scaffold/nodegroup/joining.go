package nodegroup

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"
)

// A group with an image of its own joins the cluster by its user data. Karpenter writes those settings itself. It
// ignores most of the user's, but taints in a flag would win over the pool's, and it cannot decode a list of DNS
// addresses. This file takes such settings out, line by line, so that the rest of the user's text stays as it is.

var (
	joiningFields = []string{
		"spec.cluster.name", "spec.cluster.apiServerEndpoint", "spec.cluster.certificateAuthority", "spec.cluster.cidr",
		"spec.kubelet.config.clusterDNS", "spec.kubelet.config.registerWithTaints",
	}
	onlyTaintsFlag = pattern(`^--register-with-taints=[\w./=:,-]+$`)
	// joiningInTOML matches a key with its value, or the table of taints up to its last value. One group is the name.
	joiningInTOML = pattern(`(?m)^[ \t]*(?:["']?(cluster-name|api-server|cluster-certificate|cluster-dns-ip)` +
		`["']? *= *(?:"[^"\n]+"|'[^'\n]+'|\[[^\]]*\]).*|` +
		`\[settings\.kubernetes\.(node-taints)\].*(?:(?:\s*#.*)*\n\s*[^\s\[#].*)*)\n?`)
)

// withoutJoining returns the user data without the settings that Karpenter writes for the family, and their names.
func withoutJoining(content, family string) (_ string, removed []string) {
	switch family {
	case bottlerocket:
		content = joiningInTOML().ReplaceAllStringFunc(content, func(found string) string {
			removed = append(removed, strings.Join(joiningInTOML().FindStringSubmatch(found)[1:], ""))
			return ""
		})
	case al2023:
		documents := documentsIn(content)
		for i, document := range documents {
			var root yaml.Node
			if len(nodeConfigsIn(document)) == 1 && yaml.Unmarshal([]byte(document), &root) == nil {
				p := pruning{lines: strings.SplitAfter(document, "\n")}
				p.prune(root.Content[0], "")
				documents[i], removed = strings.Join(p.lines, ""), append(removed, p.removed...)
			}
		}
		content = strings.Join(documents, "")
	}
	return content, removed
}

// pruning is a NodeConfig that is losing lines. A removed line is empty, so that the others keep their numbers.
type pruning struct{ lines, removed []string }

// prune removes the settings below a node, and each key that is then empty. It reports whether nothing is left. It
// leaves a mapping or a list in brackets alone, since other settings share its lines.
func (p *pruning) prune(node *yaml.Node, path string) (isEmptied bool) {
	left := len(node.Content)
	switch {
	case node.Style == yaml.FlowStyle || left == 0:
		return false
	case path == "spec.kubelet.flags":
		for _, flag := range node.Content {
			if onlyTaintsFlag().MatchString(flag.Value) && flag.Style&(yaml.LiteralStyle|yaml.FoldedStyle) == 0 {
				p.lines[flag.Line-1], p.removed = "", append(p.removed, "--register-with-taints")
				left--
			}
		}
	case node.Kind == yaml.MappingNode:
		for pair := range slices.Chunk(node.Content, 2) {
			key, field := pair[0], strings.TrimPrefix(path+"."+pair[0].Value, ".")
			if slices.Contains(joiningFields, field) {
				p.removed = append(p.removed, field)
			} else if !p.prune(pair[1], field) {
				continue
			}
			p.removeKey(key)
			left -= 2
		}
	}
	return left == 0
}

// removeKey removes the line of a key, and the lines of its value: those that are indented more, and list items.
func (p *pruning) removeKey(key *yaml.Node) {
	p.lines[key.Line-1] = ""
	for i := key.Line; i < len(p.lines); i++ {
		text := strings.TrimLeft(p.lines[i], " ")
		switch {
		case strings.TrimSpace(text) == "" || text[0] == '#':
		case len(p.lines[i])-len(text) >= key.Column || text[0] == '-':
			p.lines[i] = ""
		default:
			return
		}
	}
}
