package impact

import (
	"fmt"
	"strings"
	"unicode"
)

// maxComment is the size in bytes at which the Markdown stops. GitHub refuses a comment of over 65,536 characters, and
// the rest is room for the last lines and for what a workflow adds.
const maxComment = 60_000

// maxDetails is how many lines an item may have under it, so that one pool cannot fill the comment.
const maxDetails = 20

// Markdown returns the report as a comment for a pull request. If it is too long, the mildest effects are left out.
func (r *Report) Markdown() string {
	var out strings.Builder
	out.WriteString("## Impact on Karpenter's nodes\n\n" + r.summary() + "\n")
	sections := r.sections()
	for n, s := range sections {
		fmt.Fprintf(&out, "\n### %s\n\n", s.heading)
		limit := maxComment - (len(sections)-1-n)*maxComment/6 // leave room for the later sections
		for i, it := range s.items {
			lines := it.markdown()
			if out.Len()+len(lines) > limit {
				fmt.Fprintf(&out, "- and %d more, which `genhcl impact` prints without `--format markdown`\n",
					len(s.items)-i)
				break
			}
			out.WriteString(lines)
		}
	}
	return out.String()
}

func (it item) markdown() string {
	lines := "- " + asText(it.line()) + "\n"
	if it.strong != "" {
		lines = "- **" + it.strong + "** " + lines[len("- "):]
	}
	for i, detail := range it.details {
		if i >= maxDetails && i < len(it.details)-1 { // the last line has the pace
			if i == maxDetails {
				lines += fmt.Sprintf("  - and %d more\n", len(it.details)-1-i)
			}
			continue
		}
		lines += "  - " + asText(detail) + "\n"
	}
	return lines
}

// asText returns Markdown that shows a line as it is. Each word that is more than letters and digits becomes code.
// Backslashes would not do, since GitHub finds mentions, references, links and emoji after it has removed them.
func asText(line string) string {
	words := strings.Fields(printable(line))
	isSpecial := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '\'' && r != '%' }
	for i, word := range words {
		start := len(word) - len(strings.TrimLeft(word, "("))
		core := strings.TrimRight(word[start:], ".,:;)")
		startsList := i == 0 && core != "" && unicode.IsDigit(rune(core[0]))
		if !strings.ContainsFunc(core, isSpecial) && !startsList {
			continue
		}
		fence, pad := "`", ""
		for strings.Contains(core, fence) {
			fence, pad = fence+"`", " "
		}
		words[i] = word[:start] + fence + pad + core + pad + fence + word[start+len(core):]
	}
	return strings.Join(words, " ")
}
