package policyeval

import (
	"encoding/json"
	"strings"

	"github.com/genhcl/genhcl/infra/eks"
	"github.com/genhcl/genhcl/infra/iam"
	"github.com/genhcl/genhcl/release"
	"github.com/genhcl/genhcl/tf"
)

// Of returns the statements of one of genhcl's own documents, with any text replaced: old, new, old, new.
func Of(document iam.Document, replacements ...string) ([]Statement, error) {
	text, err := json.Marshal(document)
	if err != nil {
		return nil, err
	}
	statements, err := Parse("genhcl's policy", strings.NewReplacer(replacements...).Replace(string(text)))
	for i := range statements {
		statements[i].Why = document.Statements[i].Why()
	}
	return statements, err
}

// OfRelease returns what a release needs for any cluster, with a {name} in place of each value.
func OfRelease(v release.Version) ([]Statement, error) {
	const partition, region, account, cluster = "aws-us-gov", "us-gov-west-1", "111122223333", "THE-CLUSTER"
	scope, err := eks.NewScope(eks.Config{
		Cluster:   eks.Cluster{ARN: tf.Text("arn:" + partition + ":eks:" + region + ":" + account + ":cluster/" + cluster)},
		Karpenter: eks.Karpenter{Version: v.String()},
	})
	if err != nil {
		return nil, err
	}
	controller, err := iam.NewController(scope, iam.ControllerConfig{}, iam.Targets{NodeRoleARNs: tf.TextList("{nodeRoleArn}"), QueueARN: tf.Text("{queueArn}")})
	if err != nil {
		return nil, err
	}
	return Of(controller.Permissions(), partition, "{partition}", region, "{region}", account, "{account}", cluster, "{cluster}")
}
