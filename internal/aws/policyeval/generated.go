package policyeval

import (
	"cmp"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/genhcl/genhcl/infra/eks"
	"github.com/genhcl/genhcl/infra/iam"
	"github.com/genhcl/genhcl/release"
	"github.com/genhcl/genhcl/tf"
)

// FromDocument returns the statements of a policy that genhcl generates. A Terraform expression becomes an unknown
// value, ${...}. replacements are pairs of old and new text, which are applied to resources, principals and conditions.
func FromDocument(document iam.Document, replacements ...string) []Statement {
	c := converter{strings.NewReplacer(replacements...)}
	statements := make([]Statement, len(document.Statements))
	for i, s := range document.Statements {
		statements[i] = Statement{
			Sid:          s.Sid,
			Effect:       string(cmp.Or(s.Effect, iam.Allow)),
			Principal:    c.principals(s.Principal),
			NotPrincipal: c.principals(s.NotPrincipal),
			Action:       append(Strings(nil), s.Action...),
			NotAction:    append(Strings(nil), s.NotAction...),
			Resource:     c.list(s.Resource),
			NotResource:  c.list(s.NotResource),
			Condition:    c.conditions(s.Condition),
			Source:       statementSource("genhcl's policy", i, s.Sid),
			Why:          s.Why(),
		}
	}
	return statements
}

// converter turns Terraform values into strings, and applies the replacements of [FromDocument].
type converter struct{ replacer *strings.Replacer }

// text normalizes to Unicode NFC, as Terraform does with every string before it reaches AWS.
func (c converter) text(s tf.String) string { return c.replacer.Replace(norm.NFC.String(s.String())) }

func (c converter) list(list tf.List) (values Strings) {
	items, hasItems := list.Items()
	if !hasItems {
		items = []tf.String{list.Expression()}
	}
	for _, item := range items {
		values = append(values, c.text(item))
	}
	return values
}

func (c converter) principals(p iam.Principal) Principals {
	if p.Anyone {
		return Principals{"AWS": {"*"}}
	}
	principals := Principals{}
	for kind, names := range map[string]tf.List{"AWS": p.AWS, "Service": p.Service, "Federated": p.Federated} {
		if !names.IsEmpty() {
			principals[kind] = c.list(names)
		}
	}
	return principals
}

func (c converter) conditions(list []iam.Condition) Conditions {
	conditions := Conditions{}
	for _, condition := range list {
		if conditions[condition.Operator] == nil {
			conditions[condition.Operator] = map[string]Strings{}
		}
		conditions[condition.Operator][c.text(condition.Key)] = c.list(condition.Values)
	}
	return conditions
}

// ForRelease returns the controller's policy for a Karpenter release. Values that depend on the cluster appear as
// placeholders, such as {region}.
func ForRelease(v release.Version) ([]Statement, error) {
	// eks.NewScope accepts only a valid ARN. So the policy is built for a made-up cluster, and the made-up values are
	// then replaced with placeholders.
	const partition, region, account, cluster = "aws-us-gov", "us-gov-west-1", "111122223333", "THE-CLUSTER"
	const arn = "arn:" + partition + ":eks:" + region + ":" + account + ":cluster/" + cluster
	scope, err := eks.NewScope(eks.Config{
		Cluster:   eks.Cluster{ARN: tf.Text(arn)},
		Karpenter: eks.Karpenter{Version: v.String()},
	})
	if err != nil {
		return nil, err
	}
	targets := iam.Targets{NodeRoleARNs: tf.TextList("{nodeRoleArn}"), QueueARN: tf.Text("{queueArn}")}
	controller, err := iam.NewController(scope, iam.ControllerConfig{}, targets)
	if err != nil {
		return nil, err
	}
	return FromDocument(controller.Permissions(),
		partition, "{partition}", region, "{region}", account, "{account}", cluster, "{cluster}"), nil
}
