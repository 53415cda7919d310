package nodeoverlay_test

import (
	"encoding/json"
	"fmt"

	"github.com/genhcl/genhcl/infra"
	"github.com/genhcl/genhcl/infra/nodeoverlay"
	"github.com/genhcl/genhcl/tf"
)

// With a savings plan for the family m7i, Karpenter should count those instances as cheaper.
func Example() {
	family := nodeoverlay.Require("karpenter.k8s.aws/instance-family", "In", "m7i")
	karpenter, err := infra.New(infra.Config{
		Cluster:   infra.Cluster{ARN: tf.Text("arn:aws:eks:eu-west-1:111122223333:cluster/prod")},
		Karpenter: infra.Karpenter{Version: "1.14"},
		NodeOverlays: map[string]nodeoverlay.Spec{
			"savings-plan": {Requirements: []nodeoverlay.Requirement{family}, PriceAdjustment: tf.Text("-30%")},
		},
	})
	if err != nil {
		fmt.Println(err)
		return
	}
	overlay, _ := json.Marshal(karpenter.Objects()[0])
	fmt.Println(string(overlay))
	// Output: {"apiVersion":"karpenter.sh/v1alpha1","kind":"NodeOverlay","metadata":{"name":"savings-plan"},"spec":{"requirements":[{"key":"karpenter.k8s.aws/instance-family","operator":"In","values":["m7i"]}],"priceAdjustment":"-30%"}}
}
