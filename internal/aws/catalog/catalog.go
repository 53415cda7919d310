// Package catalog has EC2's instance types, with the labels that Karpenter gives them, their resources and their
// on-demand prices. The file types.tsv states its date and its sources, and
// docs/contributing/add-a-karpenter-release.md says how to renew it.
//
// Start at [For].
package catalog

import (
	_ "embed"
	"strings"
	"sync"

	"github.com/genhcl/genhcl/internal/karpenter/launch"
	"github.com/genhcl/genhcl/internal/karpenter/releases"
	"github.com/genhcl/genhcl/release"
)

//go:generate go -C ../../../test/karpenter run ./catalog -out ../../internal/aws/catalog/types.tsv

// table has comments, then a line with the date, a line with the columns, and a line for each type.
//
//go:embed types.tsv
var table string

// Instance starts the key of each of Karpenter's labels that describe an instance type.
const Instance = "karpenter.k8s.aws/instance-"

// The columns that are neither a label nor a resource. Each is [launch.Absent] for a type that lacks the feature.
const (
	// Cards lists how many interfaces each network card takes, with commas. A type without ENA has none.
	Cards    = "network-cards"
	Nested   = "nested-virtualization"
	Enclaves = "enclaves"
	// StoreGB is the size of the instance store.
	StoreGB = "instance-store-gb"
)

// GravitonPattern matches the name of an arm64 type or family, which AWS marks with a g after the generation.
const GravitonPattern = `^[a-z]+\d+g`

var parsed = sync.OnceValues(func() (*launch.Catalog, []string) {
	var rows [][]string
	for line := range strings.Lines(table) {
		if line[0] != '#' {
			rows = append(rows, strings.Split(strings.TrimRight(line, "\r\n"), "\t"))
		}
	}
	return launch.NewCatalog(rows[0][0], Instance+"generation", rows[1], rows[2:]), rows[1]
})

// For returns the catalog for a release of Karpenter. It is decoded on the first call.
func For(v release.Version) *launch.Catalog {
	c, _ := parsed()
	if v.In(releases.OtherAcceleratorLabels) {
		return c.Without(Instance+"accelerator-name", Instance+"accelerator-manufacturer", Instance+"accelerator-count")
	}
	return c
}
