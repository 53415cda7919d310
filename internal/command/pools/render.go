package pools

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/mitchellh/go-wordwrap"

	"github.com/genhcl/genhcl/infra"
)

const noPools = "The config has no node pools.\n"

var columns = []string{"Instance types", "Families", "CPUs", "Memory", "On-demand price", "Cost at its limits"}

// cells returns the pool's value for each of the [columns].
func (p Pool) cells() []string {
	cost := span(p.MonthlyCost, 0, " "+p.Prices.Currency+" a month")
	if p.Unlimited {
		cost = "no limit"
	}
	families := strings.Join(p.Families, " ")
	if families == "" {
		families = span(nil, 0, "")
	}
	return []string{
		strconv.Itoa(len(p.InstanceTypes)), families, span(p.CPUs, 0, ""), span(p.MemoryGiB, 2, " GiB"),
		span(p.HourlyPrice, 4, " "+p.Prices.Currency+" an hour"), cost,
	}
}

// span formats a range, with at most so many decimals.
func span(r *infra.Range, decimals int, unit string) string {
	if r == nil {
		return "unknown"
	}
	format := func(number float64) string {
		scale := math.Pow10(decimals)
		return strconv.FormatFloat(math.Round(number*scale)/scale, 'f', -1, 64)
	}
	return strings.Join(slices.Compact([]string{format(r.Min), format(r.Max)}), " to ") + unit
}

// label returns the pool's name, after that of its cluster in a fleet.
func (p Pool) label() string { return strings.TrimPrefix(p.Cluster+"/"+p.Name, "/") }

// sources returns the sentences that say where the figures are from.
func (r Report) sources() string {
	var lists []string
	for _, p := range r.Pools {
		if list := p.Prices.Region + " on " + p.Prices.Date; !slices.Contains(lists, list) {
			lists = append(lists, list)
		}
	}
	return fmt.Sprintf("Instance types are as of %s, and a region offers only some of them.\n"+
		"Prices are for Linux in %s.\n", r.Pools[0].CatalogDate, strings.Join(lists, ", and in "))
}

// Text returns the report as plain text, for a terminal.
func (r Report) Text() string {
	if len(r.Pools) == 0 {
		return noPools
	}
	var out strings.Builder
	for _, p := range r.Pools {
		fmt.Fprintf(&out, "%s (class %s)\n", p.label(), p.Class)
		for i, cell := range p.cells() {
			writeWrapped(&out, fmt.Sprintf("  %-20s", columns[i]), cell)
		}
		for _, note := range p.Notes {
			writeWrapped(&out, fmt.Sprintf("  %-20s", "Note"), note)
		}
		out.WriteString("\n")
	}
	return out.String() + r.sources()
}

// writeWrapped writes a label and a text, whose further lines start under its first.
func writeWrapped(out *strings.Builder, label, text string) {
	const width = 100
	for line := range strings.SplitSeq(wordwrap.WrapString(text, uint(width-len(label))), "\n") {
		out.WriteString(label + line + "\n")
		label = strings.Repeat(" ", len(label))
	}
}

// Markdown returns the report as Markdown, for a pull request. The names in it need no escaping, since they are
// validated as names of Kubernetes objects and of folders.
func (r Report) Markdown() string {
	if len(r.Pools) == 0 {
		return noPools
	}
	var table, notes strings.Builder
	fmt.Fprintf(&table, "| Pool | %s |\n|%s\n", strings.Join(columns, " | "), strings.Repeat(" --- |", len(columns)+1))
	for _, p := range r.Pools {
		fmt.Fprintf(&table, "| `%s` | %s |\n", p.label(), strings.Join(p.cells(), " | "))
		for _, note := range p.Notes {
			fmt.Fprintf(&notes, "- `%s`: %s\n", p.label(), note)
		}
	}
	if notes.Len() > 0 {
		notes.WriteString("\n")
	}
	return table.String() + "\n" + notes.String() + r.sources()
}
