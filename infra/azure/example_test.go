package azure_test

import (
	"fmt"

	"github.com/genhcl/genhcl/infra/azure"
	"github.com/genhcl/genhcl/tf"
)

func Example() {
	karpenter, err := azure.New(azure.Config{
		Cluster: azure.Cluster{
			Name: tf.Text("prod"), Region: tf.Text("westeurope"), SubscriptionID: tf.Expr("var.subscription_id"),
			ResourceGroup:     tf.Text("platform"),
			NodeResourceGroup: tf.Expr("module.aks.node_resource_group"),
			OIDCIssuer:        tf.Expr("module.aks.oidc_issuer_url"),
			KubeletIdentity:   azure.KubeletIdentity{ID: tf.Expr("module.aks.kubelet_identity_id")},
			Network:           azure.Network{CNI: "node-subnet", Dataplane: "azure"},
		},
		Karpenter: azure.Karpenter{Version: "1.14.2"},
		Nodes:     azure.Nodes{SubnetID: tf.Expr("azurerm_subnet.nodes.id")},
	})
	if err != nil {
		fmt.Println(err)
		return
	}
	fmt.Println(karpenter.Controller.ManagedIdentity.Name)
	fmt.Println(karpenter.Controller.Credential.Subject)
	// Output:
	// karpenter-controller-prod-5c2c7e7f
	// system:serviceaccount:kube-system:karpenter
}
