package nodepool_test

import (
	"encoding/json"
	"fmt"

	"github.com/genhcl/genhcl/infra"
	"github.com/genhcl/genhcl/infra/nodepool"
	"github.com/genhcl/genhcl/tf"
)

// Karpenter 1.8 has no Gte operator, so genhcl converts "Gte 16" to "Gt 15".
func Example() {
	var large nodepool.Spec
	large.Template.Spec.Requirements = []nodepool.Requirement{
		nodepool.Require("karpenter.k8s.aws/instance-cpu", "Gte", "16"),
	}

	karpenter, err := infra.New(infra.Config{
		Cluster:   infra.Cluster{ARN: tf.Text("arn:aws:eks:eu-west-1:111122223333:cluster/prod")},
		Karpenter: infra.Karpenter{Version: "1.8"},
		NodePools: map[string]nodepool.Spec{"large": large},
	})
	if err != nil {
		fmt.Println(err)
		return
	}
	pool, _ := json.Marshal(karpenter.Objects()[1]) // the first object is the pool's node class
	fmt.Println(string(pool))
	// Output: {"apiVersion":"karpenter.sh/v1","kind":"NodePool","metadata":{"name":"large"},"spec":{"template":{"spec":{"nodeClassRef":{"group":"karpenter.k8s.aws","kind":"EC2NodeClass","name":"default"},"requirements":[{"key":"karpenter.k8s.aws/instance-cpu","operator":"Gt","values":["15"]}]}},"limits":{"cpu":"1000"}}}
}
