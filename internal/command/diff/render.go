package diff

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/genhcl/genhcl/internal/aws/policyeval"
)

// style is how an outline is laid out.
type style struct {
	title, heading, bullet string
	code                   func(string) string
}

// Text returns the changes for a terminal.
func (c *Changes) Text() string {
	return c.render(style{"%s\n", "\n%s\n", "  ", func(text string) string { return text }})
}

// Markdown returns the changes for a pull request.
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
	section("Permissions added", s.actions(c.Permissions.Added, "", ""))
	section("Permissions removed", s.actions(c.Permissions.Removed, "", ""))
	section("Permissions re-scoped", s.actions(c.Permissions.Rescoped, "no longer: ", "now: "))
	section("Events", s.lists(c.Events))
	section("Node policies", s.lists(c.NodePolicies))
	section("Chart keys", append(s.renamings(c.ChartKeys.Renamed), s.lists(c.ChartKeys.Lists)...))
	section("API versions", s.renamings(c.APIVersions))
	if out.Len() == 0 {
		out.WriteString("\nNo permission, event, node policy, chart key or API version changes.\n")
	}
	return fmt.Sprintf(s.title, "Karpenter "+c.From+" to "+c.To+" for AWS") + out.String()
}

func (s style) item(depth int, text string) string {
	return strings.Repeat("  ", depth) + s.bullet + text
}

// actions puts those that change alike together.
func (s style) actions(changed []Action, before, after string) (lines []string) {
	for rest := slices.Clone(changed); len(rest) > 0; {
		var names []string
		first := rest[0]
		rest = slices.DeleteFunc(rest, func(other Action) bool {
			alike := reflect.DeepEqual(other.Before, first.Before) && reflect.DeepEqual(other.After, first.After)
			if alike {
				names = append(names, s.code(other.Action))
			}
			return alike
		})
		lines = slices.Concat(lines, []string{s.item(0, strings.Join(names, ", "))}, s.terms(before, first.Before), s.terms(after, first.After))
	}
	return lines
}

func (s style) terms(label string, all []Terms) (lines []string) {
	for _, terms := range all {
		lines = append(lines, s.item(1, label+strings.ReplaceAll(terms.Why, "`", "")))
		for _, line := range (policyeval.Statement{Resource: terms.Resources, Condition: terms.Conditions}).Scope() {
			word, rest, _ := strings.Cut(line, " ")
			lines = append(lines, s.item(2, word+" "+s.code(rest)))
		}
	}
	return lines
}

func (s style) lists(l Lists) (lines []string) {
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
