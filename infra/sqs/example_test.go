package sqs_test

import (
	"fmt"

	"github.com/genhcl/genhcl/infra/eks"
	"github.com/genhcl/genhcl/infra/sqs"
	"github.com/genhcl/genhcl/tf"
)

func Example() {
	scope, _ := eks.NewScope(eks.Config{
		Cluster:   eks.Cluster{ARN: tf.Text("arn:aws:eks:eu-west-1:111122223333:cluster/prod")},
		Karpenter: eks.Karpenter{Version: "1.9"},
	})
	queue, err := sqs.New(scope, sqs.Config{Name: tf.Text("interruptions")})
	fmt.Println(queue.PlannedARN, len(queue.Rules), err)
	// Output: arn:aws:sqs:eu-west-1:111122223333:interruptions 4 <nil>
}
