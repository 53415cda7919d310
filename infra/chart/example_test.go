package chart_test

import (
	"fmt"

	"github.com/genhcl/genhcl/infra"
	"github.com/genhcl/genhcl/infra/chart"
	"github.com/genhcl/genhcl/infra/nodepool"
	"github.com/genhcl/genhcl/tf"
)

func Example() {
	karpenter, err := infra.New(infra.Config{
		Cluster:   infra.Cluster{ARN: tf.Text("arn:aws:eks:eu-west-1:111122223333:cluster/prod")},
		Karpenter: infra.Karpenter{Version: "1.14.1"},
		Install:   &chart.Config{Kubeconfig: tf.Text("~/.kube/config"), Replicas: new(3)},
		NodePools: map[string]nodepool.Spec{"default": {}},
	})
	if err != nil {
		fmt.Println(err)
		return
	}
	install := karpenter.Install
	fmt.Println(install.CRDs.Name, install.Controller.Name, install.Nodes.Name)
	for _, file := range karpenter.Root().Files() {
		fmt.Println(file.Name)
	}
	// Output:
	// karpenter-crd karpenter karpenter-nodes
	// karpenter-values/controller.yaml
	// karpenter-values/class-default.yaml
	// karpenter-values/pool-default.yaml
	// karpenter-nodes/Chart.yaml
	// karpenter-nodes/templates/objects.yaml
	// karpenter-guard/Chart.yaml
	// karpenter-guard/templates/cluster.yaml
	// karpenter-guard/templates/drain.yaml
	// karpenter-guard/templates/handover.yaml
}
