package sqs

import (
	"github.com/genhcl/genhcl/infra/eks"
	"github.com/genhcl/genhcl/infra/iam"
	"github.com/genhcl/genhcl/internal/aws/rules"
	awsscope "github.com/genhcl/genhcl/internal/aws/scope"
	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/tf"
)

// Config configures the interruption queue. The zero Config creates a queue with the default settings.
type Config struct {
	// Enabled creates the queue and its EventBridge rules, and lets the controller read the queue. Without a queue,
	// Karpenter cannot drain a spot node before AWS reclaims it. The default is `true`.
	Enabled *bool `yaml:"enabled"`
	// Name overrides the derived name of the queue.
	Name tf.String `yaml:"name" validate:"omitempty,queuename"`
	// ARN is an existing queue to use, which must be in the cluster's account and region. genhcl then creates no queue
	// policy and no EventBridge rules.
	ARN tf.String `yaml:"arn" validate:"omitempty,queuearn"`
	// KMSKeyARN is the customer managed KMS key that encrypts the new or existing queue. The key's policy must let
	// EventBridge use it. By default SQS encrypts the queue with its own key.
	KMSKeyARN tf.String `yaml:"kmsKeyArn" validate:"omitempty,queuekeyarn"`
	// KMSKeyReuseSeconds is how many seconds SQS reuses a KMS data key. The default is 300.
	KMSKeyReuseSeconds int `yaml:"kmsKeyReuseSeconds" validate:"omitempty,min=60,max=86400"`
	// RetentionSeconds is how many seconds the queue keeps a message. The default is 300.
	RetentionSeconds int `yaml:"retentionSeconds" validate:"omitempty,min=60,max=1209600"`
	// RuleNamePrefix overrides the derived names of the EventBridge rules. Each name is this prefix followed by the
	// kind of event, such as `spot`.
	RuleNamePrefix tf.String `yaml:"ruleNamePrefix" validate:"omitempty,rulenameprefix"`
	// Statements are extra statements for the queue's policy.
	Statements []iam.Statement `yaml:"statements" validate:"dive"`
	// Tags are extra tags for the queue. They override the top-level `tags`.
	Tags tf.Map `yaml:"tags" validate:"tags"`
}

// validate returns all the errors in the config. Karpenter finds its queue by name alone, so an existing queue must be
// in the cluster's account and region.
func (c Config) validate(scope *eks.Scope) error {
	problems, location := check.Struct(c), awsscope.Location(scope)
	problems.Nest("arn", location.Check(c.ARN))
	problems.Nest("kmsKeyArn", location.Check(c.KMSKeyARN))
	problems.Nest("statements",
		iam.ValidateQueuePolicy(c.Statements, location.Partition, allowRules, denyOthers, denyHTTP))
	problems.Nest("tags", rules.TagsFit(c.Tags, scope.Config.Provider.DefaultTags, scope.Config.Tags))

	isSet := map[string]bool{
		"name": !c.Name.IsZero(), "ruleNamePrefix": !c.RuleNamePrefix.IsZero(),
		"kmsKeyReuseSeconds": c.KMSKeyReuseSeconds != 0, "retentionSeconds": c.RetentionSeconds != 0,
		"statements": len(c.Statements) > 0, "tags": !c.Tags.IsEmpty(),
	}
	switch {
	case check.IsOff(c.Enabled):
		isSet["arn"], isSet["kmsKeyArn"] = !c.ARN.IsZero(), !c.KMSKeyARN.IsZero()
		problems.Refuse(isSet, "is set, but queue.enabled is false; remove one")
	case !c.ARN.IsZero():
		problems.Refuse(isSet, "is for a new queue, but queue.arn names an existing one; remove one")
	case c.KMSKeyReuseSeconds != 0 && c.KMSKeyARN.IsZero():
		problems.Addf("kmsKeyReuseSeconds", "needs queue.kmsKeyArn")
	}
	return problems.Err()
}
