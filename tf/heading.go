package tf

import "strings"

// heading is a title for the resources that were added to a stack from position at onwards.
type heading struct {
	at    int
	title string
}

// Heading starts a section of the HCL. The title stands over the next new resource that is added to the stack. If
// another heading comes first, the title is left out.
func (s *Stack) Heading(title string) {
	s.change(func(c *contents) { c.headings = append(c.headings, heading{len(c.resources), title}) })
}

// placeHeadings gives each heading to the block of the first new resource after it. positions has the position of each
// resource's block.
func (c contents) placeHeadings(positions map[*Meta]int, blocks []block) {
	next, from := 0, 0 // next is the number of distinct resources before c.resources[from]
	for _, h := range c.headings {
		for _, r := range c.resources[from:h.at] {
			if isCallable(r) {
				next = max(next, positions[r.meta()]+1)
			}
		}
		from = h.at
		if next < len(blocks) {
			blocks[next].heading = h.title
		}
	}
}

var headingRule = "# " + strings.Repeat("-", 78) + "\n"

func (w *hclWriter) heading(title string) {
	if title != "" {
		w.text(headingRule)
		w.comment(title)
		w.text(headingRule)
		w.text("\n")
	}
}
