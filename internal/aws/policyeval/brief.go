package policyeval

import "strings"

const (
	// mostListed is how many statements, or doubts, one message names.
	mostListed = 10
	// longestName is in bytes. Messages repeat names, so a huge name would make a huge report.
	longestName = 500
)

// Briefly joins the first few items for a message, and ends with "more" if there are others.
func Briefly(items []string, separator string) string {
	var listed []string
	for _, item := range items[:min(len(items), mostListed)] {
		listed = append(listed, shortened(item))
	}
	if len(items) > mostListed {
		listed = append(listed, "more")
	}
	return strings.Join(listed, separator)
}

func shortened(name string) string {
	if len(name) <= longestName {
		return name
	}
	return strings.ToValidUTF8(name[:longestName], "") + "..."
}
