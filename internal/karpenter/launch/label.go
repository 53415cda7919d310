package launch

import (
	"slices"
	"strings"

	"github.com/genhcl/genhcl/internal/check"
)

// Label describes a label that the cloud sets.
type Label struct {
	// Validate reports a value that the label cannot have, now or on a future instance type. It may be nil.
	Validate func(value string) error
	// Number says that the values are whole numbers. Unit is the unit of a number that has one, such as MiB.
	Number bool
	Unit   string
	// Grows says that a newer instance type may bring a new value.
	Grows bool
	// PicksTypes says that the label names an instance type or its family.
	PicksTypes bool
	// Retired lists values that only types which the cloud no longer offers had.
	Retired []string
	// Counts names what the label counts, if a type with none of it lacks the label instead of having 0.
	Counts string
}

func (l Label) validate(value string) error {
	if l.Validate == nil {
		return nil
	}
	return l.Validate(value)
}

// OneOf describes a label with a fixed set of values.
func OneOf(values ...string) Label {
	isValue := func(value string) bool { return slices.Contains(values, value) }
	return Label{Validate: check.Accepting(isValue, "is not one of "+strings.Join(values, ", ")).Validate}
}

// Matching describes a label whose values match a pattern. what says how a value is written, with an example.
func Matching(pattern, what string) Label {
	return Label{Validate: check.Matching(pattern, "is not "+what).Validate}
}

// Number describes a label whose values are whole numbers. unit may be empty.
func Number(unit string) Label {
	what := "a whole number"
	if unit != "" {
		what = "a bare number of " + unit
	}
	label := Matching(`^(0|[1-9]\d*)$`, what)
	label.Number, label.Unit = true, unit
	return label
}
