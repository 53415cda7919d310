// Command library shows how to use genhcl as a Go library. It writes one Terraform stack with two EKS clusters in two
// regions. Each cluster has its own VPC and the AWS resources that Karpenter needs. Start reading at addSite.
//
//	go run ./examples/library -out terraform
package main

import (
	"flag"
	"log"

	"github.com/genhcl/genhcl"
	"github.com/genhcl/genhcl/infra"
	"github.com/genhcl/genhcl/infra/eks"
	"github.com/genhcl/genhcl/infra/fargate"
	"github.com/genhcl/genhcl/tf"
)

func main() {
	out := flag.String("out", "terraform", "the folder to write to")
	format := flag.String("format", "json", "json or hcl")
	flag.Parse()

	// The module has no other files, so have the stack check that it declares everything that an expression refers to.
	stack := &tf.Stack{Complete: true}
	for _, place := range []site{{"east", "us-east-1"}, {"west", "us-west-2"}} {
		if err := addSite(stack, place); err != nil {
			log.Fatal(err)
		}
	}

	result, err := genhcl.WriteStack(stack, genhcl.StackOptions{Out: *out, Format: *format})
	if err != nil {
		log.Fatal(err)
	}
	log.Printf("%+v", result)
}

// addSite adds the network, the cluster and Karpenter's resources for one region.
func addSite(stack *tf.Stack, at site) error {
	subnets := addNetwork(stack, at)
	cluster := addCluster(stack, at, subnets)

	karpenter, err := infra.New(infra.Config{
		Prefix:   "karpenter_" + at.name,
		Provider: eks.ProviderConfig{Alias: at.name},
		Cluster: infra.Cluster{
			Name:               tf.Ref(cluster, "name"),
			Region:             tf.Text(at.region),
			OIDCIssuer:         tf.Ref(cluster, "identity[0].oidc[0].issuer"),
			CreateOIDCProvider: true,
		},
		Karpenter: infra.Karpenter{Version: "1.14.1"},
		Fargate:   &fargate.Config{SubnetIDs: subnets},
	})
	if err != nil {
		return err
	}
	for _, warning := range karpenter.Warnings() {
		log.Print(warning)
	}
	// You can change any resource until the stack is written.
	karpenter.Interruption.Queue.RetentionSeconds = 600

	stack.Provider(karpenter.Provider)
	stack.Include(karpenter)
	stack.Output(at.name+"_controller_role_arn", karpenter.Controller.Role.ARN())
	stack.Output(at.name+"_queue_arn", karpenter.Interruption.ARN)
	return nil
}
