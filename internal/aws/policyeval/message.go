package policyeval

import "strings"

const (
	// maxListed is the maximum number of items that one message lists.
	maxListed = 10
	// maxItemBytes is the maximum length of one item. A report repeats a statement's name in many messages, so one
	// very long name would make the report huge.
	maxItemBytes = 500
)

// JoinFirstFew joins the first ten items for a message, and adds "more" if there are others. It truncates an item
// that is very long.
func JoinFirstFew(items []string, separator string) string {
	var listed []string
	for _, item := range items[:min(len(items), maxListed)] {
		if len(item) > maxItemBytes {
			item = strings.ToValidUTF8(item[:maxItemBytes], "") + "..."
		}
		listed = append(listed, item)
	}
	if len(items) > maxListed {
		listed = append(listed, "more")
	}
	return strings.Join(listed, separator)
}
