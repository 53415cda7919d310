package infra_test

import (
	"fmt"

	"github.com/genhcl/genhcl/infra"
	"github.com/genhcl/genhcl/infra/nodepool"
	"github.com/genhcl/genhcl/tf"
)

func Example() {
	karpenter, err := infra.New(infra.Config{
		Cluster:   infra.Cluster{ARN: tf.Text("arn:aws:eks:eu-west-1:111122223333:cluster/prod")},
		Karpenter: infra.Karpenter{Version: "1.14.1"},
	})
	if err != nil {
		fmt.Println(err)
		return
	}
	fmt.Println(karpenter.Controller.Role.Name)
	fmt.Println(karpenter.Controller.Role.ARN())
	// Output:
	// karpenter-controller-prod-b0a2ff8a
	// ${aws_iam_role.karpenter_controller.arn}
}

func ExampleParts_Pools() {
	var pool nodepool.Spec
	pool.Limits = tf.TextMap(map[string]string{"cpu": "100"})
	pool.Template.Spec.Requirements = []nodepool.Requirement{
		nodepool.Require("karpenter.k8s.aws/instance-family", "In", "m5", "m7g"),
		nodepool.Require("karpenter.k8s.aws/instance-cpu", "In", "2"),
	}
	karpenter, err := infra.New(infra.Config{
		Cluster:   infra.Cluster{ARN: tf.Text("arn:aws:eks:eu-west-1:111122223333:cluster/prod")},
		Karpenter: infra.Karpenter{Version: "1.14.1"},
		NodePools: map[string]nodepool.Spec{"small": pool},
	})
	if err != nil {
		fmt.Println(err)
		return
	}
	for _, pool := range karpenter.Pools() {
		fmt.Println(pool.Name, pool.InstanceTypes, "at most", pool.MonthlyCost.Max, pool.Prices.Currency)
	}
	// Output: small [m5.large m7g.large] at most 3504 USD
}
