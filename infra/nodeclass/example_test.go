package nodeclass_test

import (
	"fmt"

	"github.com/genhcl/genhcl/infra/eks"
	"github.com/genhcl/genhcl/infra/nodeclass"
	"github.com/genhcl/genhcl/tf"
)

func ExampleNew() {
	scope, _ := eks.NewScope(eks.Config{
		Cluster:   eks.Cluster{Name: tf.Text("prod"), Region: tf.Text("eu-west-1")},
		Karpenter: eks.Karpenter{Version: "1.4"},
	})
	wiring := nodeclass.Wiring{Linux: nodeclass.Identity{InstanceProfile: tf.Text("nodes")}}
	_, err := nodeclass.New(scope, "default", nodeclass.Spec{IPPrefixCount: new(2)}, wiring)
	fmt.Println(err)
	// Output: ipPrefixCount: this field needs Karpenter 1.8 or later, but karpenter.version is 1.4
}
