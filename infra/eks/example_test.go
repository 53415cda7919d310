package eks_test

import (
	"fmt"

	"github.com/genhcl/genhcl/infra/eks"
	"github.com/genhcl/genhcl/tf"
)

func Example() {
	scope, err := eks.NewScope(eks.Config{
		Cluster:   eks.Cluster{Name: tf.Text("prod"), Region: tf.Text("cn-north-1")},
		Karpenter: eks.Karpenter{Version: "1.14"},
	})
	fmt.Println(scope.ARN("sqs", tf.Text("events")), err)
	// Output: arn:aws-cn:sqs:cn-north-1:${data.aws_caller_identity.karpenter_account.account_id}:events <nil>
}
