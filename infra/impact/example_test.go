package impact_test

import (
	"fmt"
	"log"

	"github.com/genhcl/genhcl/infra"
	"github.com/genhcl/genhcl/infra/nodeclass"
	"github.com/genhcl/genhcl/infra/nodepool"
	"github.com/genhcl/genhcl/tf"
)

func Example() {
	build := func(team string) *infra.Parts {
		parts, err := infra.New(infra.Config{
			Cluster:     infra.Cluster{ARN: tf.Text("arn:aws:eks:eu-west-1:111122223333:cluster/prod")},
			Karpenter:   infra.Karpenter{Version: "1.14.1"},
			NodePools:   map[string]nodepool.Spec{"default": {}},
			NodeClasses: map[string]nodeclass.Spec{"default": {Tags: tf.TextMap(map[string]string{"team": team})}},
		})
		if err != nil {
			log.Fatal(err)
		}
		return parts
	}
	for _, pool := range build("search").Impact(build("shop")).Pools {
		fmt.Printf("%s: %s, %s\n", pool.Name, pool.Effect(), pool.Pace())
		for _, reason := range pool.Reasons {
			fmt.Println(reason.Field(), reason.Message)
		}
	}
	// Output:
	// default: replace, at most 10% of the pool's nodes at a time
	// nodeClasses.default.tags.team changes from "shop" to "search", so every node is replaced
}
