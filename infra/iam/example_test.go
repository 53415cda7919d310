package iam_test

import (
	"fmt"

	"github.com/genhcl/genhcl/infra/eks"
	"github.com/genhcl/genhcl/infra/iam"
	"github.com/genhcl/genhcl/tf"
)

func Example() {
	scope, _ := eks.NewScope(eks.Config{
		Cluster:   eks.Cluster{ARN: tf.Text("arn:aws:eks:eu-west-1:111122223333:cluster/prod")},
		Karpenter: eks.Karpenter{Version: "1.14"},
	})
	controller, err := iam.NewController(scope, iam.ControllerConfig{}, iam.Targets{
		NodeRoleARNs: tf.TextList("arn:aws:iam::111122223333:role/nodes"),
	})
	if err != nil {
		fmt.Println(err)
		return
	}
	for _, policy := range controller.Policies {
		fmt.Println(policy.Name)
	}
	// Output:
	// karpenter-controller-ec2-prod-b0a2ff8a
	// karpenter-controller-iam-prod-b0a2ff8a
	// karpenter-controller-base-prod-b0a2ff8a
}
