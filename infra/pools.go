package infra

import (
	"fmt"
	"math"
	"slices"

	"github.com/genhcl/genhcl/infra/problem"
	"github.com/genhcl/genhcl/internal/aws/catalog"
	awsscope "github.com/genhcl/genhcl/internal/aws/scope"
	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/internal/karpenter/launch"
	"github.com/genhcl/genhcl/internal/karpenter/nodes"
	"github.com/genhcl/genhcl/internal/terraform/values"
	"github.com/genhcl/genhcl/internal/warning"
	"github.com/genhcl/genhcl/tf"
)

// Pool says which instances a node pool can launch, by genhcl's catalog of EC2 instance types. A region offers only
// some of those types. See docs/how-to/choose-instance-types.md.
type Pool struct {
	Name  string `json:"name"`
	Class string `json:"class"`
	// InstanceTypes are the types that meet the pool's requirements and labels, and that suit its class. Families are
	// the families of those types. Both are sorted.
	InstanceTypes []string `json:"instanceTypes"`
	Families      []string `json:"families"`
	// CPUs and MemoryGiB are nil if InstanceTypes is empty. HourlyPrice is the on-demand price of one instance, and is
	// nil if no type has a price.
	CPUs        *Range `json:"cpus"`
	MemoryGiB   *Range `json:"memoryGiB"`
	HourlyPrice *Range `json:"hourlyPrice"`
	// MonthlyCost is the on-demand cost of 730 hours, if the pool is filled to its limits with the type that makes that
	// cheapest, or dearest. It is nil if it is not known, or if Unlimited says that the limits do not bound it.
	MonthlyCost *Range `json:"monthlyCost"`
	Unlimited   bool   `json:"unlimited"`
	Prices      Prices `json:"prices"`
	// CatalogDate is when the catalog's types were listed, as YYYY-MM-DD.
	CatalogDate string `json:"catalogDate"`
	// Notes say what else bears on the list, such as the types that the class rules out.
	Notes []string `json:"notes"`
	// Warnings are those that [Parts.Warnings] leaves out, because they are advice on the choice of types.
	Warnings []problem.Problem `json:"-"`
}

// Range is the least and the greatest of some numbers.
type Range struct {
	Min float64 `json:"min"`
	Max float64 `json:"max"`
}

// Prices says which of AWS's price lists a [Pool] uses. It is the list of a region in the cluster's partition.
type Prices struct {
	Region   string `json:"region"`
	Date     string `json:"date"`
	Currency string `json:"currency"`
}

// with returns the range widened to include a number. A nil range is empty.
func (r *Range) with(number float64) *Range {
	if r == nil {
		return &Range{number, number}
	}
	r.Min, r.Max = min(r.Min, number), max(r.Max, number)
	return r
}

const (
	hoursPerMonth = 730
	// enoughSpotTypes is how many types AWS advises a spot workload to be flexible across.
	enoughSpotTypes = 10
)

// Pools returns which instances each node pool can launch, sorted by the pool's name.
func (p *Parts) Pools() (pools []Pool) {
	if !p.built() {
		return nil
	}
	prices := catalog.PricesFor(awsscope.Location(p.Scope).Region)
	for _, pool := range p.pools {
		summary := summarize(pool, prices)
		for _, overlay := range p.overlays {
			if overlay.SetsPrice() && overlay.Reaches(pool) {
				summary.Notes = append(summary.Notes, "The overlay "+overlay.Name+" changes the prices by which "+
					"Karpenter chooses. The prices here are AWS's.")
			}
		}
		pools = append(pools, summary)
	}
	return pools
}

func summarize(pool nodes.Pool, prices catalog.Prices) Pool {
	s := Pool{
		Name: pool.Name, Class: pool.Class, InstanceTypes: []string{}, Families: []string{},
		Prices:      Prices{prices.Region, prices.Date, prices.Currency},
		CatalogDate: pool.Launch.Catalog.Date, Notes: notes(pool.Launch),
	}
	written := values.Get(pool.Object.Manifest, "spec", "replicas")
	replicas, isStatic := written.(tf.Number)
	for _, t := range pool.Launch.DescribedTypes() {
		s.InstanceTypes = append(s.InstanceTypes, t.Name())
		s.Families = append(s.Families, t.Get(catalog.Instance+"family"))
		s.CPUs = s.CPUs.with(t.Number(catalog.Instance + "cpu"))
		s.MemoryGiB = s.MemoryGiB.with(t.Number(catalog.Instance+"memory") / 1024)
		price, count := prices.Of(t), pool.Launch.Room(t)
		if isStatic {
			count = min(count, float64(replicas))
		}
		if price > 0 {
			s.HourlyPrice = s.HourlyPrice.with(price)
		}
		if price > 0 && (count > 0 || isStatic) {
			s.MonthlyCost = s.MonthlyCost.with(math.Round(count * price * hoursPerMonth))
		}
	}
	slices.Sort(s.Families)
	s.Families = slices.Compact(s.Families)
	switch {
	case written != nil && !isStatic:
		s.MonthlyCost = nil
		s.Notes = append(s.Notes, "The number of replicas is a Terraform expression, so the cost is not known.")
	case pool.Launch.HiddenLimits || s.HourlyPrice == nil:
		s.MonthlyCost = nil
	case s.MonthlyCost == nil: // a limit of 0
		s.MonthlyCost = &Range{}
	case math.IsInf(s.MonthlyCost.Max, 1):
		s.MonthlyCost, s.Unlimited = nil, true
	}
	var warnings check.Problems
	warnings.At([]string{"nodePools", pool.Name, "template", "spec", "requirements"}, spotWarning(pool.Launch))
	s.Warnings = warnings
	return s
}

func spotWarning(pool launch.Pool) error {
	count := 0
	for t := range pool.Types() {
		if t.Get(launch.CapacityLabel) != "on-demand" && pool.Fits(t) {
			count++
		}
	}
	if !pool.Allows(launch.CapacityLabel, "spot") || count == 0 || count >= enoughSpotTypes {
		return nil
	}
	return warning.FewSpotTypes.Errorf("the pool may launch spot instances, but of too few types (%d), so they are "+
		"interrupted more often, and may not be available; admit at least %d types, or require on-demand",
		count, enoughSpotTypes)
}

// notes returns the value of [Pool.Notes].
func notes(pool launch.Pool) []string {
	notes := []string{}
	add := func(types []launch.Type, text string) {
		var families []string
		for _, t := range types {
			families = append(families, t.Get(catalog.Instance+"family"))
		}
		if len(types) > 0 {
			notes = append(notes, fmt.Sprintf("%s: %d, in %s.", text, len(types), launch.Few(slices.Compact(families))))
		}
	}
	add(slices.DeleteFunc(slices.Collect(pool.Types()), launch.Type.Described),
		"Newer types that it may admit too, which the catalog knows only by name")
	add(slices.DeleteFunc(pool.DescribedTypes(), pool.Fits), "Listed types that are larger than its limits")
	unfiltered := pool
	unfiltered.Filters = nil
	for _, filter := range pool.Filters {
		add(slices.DeleteFunc(unfiltered.DescribedTypes(), filter.Admits), "Types left out, since "+filter.Why)
	}
	if pool.HasExpressions() || pool.HiddenFilters {
		notes = append(notes, "A Terraform expression may narrow the list further.")
	}
	if pool.HiddenLimits {
		notes = append(notes, "A limit is a Terraform expression, so the cost is not known.")
	}
	return notes
}
