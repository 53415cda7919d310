package sqs

import (
	"slices"

	"github.com/genhcl/genhcl/infra/eks"
	"github.com/genhcl/genhcl/infra/iam"
	"github.com/genhcl/genhcl/internal/aws/rules"
	awsscope "github.com/genhcl/genhcl/internal/aws/scope"
	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/tf"
)

// Config configures the interruption queue. The zero Config creates one.
type Config struct {
	// Enabled makes the queue, its rules and the controller's rights on it. Without
	// them spot nodes vanish undrained. The default is `true`.
	Enabled *bool `yaml:"enabled"`
	// Name replaces the derived name.
	Name tf.String `yaml:"name" validate:"omitempty,queuename"`
	// ARN is an existing queue, in the cluster's account and region. Its policy and
	// rules are its owner's.
	ARN tf.String `yaml:"arn" validate:"omitempty,queuearn"`
	// KMSKeyARN is a customer key that encrypts the queue, new or existing. The key's
	// policy must admit EventBridge. Without one, SQS encrypts with a key of its own.
	KMSKeyARN tf.String `yaml:"kmsKeyArn" validate:"omitempty,queuekeyarn"`
	// KMSKeyReuseSeconds is how long SQS reuses a data key. The default is 300.
	KMSKeyReuseSeconds int `yaml:"kmsKeyReuseSeconds" validate:"omitempty,min=60,max=86400"`
	// RetentionSeconds is how long a message is kept. The default is 300.
	RetentionSeconds int `yaml:"retentionSeconds" validate:"omitempty,min=60,max=1209600"`
	// RuleNamePrefix replaces the rules' derived names. It is followed by the event,
	// such as `spot`.
	RuleNamePrefix tf.String `yaml:"ruleNamePrefix" validate:"omitempty,rulenameprefix"`
	// Statements are further statements for the queue's policy.
	Statements []iam.Statement `yaml:"statements" validate:"dive"`
	// Tags are laid over the common tags, for the queue.
	Tags tf.Map `yaml:"tags" validate:"tags"`
}

// admitsOtherSenders reports whether a statement allows sending. The policy then
// lacks its Deny of other senders, which would overrule that statement.
func (c Config) admitsOtherSenders() bool {
	return slices.ContainsFunc(c.Statements, func(s iam.Statement) bool { return s.Allows(sendMessage) })
}

// validate reports every error in the config. Karpenter finds its queue by
// name alone, so an existing one must be in the cluster's account and region.
func (c Config) validate(scope *eks.Scope) error {
	problems, home := check.Struct(c), awsscope.Home(scope)
	problems.Nest("arn", home.Check(c.ARN))
	problems.Nest("kmsKeyArn", home.Check(c.KMSKeyARN))
	problems.Nest("statements", iam.ValidateQueuePolicy(c.Statements, home.Partition, allowRules, denyOthers, denyHTTP))
	problems.Nest("tags", rules.TagsFit(c.Tags, scope.Config.Provider.DefaultTags, scope.Config.Tags))

	unused := map[string]bool{
		"name": !c.Name.IsZero(), "kmsKeyReuseSeconds": c.KMSKeyReuseSeconds != 0, "retentionSeconds": c.RetentionSeconds != 0,
		"ruleNamePrefix": !c.RuleNamePrefix.IsZero(), "statements": len(c.Statements) > 0, "tags": !c.Tags.IsEmpty(),
	}
	switch {
	case check.IsOff(c.Enabled):
		unused["arn"], unused["kmsKeyArn"] = !c.ARN.IsZero(), !c.KMSKeyARN.IsZero()
		problems.Refuse(unused, "is set, but queue.enabled is false; remove one")
	case !c.ARN.IsZero():
		problems.Refuse(unused, "is for a new queue, but queue.arn names an existing one; remove one")
	case c.KMSKeyReuseSeconds != 0 && c.KMSKeyARN.IsZero():
		problems.Addf("kmsKeyReuseSeconds", "needs queue.kmsKeyArn")
	}
	return problems.Err()
}
