package nodegroup

import (
	"slices"
	"strings"
)

// shareClasses returns the YAML of the classes. Groups whose classes are equal share one, which is named after
// the group that runs the controller, or else the first.
func shareClasses(all []*conversion) string {
	var classes []string
	rest := slices.DeleteFunc(slices.Clone(all), func(c *conversion) bool { return c.refused != "" })
	for len(rest) > 0 {
		isEqual := rest[0].hasClassOf
		controller := slices.IndexFunc(rest, func(c *conversion) bool { return c.runsController && isEqual(c) })
		first := rest[max(0, controller)]
		shared := first.class.withoutNotes()
		var users []string
		rest = slices.DeleteFunc(rest, func(c *conversion) bool {
			if !isEqual(c) {
				return false
			}
			users = append(users, c.Name)
			shared.mergeNotes(c.class, c.Name)
			c.useClass(first.className)
			return true
		})
		if len(users) > 1 {
			shared.notes = slices.Insert(shared.notes, 0,
				note{text: "Shared by the node groups " + strings.Join(users, ", ") + "."})
		}
		classes = append(classes, shared.yaml("  ", len(users)))
	}
	return strings.Join(classes, "\n")
}

// hasClassOf reports whether two groups can share a class. They cannot if the user has yet to add something to only
// one of the two.
func (c *conversion) hasClassOf(other *conversion) bool {
	return c.class.flow() == other.class.flow() && slices.Equal(c.unsafe, other.unsafe)
}
