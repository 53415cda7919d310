// Package sqs builds the queue that tells Karpenter when an instance is about to be interrupted, and the EventBridge
// rules that send events to the queue. Start at [New]. The queue's policy is in policy.go.
package sqs

import (
	"cmp"

	"github.com/genhcl/genhcl/infra/eks"
	"github.com/genhcl/genhcl/internal/aws/facts"
	awsscope "github.com/genhcl/genhcl/internal/aws/scope"
	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/tf"
)

// Queue is an aws_sqs_queue.
type Queue struct {
	tf.Meta
	Name               tf.String `tf:"name"`
	RetentionSeconds   int       `tf:"message_retention_seconds"`
	ManagedEncryption  bool      `tf:"sqs_managed_sse_enabled"`
	KMSKeyARN          tf.String `tf:"kms_master_key_id"`
	KMSKeyReuseSeconds int       `tf:"kms_data_key_reuse_period_seconds"`
	Tags               tf.Map    `tf:"tags"`
}

// TerraformType implements [tf.Resource].
func (*Queue) TerraformType() string { return "aws_sqs_queue" }

// ARN returns a Terraform reference to the queue's ARN.
func (q *Queue) ARN() tf.String { return tf.Ref(q, "arn") }

// URL returns a Terraform reference to the queue's URL.
func (q *Queue) URL() tf.String { return tf.Ref(q, "url") }

// NameRef returns a Terraform reference to the queue's name. A resource that uses it waits for the queue.
func (q *Queue) NameRef() tf.String { return tf.Ref(q, "name") }

// Interruption is the interruption queue, with its policy and its EventBridge rules.
type Interruption struct {
	// Name, ARN and URL identify the queue, whether it is new or existing.
	Name, ARN, URL tf.String
	// PlannedARN is the queue's ARN built from its name, so that it is known in the first plan.
	PlannedARN tf.String

	// Queue, Policy, Rules and Targets are nil for an existing queue.
	Queue   *Queue
	Policy  *Policy
	Rules   []*Rule
	Targets []*Target

	scope *eks.Scope
}

// defaultRetentionSeconds is short, because an interruption notice is useless after the instance has terminated.
const defaultRetentionSeconds = 300

// New validates config, and returns the queue with the rules that the scope's release needs. It returns nil if the
// config turns the queue off.
func New(scope *eks.Scope, config Config) (*Interruption, error) {
	if scope == nil {
		return nil, scope.Err()
	}
	err := cmp.Or(config.validate(scope), scope.Err())
	if err != nil || check.IsOff(config.Enabled) {
		return nil, err
	}
	if arn := config.ARN; !arn.IsZero() {
		name := facts.QueueNameIn(arn)
		url := facts.QueueURL(awsscope.Host(scope, "sqs"), facts.AccountIn(arn), name)
		return &Interruption{Name: name, ARN: arn, URL: url, PlannedARN: arn}, nil
	}

	queue := &Queue{
		Meta:               scope.Meta("interruption"),
		Name:               awsscope.Name(scope, config.Name, "interruption", "queue", facts.MaxQueueName),
		RetentionSeconds:   cmp.Or(config.RetentionSeconds, defaultRetentionSeconds),
		ManagedEncryption:  config.KMSKeyARN.IsZero(),
		KMSKeyARN:          config.KMSKeyARN,
		KMSKeyReuseSeconds: config.KMSKeyReuseSeconds,
		Tags:               scope.Tags(config.Tags),
	}
	queue.Comment = "Tells Karpenter when an instance is about to be interrupted, so that it can drain the node first."
	// The IAM policies are written for the cluster's region and account. A module or a fragment uses the user's AWS
	// provider, which may point elsewhere.
	queue.Lifecycle.Postconditions = []tf.Condition{{
		Test: tf.Call("startswith", tf.Expr("self.arn"), scope.ARN("sqs", tf.Text(""))),
		Message: tf.Format("The AWS provider must be for the cluster's region and account, %s and %s.",
			scope.Region, scope.Account),
	}}
	i := &Interruption{
		Name: queue.NameRef(), ARN: queue.ARN(), URL: queue.URL(),
		PlannedARN: awsscope.NamedARN(scope, "interruption-queue", scope.ARN("sqs", queue.Name)),
		Queue:      queue, Rules: newRules(scope, config.RuleNamePrefix), scope: scope,
	}
	i.Policy = i.newPolicy(config)
	if len(config.Statements) > 0 {
		if err := checkLimits(i.Policy.Document); err != nil {
			return nil, check.Under("statements", err)
		}
	}
	for _, rule := range i.Rules {
		i.Targets = append(i.Targets, i.newTarget(rule))
	}
	return i, nil
}

// AddTo implements [tf.Component].
func (i *Interruption) AddTo(stack *tf.Stack) {
	if i == nil || i.Queue == nil {
		return
	}
	stack.Include(i.scope)
	stack.Add(i.Queue, i.Policy)
	for n := range max(len(i.Rules), len(i.Targets)) { // each target follows its rule
		if n < len(i.Rules) {
			stack.Add(i.Rules[n])
		}
		if n < len(i.Targets) {
			stack.Add(i.Targets[n])
		}
	}
}
