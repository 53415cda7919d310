package awsauth_test

import (
	"fmt"

	"github.com/genhcl/genhcl/infra/awsauth"
	"github.com/genhcl/genhcl/tf"
)

func Example() {
	row := awsauth.LinuxRow(tf.Text("arn:aws:iam::111122223333:role/platform/nodes"))
	fmt.Println(row.RoleARN)
	fmt.Println(row.Username, row.Groups)
	// Output:
	// arn:aws:iam::111122223333:role/nodes
	// system:node:{{EC2PrivateDNSName}} [system:bootstrappers system:nodes]
}
