package audit

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/genhcl/genhcl/infra"
	"github.com/genhcl/genhcl/infra/awsauth"
	"github.com/genhcl/genhcl/infra/iam"
	"github.com/genhcl/genhcl/infra/sqs"
	"github.com/genhcl/genhcl/internal/aws"
	"github.com/genhcl/genhcl/internal/policy"
	"github.com/genhcl/genhcl/tf"
)

// Target is the cluster and release that a role is held against.
type Target struct {
	// Role picks a role from a file that has several.
	Role string
	// Parameters are those of CloudFormation templates.
	Parameters map[string]string

	config              infra.Config
	home                aws.ARN // its account may be empty
	cluster, controller string
	issuer              string // empty if the config leaves it to a lookup
}

// NewTarget takes a config and the parts that were made of it. If version is not
// empty, it stands in for the config's releases.
func NewTarget(config infra.Config, parts *infra.Parts, version string) (Target, error) {
	t, scope := Target{config: config}, parts.Scope
	t.cluster, _ = scope.ClusterName.Literal()
	t.home.Partition, _ = scope.Partition.Literal()
	t.home.Region, _ = scope.Region.Literal()
	t.home.Account, _ = scope.Account.Literal()
	t.controller, _ = parts.Controller.Role.Name.Literal()
	issuer, _ := scope.Issuer()
	t.issuer, _ = issuer.Literal()
	if t.cluster == "" || t.home.Region == "" {
		return t, errors.New("audit needs the cluster's name and region as plain text; give cluster.arn, or both")
	}
	if version != "" {
		t.config.Karpenter.Version, t.config.Karpenter.UpgradeFrom = version, ""
	}
	return t, nil
}

// Region returns the cluster's.
func (t Target) Region() string { return t.home.Region }

func (t Target) lacksIssuer() bool {
	return t.issuer == "" && t.config.Controller.Identity != iam.PodIdentity
}

const someAccount = "000000000000"

func (t Target) account() string { return cmp.Or(t.home.Account, someAccount) }

// needs is what generate would give the role.
type needs struct {
	release            string
	permissions, trust []policy.Statement
	notes              []string
}

// named is one of the two things that a config may leave to be derived, and that an
// install which genhcl did not make calls otherwise.
type named struct {
	what, action, key string
	isGiven           bool
	set               func(arn tf.String)
}

func (t Target) needs(s Subject) (needs, error) {
	var n needs
	if t.home.Account == "" {
		switch accounts := accountsIn(s.Statements); len(accounts) {
		case 0:
		case 1:
			t.home.Account = accounts[0]
		default:
			return n, fmt.Errorf("the policies name the accounts %s, and the config none; give cluster.arn", strings.Join(accounts, " and "))
		}
		n.notes = append(n.notes, "The config gives no account, so "+t.account()+" stands for the cluster's.")
	}
	config := t.reduced()
	isText := func(values ...tf.String) bool {
		return slices.ContainsFunc(values, func(v tf.String) bool { _, literal := v.Literal(); return literal })
	}
	things := []named{
		{"node role", "iam:PassRole", "nodes.role.arn", isText(config.Nodes.Role.ARN, config.Nodes.Role.Name), func(arn tf.String) { config.Nodes.Role = iam.RoleConfig{ARN: arn} }},
		{"queue", "sqs:ReceiveMessage", "queue.arn", isText(config.Queue.ARN, config.Queue.Name) || (config.Queue.Enabled != nil && !*config.Queue.Enabled), func(arn tf.String) {
			config.Queue = sqs.Config{ARN: arn, KMSKeyARN: config.Queue.KMSKeyARN}
		}},
	}
	if err := n.build(config); err != nil {
		return n, err
	}
	for _, thing := range things {
		wanted, has := policy.Named(n.permissions, thing.action), policy.Named(s.Statements, thing.action)
		if thing.isGiven || len(has) == 0 || slices.ContainsFunc(has, func(resource string) bool {
			return policy.Matches(resource, wanted[0]) || slices.Contains(wanted, resource)
		}) {
			continue
		}
		own := slices.DeleteFunc(slices.Clone(has), func(arn string) bool { return !slices.Contains(s.defines, arn) || strings.Contains(arn, "${") })
		if len(own) != 1 {
			n.notes = append(n.notes, fmt.Sprintf("The config does not spell out the %s, and the policies name %s. If that is yours, give it as %s.",
				thing.what, strings.Join(has, " and "), thing.key))
			continue
		}
		thing.set(tf.Text(own[0]))
		n.notes = append(n.notes, fmt.Sprintf("The config does not spell out the %s, so it is the file's own: %s.", thing.what, own[0]))
		if err := n.build(config); err != nil {
			return n, err
		}
	}
	return n, nil
}

// reduced keeps of the config what bears on the controller's role, with the cluster spelled out.
func (t Target) reduced() infra.Config {
	given := t.config
	config := infra.Config{Name: given.Name, Karpenter: given.Karpenter, Controller: given.Controller, Queue: given.Queue, Nodes: given.Nodes, IAM: given.IAM}
	config.Cluster = infra.Cluster{
		ARN:        tf.Text(fmt.Sprintf("arn:%s:eks:%s:%s:cluster/%s", t.home.Partition, t.home.Region, t.account(), t.cluster)),
		OIDCIssuer: tf.Text(cmp.Or(t.issuer, "issuer.invalid/id/0")), // with none, the trust is not judged
	}
	config.Controller.Policy, config.Controller.Role = iam.Managed, iam.RoleConfig{TrustStatements: given.Controller.Role.TrustStatements}
	config.Nodes.Access, config.Nodes.ApplyAWSAuth = awsauth.None, nil
	return config
}

func (n *needs) build(config infra.Config) error {
	parts, err := infra.New(config)
	if err != nil {
		return err
	}
	scope := parts.Scope
	if n.release = scope.Release.String(); scope.UpgradeFrom != scope.Release {
		n.release = scope.UpgradeFrom.String() + " and " + n.release
	}
	if n.permissions, err = policy.Of(parts.Controller.Permissions()); err != nil {
		return err
	}
	n.trust, err = policy.Of(parts.Controller.Role.Trust)
	return err
}

// accountsIn returns the accounts of the cluster, roles and queues that statements name.
func accountsIn(statements []policy.Statement) (accounts []string) {
	for _, action := range []string{"eks:DescribeCluster", "iam:PassRole", "iam:GetInstanceProfile", "sqs:ReceiveMessage"} {
		for _, resource := range policy.Named(statements, action) {
			if arn, ok := aws.ParseARN(resource); ok && !slices.Contains(accounts, arn.Account) {
				accounts = append(accounts, arn.Account)
			}
		}
	}
	return accounts
}
