package launch

import (
	"maps"
	"slices"
	"strconv"
	"sync"
)

// A cell of a [Catalog] is a value or one of these. In the column [CapacityLabel] it lists values, with commas.
const (
	// Absent says that the instance type does not have the label.
	Absent = "-"
	// Unknown says that the catalog does not know.
	Unknown = "?"
)

// Catalog is a table of a cloud's instance types, with a row for each type. A column is named for a label, or holds
// some other fact about the types.
type Catalog struct {
	// Date is when the types were listed, as YYYY-MM-DD.
	Date string

	// generation is the label that holds a type's generation. newest is the latest generation that the catalog knows
	// in full, and not only by name.
	generation string
	newest     int

	types   []Type
	columns map[string]int
	indexes []func() index // one for each column, built on first use
}

// index is a column in a form that is quick to search, since a fleet searches it for each of its pools.
type index struct {
	// cells has each different cell once, sorted. ofType has each type's position in cells.
	cells  []string
	ofType []uint16
}

func newIndex(rows [][]string, column int) (x index) {
	positions := map[string]uint16{}
	for _, row := range rows {
		positions[row[column]] = 0
	}
	x.cells, x.ofType = slices.Sorted(maps.Keys(positions)), make([]uint16, len(rows))
	for i, cell := range x.cells {
		positions[cell] = uint16(i)
	}
	for i, row := range rows {
		x.ofType[i] = positions[row[column]]
	}
	return x
}

// Type is one row of a [Catalog].
type Type struct {
	catalog *Catalog
	row     int
	cells   []string
}

// NewCatalog returns the catalog with these columns and rows. The first column must be [TypeLabel]. generation is the
// label whose number grows with each generation of types.
func NewCatalog(date, generation string, columns []string, rows [][]string) *Catalog {
	c := &Catalog{Date: date, generation: generation, columns: map[string]int{}, types: make([]Type, len(rows))}
	for i, name := range columns {
		c.columns[name] = i
		c.indexes = append(c.indexes, sync.OnceValue(func() index { return newIndex(rows, i) }))
	}
	for i, row := range rows {
		c.types[i] = Type{c, i, row}
		if number := int(c.types[i].Number(generation)); number > c.newest && c.types[i].Described() {
			c.newest = number
		}
	}
	return c
}

// Without returns the catalog, less what it says about some labels.
func (c *Catalog) Without(labels ...string) *Catalog {
	less := *c
	less.columns = maps.Clone(c.columns)
	for _, label := range labels {
		delete(less.columns, label)
	}
	return &less
}

// has reports whether the catalog has a column. A nil catalog has none.
func (c *Catalog) has(column string) bool {
	if c == nil {
		return false
	}
	_, found := c.columns[column]
	return found
}

func (c *Catalog) index(column string) index { return c.indexes[c.columns[column]]() }

// values returns the values in a column, sorted.
func (c *Catalog) values(column string) []string {
	isNoValue := func(cell string) bool { return cell == Absent || cell == Unknown }
	return slices.DeleteFunc(slices.Clone(c.index(column).cells), isNoValue)
}

// knows reports whether some type has the value in a column.
func (c *Catalog) knows(column, value string) bool {
	_, found := slices.BinarySearch(c.index(column).cells, value)
	return found
}

// span returns the least and the greatest number above 0 in a column.
func (c *Catalog) span(column string) (least, most int) {
	for _, value := range c.index(column).cells {
		if number, _ := strconv.Atoi(value); number > 0 {
			if most = max(most, number); least == 0 || number < least {
				least = number
			}
		}
	}
	return least, most
}

// Name returns the type's name.
func (t Type) Name() string { return t.cells[0] }

// Get returns the cell in a column, or [Absent] if the catalog has no such column.
func (t Type) Get(column string) string {
	if at, found := t.catalog.columns[column]; found {
		return t.cells[at]
	}
	return Absent
}

// Number returns the number in a column, or 0 if there is none.
func (t Type) Number(column string) float64 {
	cell := t.Get(column)
	if cell == Absent || cell == Unknown {
		return 0
	}
	number, _ := strconv.ParseFloat(cell, 64)
	return number
}

// Described reports whether the catalog knows all about the type, and not only what its name says.
func (t Type) Described() bool { return !slices.Contains(t.cells, Unknown) }
