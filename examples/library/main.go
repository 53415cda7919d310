// Command library prints Terraform for Karpenter, built from Go structs:
//
//	go run ./examples/library > main.tf.json
package main

import (
	"flag"
	"log"
	"os"

	"github.com/genhcl/genhcl/infra"
	"github.com/genhcl/genhcl/infra/fargate"
	"github.com/genhcl/genhcl/tf"
)

func main() {
	asHCL := flag.Bool("hcl", false, "print HCL rather than JSON")
	flag.Parse()

	stack := tf.NewStack()
	stack.Variable(tf.Variable{Name: "subnets", Type: "list(string)", Default: tf.TextList("subnet-0123456789abcdef0")})

	karpenter, err := infra.New(infra.Config{
		Cluster:   infra.Cluster{ARN: tf.Text("arn:aws:eks:us-west-2:123456789012:cluster/minimal")},
		Karpenter: infra.Karpenter{Version: "1.14.1"},
		Fargate:   &fargate.Config{SubnetIDs: tf.ListExpr("var.subnets")},
	})
	if err != nil {
		log.Fatal(err)
	}
	for _, warning := range karpenter.Warnings() {
		log.Print(warning)
	}
	karpenter.Interruption.Queue.RetentionSeconds = 600

	stack.Provider(karpenter.Scope.Provider())
	stack.Include(karpenter)
	stack.Output("controller_role", karpenter.Controller.Role.ARN())

	write := stack.WriteJSON
	if *asHCL {
		write = stack.WriteHCL
	}
	if err := write(os.Stdout); err != nil {
		log.Fatal(err)
	}
}
