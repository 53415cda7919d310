package infra_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/genhcl/genhcl/infra"
	"github.com/genhcl/genhcl/infra/nodepool"
	"github.com/genhcl/genhcl/tf"
)

func withPool(pool nodepool.Spec) infra.Config {
	return infra.Config{
		Karpenter: infra.Karpenter{Version: "1.14.1"}, NodePools: map[string]nodepool.Spec{"default": pool},
	}
}

func ExampleNewModule_inputs() {
	weight := tf.Variable{Name: "weight", Default: tf.Number(10)}
	parts, err := infra.NewModule(infra.Config{
		Karpenter: infra.Karpenter{Version: "1.14.1"},
		NodePools: map[string]nodepool.Spec{"default": {Expressions: map[string]tf.String{"weight": weight.Ref()}}},
		Variables: []tf.Variable{weight},
	})
	if err != nil {
		panic(err)
	}
	addresses, _ := parts.Module().Addresses()
	fmt.Println(slices.Contains(addresses, "var.weight"))
	// Output: true
}

func TestAnExpressionNeedsAFieldThatTakesIt(t *testing.T) {
	for key, message := range map[string]string{
		"wieght": "no such field", "template.spec.taints[1].key": "no such field", "": "no such field",
		"limits": "takes an expression itself", "template.spec.nodeClassRef.name": "because",
		"disruption": "as a whole",
	} {
		pool := nodepool.Spec{Expressions: map[string]tf.String{key: tf.Expr("1")}}
		pool.Template.Spec.Taints = []nodepool.Taint{{Key: "a", Effect: "NoSchedule"}}
		_, err := infra.NewModule(withPool(pool))
		require.ErrorContains(t, err, message, key)
	}
}

func TestAnExpressionLeavesTheCallersSpecAlone(t *testing.T) {
	pool := nodepool.Spec{Expressions: map[string]tf.String{"template.spec.taints[0].key": tf.Expr(`"b"`)}}
	pool.Template.Spec.Taints = []nodepool.Taint{{Key: "a", Effect: "NoSchedule"}}
	_, err := infra.NewModule(withPool(pool))
	require.NoError(t, err)
	assert.Equal(t, "a", pool.Template.Spec.Taints[0].Key)
}

func TestTheCostOfAnUnknownNumberOfReplicasIsUnknown(t *testing.T) {
	parts, err := infra.NewModule(withPool(nodepool.Spec{Expressions: map[string]tf.String{"replicas": tf.Expr("1")}}))
	require.NoError(t, err)
	assert.Nil(t, parts.Pools()[0].MonthlyCost)
	assert.False(t, parts.Pools()[0].Unlimited)
}
