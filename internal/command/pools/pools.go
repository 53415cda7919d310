// Package pools does the work of genhcl pools: it lists the instances that each node pool of a config can launch.
//
// Start at [List]. The analysis is the library's, in infra.Parts.Pools.
package pools

import (
	"fmt"

	"github.com/genhcl/genhcl/infra"
	"github.com/genhcl/genhcl/internal/command"
	"github.com/genhcl/genhcl/internal/config"
)

// Report is what genhcl pools prints.
type Report struct {
	Pools []Pool `json:"pools"`
}

// Pool is one pool of a [Report].
type Pool struct {
	// Cluster is the name of the pool's cluster in a fleet, and is otherwise empty.
	Cluster string `json:"cluster,omitempty"`
	infra.Pool
}

// List returns the pools of the config's selected clusters.
func List(c command.Config) (Report, error) {
	clusters, err := command.Load(c, func(cluster *config.Cluster) (pools []Pool, _ error) {
		_, parts, onAWS := cluster.OnAWS()
		if !onAWS {
			return nil, fmt.Errorf("pools is for AWS only, since genhcl has no list of the instance types of %s; "+
				"genhcl validate checks that the requirements agree with each other", cluster.Info().Name)
		}
		for _, pool := range parts.Pools() {
			cluster.Warn(pool.Warnings)
			pools = append(pools, Pool{cluster.Folder, pool})
		}
		return pools, nil
	})
	report := Report{Pools: []Pool{}}
	for _, pools := range clusters {
		report.Pools = append(report.Pools, pools...)
	}
	return report, err
}
