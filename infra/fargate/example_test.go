package fargate_test

import (
	"fmt"

	"github.com/genhcl/genhcl/infra/eks"
	"github.com/genhcl/genhcl/infra/fargate"
	"github.com/genhcl/genhcl/tf"
)

func Example() {
	scope, _ := eks.NewScope(eks.Config{
		Cluster:   eks.Cluster{ARN: tf.Text("arn:aws:eks:eu-west-1:111122223333:cluster/prod")},
		Karpenter: eks.Karpenter{Version: "1.14"},
	})
	part, err := fargate.New(scope, fargate.Config{SubnetIDs: tf.ListExpr("module.vpc.private_subnets")})
	fmt.Println(part.Profile.Selectors, err)
	// Output: [{kube-system map[app.kubernetes.io/name:karpenter]}] <nil>
}
