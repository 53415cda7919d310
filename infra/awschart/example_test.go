package awschart_test

import (
	"encoding/json"
	"fmt"

	"github.com/genhcl/genhcl/infra/awschart"
	"github.com/genhcl/genhcl/infra/chart"
	"github.com/genhcl/genhcl/infra/eks"
	"github.com/genhcl/genhcl/tf"
)

func ExampleValues() {
	scope, _ := eks.NewScope(eks.Config{
		Cluster:   eks.Cluster{Name: tf.Text("prod"), Region: tf.Text("eu-west-1")},
		Karpenter: eks.Karpenter{Version: "0.31.5"},
	})
	values, _ := awschart.Values(scope, chart.Config{}, awschart.Wiring{QueueName: tf.Text("interruptions")})
	settings, _ := json.Marshal(values[:1])
	fmt.Println(string(settings))
	// Output: {"settings":{"aws":{"clusterName":"prod","interruptionQueueName":"interruptions"}}}
}
