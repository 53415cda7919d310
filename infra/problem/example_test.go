package problem_test

import (
	"errors"
	"fmt"

	"github.com/genhcl/genhcl/infra"
	"github.com/genhcl/genhcl/infra/problem"
	"github.com/genhcl/genhcl/infra/sqs"
	"github.com/genhcl/genhcl/tf"
)

func Example() {
	_, err := infra.New(infra.Config{
		Cluster: infra.Cluster{ARN: tf.Text("arn:aws:eks:eu-west-1:111122223333:cluster/prod")},
		Queue:   sqs.Config{Name: tf.Text("events.fifo")},
	})
	problems, _ := errors.AsType[problem.List](err)
	for _, p := range problems {
		fmt.Println(p.Field(), "-", p.Message)
	}
	// Output:
	// karpenter.version - is required
	// queue.name - "events.fifo" is not allowed: SQS takes letters, digits, - and _ for a standard queue
}
