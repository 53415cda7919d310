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
	"github.com/genhcl/genhcl/internal/aws/facts"
	"github.com/genhcl/genhcl/internal/aws/policyeval"
	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/release"
	"github.com/genhcl/genhcl/tf"
)

// Target is the cluster and release that a role is held against.
type Target struct {
	// Role picks a role from a file that has several.
	Role string
	// Parameters are those of CloudFormation templates.
	Parameters map[string]string

	config              infra.Config
	home                facts.ARN // its account may be empty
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

// An account that is not known is ACCOUNT in the report. A config takes only digits.
const (
	anyAccount = "ACCOUNT"
	asDigits   = "000000000000"
)

func (t Target) account() string { return cmp.Or(t.home.Account, anyAccount) }

// needs is what generate would give the role.
type needs struct {
	permissions, trust []policyeval.Statement
	notes              []string
	from, version      release.Version
}

// named is one of the two things that a config may leave to be derived, and that an
// install which genhcl did not make calls otherwise.
type named struct {
	what, action, keys string
	isGiven            bool
	// own holds those that come with the subject.
	own []string
	set func(arn tf.String)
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
	role, queue := &config.Nodes.Role, &config.Queue
	things := []named{
		{"node role", "iam:PassRole", "nodes.role.name, with any path", !role.ARN.IsZero() || !role.Name.IsZero(), s.nodeRoles, func(arn tf.String) { *role = iam.RoleConfig{ARN: arn} }},
		{"queue", "sqs:ReceiveMessage", "queue.name", !queue.ARN.IsZero() || !queue.Name.IsZero() || check.IsOff(queue.Enabled), s.queues, func(arn tf.String) {
			*queue = sqs.Config{ARN: arn, KMSKeyARN: queue.KMSKeyARN}
		}},
	}
	err := n.build(config)
	for _, thing := range things {
		if err == nil && !thing.isGiven && n.standIn(thing, s) {
			err = n.build(config)
		}
	}
	return n, err
}

// standIn sets a thing to the subject's own, if its policies name that and not the derived one.
func (n *needs) standIn(thing named, s Subject) bool {
	derived, has := policyeval.Named(n.permissions, thing.action), policyeval.Named(s.Statements, thing.action)
	if len(has) == 0 || slices.ContainsFunc(has, func(resource string) bool { return resource == "*" || slices.Contains(derived, resource) }) {
		return false
	}
	own := slices.DeleteFunc(slices.Clone(has), func(arn string) bool { return !slices.Contains(thing.own, arn) || strings.Contains(arn, "${") })
	if len(own) != 1 {
		n.notes = append(n.notes, fmt.Sprintf("The config does not name the %s, and the policies name %s. If that is yours, give it as %s.",
			thing.what, strings.Join(has, " and "), thing.keys))
		return false
	}
	thing.set(tf.Text(strings.Replace(own[0], anyAccount, asDigits, 1)))
	n.notes = append(n.notes, fmt.Sprintf("The config does not name the %s, so it is the file's own: %s.", thing.what, own[0]))
	return true
}

// reduced keeps of the config what bears on the controller's role, with the cluster spelled out.
func (t Target) reduced() infra.Config {
	given := t.config
	config := infra.Config{Name: given.Name, Karpenter: given.Karpenter, Controller: given.Controller, Queue: given.Queue, Nodes: given.Nodes, IAM: given.IAM}
	config.Cluster = infra.Cluster{
		ARN:        tf.Text(fmt.Sprintf("arn:%s:eks:%s:%s:cluster/%s", t.home.Partition, t.home.Region, cmp.Or(t.home.Account, asDigits), t.cluster)),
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
	n.from, n.version = parts.Scope.UpgradeFrom, parts.Scope.Release
	spelling := []string{":" + asDigits + ":", ":" + anyAccount + ":"}
	if n.permissions, err = policyeval.Of(parts.Controller.Permissions(), spelling...); err != nil {
		return err
	}
	n.trust, err = policyeval.Of(parts.Controller.Role.Trust, spelling...)
	return err
}

// accountsIn returns the accounts of the cluster, roles and queues that statements name.
func accountsIn(statements []policyeval.Statement) (accounts []string) {
	for _, action := range []string{"eks:DescribeCluster", "iam:PassRole", "iam:GetInstanceProfile", "sqs:ReceiveMessage"} {
		for _, resource := range policyeval.Named(statements, action) {
			if arn, ok := facts.ParseARN(resource); ok && !slices.Contains(accounts, arn.Account) {
				accounts = append(accounts, arn.Account)
			}
		}
	}
	return accounts
}
