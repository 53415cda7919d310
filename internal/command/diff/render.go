package diff

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/genhcl/genhcl/internal/aws/policyeval"
)

// style is the markup of one output format. title and heading are format strings, and code marks up a literal name.
type style struct {
	title, heading, bullet string
	code                   func(string) string
}

// Text returns the changes as plain text, for a terminal.
func (c *Changes) Text() string {
	return c.render(style{"%s\n", "\n%s\n", "  ", func(text string) string { return text }})
}

// Markdown returns the changes as Markdown, for a pull request.
func (c *Changes) Markdown() string {
	return c.render(style{"## %s\n", "\n### %s\n\n", "- ", func(text string) string { return "`" + text + "`" }})
}

func (c *Changes) render(s style) string {
	var out strings.Builder
	section := func(heading string, lines []string) {
		if len(lines) > 0 {
			fmt.Fprintf(&out, s.heading+"%s\n", heading, strings.Join(lines, "\n"))
		}
	}
	var stops, hazards []string
	for _, stop := range c.Stops {
		stops = append(stops, s.item(0, fmt.Sprintf("%s (at least %s): %s.", stop.Version, stop.Oldest, stop.Why)))
	}
	for _, hazard := range c.Hazards {
		hazards = append(hazards, s.item(0, strings.ToUpper(hazard.Text[:1])+hazard.Text[1:]+"."))
	}
	section("Releases to stop at, in order", stops)
	section("Before you upgrade", hazards)
	permissions := c.Permissions.byResource()
	section("Permissions added", s.actions(permissions.Added, "", ""))
	section("Permissions removed", s.actions(permissions.Removed, "", ""))
	section("Permissions re-scoped", s.actions(permissions.Rescoped, "no longer: ", "now: "))
	section("Events", s.names(c.Events))
	section("Node policies", s.names(c.NodePolicies))
	section("Chart keys", append(s.renamings(c.ChartKeys.Renamed), s.names(c.ChartKeys.NameChanges)...))
	section("API versions", s.renamings(c.APIVersions))
	if out.Len() == 0 {
		out.WriteString("\nThere is no change in permissions, events, node policies, chart keys or API versions.\n")
	}
	return fmt.Sprintf(s.title, "Karpenter "+c.From+" to "+c.To+" for AWS") + out.String()
}

func (s style) item(depth int, text string) string {
	return strings.Repeat("  ", depth) + s.bullet + text
}

// actions returns the lines for changed actions. Actions whose scopes change in the same way share one item.
// beforeLabel and afterLabel start the lines of the old and the new scopes.
func (s style) actions(changed []Action, beforeLabel, afterLabel string) (lines []string) {
	for rest := slices.Clone(changed); len(rest) > 0; {
		var names []string
		first := rest[0]
		rest = slices.DeleteFunc(rest, func(other Action) bool {
			same := reflect.DeepEqual(other.Before, first.Before) && reflect.DeepEqual(other.After, first.After)
			if same {
				names = append(names, s.code(other.Action))
			}
			return same
		})
		lines = slices.Concat(lines, []string{s.item(0, strings.Join(names, ", "))},
			s.scopes(beforeLabel, first.Before), s.scopes(afterLabel, first.After))
	}
	return lines
}

func (s style) scopes(label string, all []Scope) (lines []string) {
	for _, scope := range all {
		lines = append(lines, s.item(1, label+strings.ReplaceAll(scope.Why, "`", "")))
		for _, line := range (policyeval.Statement{Resource: scope.Resources, Condition: scope.Conditions}).Scope() {
			word, rest, _ := strings.Cut(line, " ")
			lines = append(lines, s.item(2, word+" "+s.code(rest)))
		}
	}
	return lines
}

func (s style) names(l NameChanges) (lines []string) {
	for _, name := range l.Added {
		lines = append(lines, s.item(0, "added: "+s.code(name)))
	}
	for _, name := range l.Removed {
		lines = append(lines, s.item(0, "removed: "+s.code(name)))
	}
	return lines
}

func (s style) renamings(all []Renaming) (lines []string) {
	for _, r := range all {
		lines = append(lines, s.item(0, s.code(r.From)+" becomes "+s.code(r.To)))
	}
	return lines
}
