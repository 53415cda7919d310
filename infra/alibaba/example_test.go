package alibaba_test

import (
	"fmt"

	"github.com/genhcl/genhcl/infra/alibaba"
	"github.com/genhcl/genhcl/tf"
)

func Example() {
	karpenter, err := alibaba.New(alibaba.Config{
		Name: tf.Text("prod"),
		Cluster: alibaba.Cluster{
			ID: tf.Expr("alicloud_cs_managed_kubernetes.prod.id"), Region: tf.Text("cn-hangzhou"),
			OIDCProviderARN: tf.Expr("alicloud_cs_managed_kubernetes.prod.rrsa_metadata[0].ram_oidc_provider_arn"),
			OIDCIssuer:      tf.Expr("alicloud_cs_managed_kubernetes.prod.rrsa_metadata[0].rrsa_oidc_issuer_url"),
		},
		Karpenter: alibaba.Karpenter{Version: "0.2.4"},
	})
	if err != nil {
		fmt.Println(err)
		return
	}
	fmt.Println(karpenter.Controller.Role.Name)
	// Output: karpenter-controller-prod-4c71a639
}
