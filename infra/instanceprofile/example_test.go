package instanceprofile_test

import (
	"fmt"

	"github.com/genhcl/genhcl/infra/eks"
	"github.com/genhcl/genhcl/infra/iam"
	"github.com/genhcl/genhcl/infra/instanceprofile"
	"github.com/genhcl/genhcl/tf"
)

func Example() {
	scope, _ := eks.NewScope(eks.Config{
		Cluster:   eks.Cluster{ARN: tf.Text("arn:aws:eks:eu-west-1:111122223333:cluster/prod")},
		Karpenter: eks.Karpenter{Version: "1.14"},
	})
	nodes, err := instanceprofile.New(scope, instanceprofile.Config{Role: iam.RoleConfig{Path: "/platform/"}})
	fmt.Println(nodes.Role.PlannedARN(scope), err)
	// Output: arn:aws:iam::111122223333:role/platform/karpenter-node-prod-b0a2ff8a <nil>
}
