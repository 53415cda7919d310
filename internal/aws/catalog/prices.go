package catalog

import (
	"strings"

	"github.com/genhcl/genhcl/internal/aws/facts"
	"github.com/genhcl/genhcl/internal/karpenter/launch"
)

// Prices is one region's on-demand prices for Linux, on one day.
type Prices struct {
	Region, Date, Currency string

	column string // "price REGION DATE"
}

// PricesFor returns the prices of a region if the catalog has them, or else of another region in its partition, or else
// of us-east-1. The region may be empty.
func PricesFor(region string) Prices {
	_, columns := parsed()
	partition, _ := facts.PartitionOf(region)
	var best Prices
	bestRank := 0
	for _, column := range columns {
		fields := strings.Fields(column)
		if fields[0] != "price" {
			continue
		}
		own, _ := facts.PartitionOf(fields[1])
		for rank, applies := range []bool{fields[1] == "us-east-1", own.Name == partition.Name, fields[1] == region} {
			if applies && rank >= bestRank {
				best, bestRank = Prices{fields[1], fields[2], "USD", column}, rank
			}
		}
	}
	if strings.HasPrefix(best.Region, "cn-") {
		best.Currency = "CNY"
	}
	return best
}

// Of returns the price of an instance for an hour, or 0 if the list has none.
func (p Prices) Of(t launch.Type) float64 { return t.Number(p.column) }
