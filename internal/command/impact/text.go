package impact

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
)

// Text returns the report as plain text, for a terminal.
func (r *Report) Text() string {
	var out strings.Builder
	out.WriteString(r.summary() + "\n")
	for _, s := range r.sections() {
		fmt.Fprintf(&out, "\n%s:\n", s.heading)
		for _, it := range s.items {
			fmt.Fprintf(&out, "  %s\n", strings.TrimSpace(it.strong+"  "+printable(it.line())))
			for _, detail := range it.details {
				fmt.Fprintf(&out, "    %s\n", printable(detail))
			}
		}
	}
	return out.String()
}

// printable returns text on one line, with an escape such as \n for each character that cannot be seen.
func printable(text string) string {
	var out strings.Builder
	for _, r := range text {
		if unicode.IsPrint(r) {
			out.WriteRune(r)
		} else {
			out.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		}
	}
	return out.String()
}
