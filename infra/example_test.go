package infra_test

import (
	"fmt"

	"github.com/genhcl/genhcl/infra"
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
