package nodeclass_test

import (
	"fmt"

	"github.com/genhcl/genhcl/infra"
	"github.com/genhcl/genhcl/infra/nodeclass"
	"github.com/genhcl/genhcl/tf"
)

func Example() {
	_, err := infra.New(infra.Config{
		Cluster:     infra.Cluster{ARN: tf.Text("arn:aws:eks:eu-west-1:111122223333:cluster/prod")},
		Karpenter:   infra.Karpenter{Version: "1.4"},
		NodeClasses: map[string]nodeclass.Spec{"default": {IPPrefixCount: new(2)}},
	})
	fmt.Println(err)
	// Output: nodeClasses.default.ipPrefixCount: this field needs Karpenter 1.8 or later, but karpenter.version is 1.4
}
