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
	"github.com/genhcl/genhcl/internal/command"
	"github.com/genhcl/genhcl/internal/config"
	"github.com/genhcl/genhcl/release"
	"github.com/genhcl/genhcl/tf"
)

// Target describes the cluster and the Karpenter release that the audited role must work for.
type Target struct {
	// Role is the value of --role: the role to read from AWS, or to pick from the files. If it is empty, that is the
	// config's controller role.
	Role string
	// Parameters contains values for the parameters of CloudFormation templates.
	Parameters map[string]string

	config infra.Config
	// location has the cluster's partition, region and account. The account is empty if the config does not set it.
	location                facts.ARN
	cluster, controllerRole string
	// issuer is the cluster's OIDC issuer. It is empty if Terraform will look the issuer up during the plan.
	issuer string
	// upgradeFrom is the config's karpenter.version if the audit is for a version that the config does not have.
	upgradeFrom string
}

// TargetForCluster returns the [Target] for a cluster of a config, or an error if the cluster is not on AWS. If version
// is not the zero value, it replaces both karpenter.version and karpenter.upgradeFrom.
func TargetForCluster(cluster *config.Cluster, version release.Version) (Target, error) {
	if _, _, onAWS := cluster.OnAWS(); !onAWS {
		return Target{}, fmt.Errorf("audit is for AWS only, and this cluster is on %s", cluster.Info().Name)
	}
	settings, parts, err := command.Inputs{}.Apply(cluster)
	if err != nil {
		return Target{}, err
	}
	var upgradeFrom string
	if version != (release.Version{}) {
		// The version 1.14 stands for any of its patches.
		isAudited := func(v release.Version) bool { return v == version || v.Minor() == version.String() }
		if !isAudited(parts.Scope.Release) && !isAudited(parts.Scope.UpgradeFrom) {
			upgradeFrom = parts.Scope.Release.String()
		}
		settings.Karpenter.Version, settings.Karpenter.UpgradeFrom = version.String(), ""
	}
	t, err := NewTarget(settings, parts)
	t.upgradeFrom = upgradeFrom
	return t, err
}

// NewTarget returns the target for a config and the parts that [infra.New] built from it.
func NewTarget(settings infra.Config, parts *infra.Parts) (Target, error) {
	t, scope := Target{config: settings}, parts.Scope
	t.cluster, _ = scope.ClusterName.Literal()
	t.location.Partition, _ = scope.Partition.Literal()
	t.location.Region, _ = scope.Region.Literal()
	t.location.Account, _ = scope.Account.Literal()
	t.controllerRole, _ = parts.Controller.Role.Name.Literal()
	issuer, _ := scope.Issuer()
	t.issuer, _ = issuer.Literal()
	if t.cluster == "" || t.location.Region == "" {
		return t, errors.New("audit needs the cluster's name and region as literal values, and the config leaves " +
			"one to an expression or a module's input; set cluster.arn, or cluster.name and cluster.region")
	}
	return t, nil
}

// Region returns the cluster's region.
func (t Target) Region() string { return t.location.Region }

// LiveRole returns the name or the ARN of the role to read from AWS.
func (t Target) LiveRole() (string, error) {
	if role := cmp.Or(t.Role, t.controllerRole); role != "" {
		return role, nil
	}
	return "", errors.New("only Terraform knows the name of the config's controller role, which comes from an " +
		"expression; give --role NAME, or a file")
}

// lacksIssuer reports whether the trust policy needs the cluster's OIDC issuer, and the issuer is not known.
func (t Target) lacksIssuer() bool {
	return t.issuer == "" && t.config.Controller.Identity != iam.PodIdentity
}

// If the AWS account ID is not known, the report shows accountPlaceholder. A config accepts only digits as an account
// ID, so the policy is built with dummyAccount, which is then replaced with accountPlaceholder.
const (
	accountPlaceholder = "ACCOUNT"
	dummyAccount       = "000000000000"
)

func (t Target) account() string { return cmp.Or(t.location.Account, accountPlaceholder) }

// requirements contains the policies that genhcl would generate for the controller's role.
type requirements struct {
	permissions, trust []policyeval.Statement
	// upgradeFrom equals release if the config does not set karpenter.upgradeFrom.
	release, upgradeFrom release.Version
	// otherNodeRoles has the ARNs of nodes.windows and nodes.roles.
	otherNodeRoles []string
	// notes tells the user which values came from the audited policies instead of the config.
	notes []string
}

// namedResource describes the node role or the queue. If the config does not name the resource, genhcl uses a default
// name. An installation that genhcl did not create probably uses a different name.
type namedResource struct {
	description string
	// action is an action that the controller's policy allows only on this resource.
	action string
	// configKey is the key that a note tells the user to set.
	configKey string
}

var (
	nodeRoleResource = namedResource{"node role", "iam:PassRole", "nodes.role.name (with the role's path)"}
	queueResource    = namedResource{"queue", "sqs:ReceiveMessage", "queue.name"}
)

// requirements builds the policies that the role needs. If the config does not set the account, the node role or the
// queue, the value is taken from the role's policies, if they leave no doubt about the value.
func (t Target) requirements(role RolePolicies) (requirements, error) {
	var r requirements
	if t.location.Account == "" {
		accounts := accountsIn(role.Statements)
		if len(accounts) > 1 {
			return r, fmt.Errorf("the policies name the accounts %s, and the config does not say which account "+
				"the cluster is in; set cluster.arn", strings.Join(accounts, " and "))
		}
		if len(accounts) == 1 {
			t.location.Account = accounts[0]
		}
		r.notes = append(r.notes, "The config sets no account, so the report uses "+t.account()+".")
	}
	settings := t.controllerConfig()
	nodeRole, queue := &settings.Nodes.Role, &settings.Queue
	err := r.build(settings)
	if err == nil && nodeRole.ARN.IsZero() && nodeRole.Name.IsZero() {
		if arn, found := r.findARN(nodeRoleResource, role.Statements, role.nodeRoles); found {
			*nodeRole = iam.RoleConfig{ARN: arn}
			err = r.build(settings)
		}
	}
	if err == nil && queue.ARN.IsZero() && queue.Name.IsZero() && !check.IsOff(queue.Enabled) {
		if arn, found := r.findARN(queueResource, role.Statements, role.queues); found {
			*queue = sqs.Config{ARN: arn, KMSKeyARN: queue.KMSKeyARN}
			err = r.build(settings)
		}
	}
	return r, err
}

// findARN looks for the ARN of the node role or queue when the statements do not use genhcl's default name. inFiles
// lists the ARNs of the node roles or queues that the audited files define. If the statements name exactly one ARN from
// inFiles, findARN returns that ARN. Otherwise it adds a note that tells the user which config key to set.
func (r *requirements) findARN(
	resource namedResource, statements []policyeval.Statement, inFiles []string,
) (arn tf.String, found bool) {
	derived := policyeval.AllowedResources(r.permissions, resource.action)
	allowed := slices.DeleteFunc(policyeval.AllowedResources(statements, resource.action),
		func(arn string) bool { return slices.Contains(r.otherNodeRoles, arn) })
	coversDerived := func(arn string) bool { return arn == "*" || slices.Contains(derived, arn) }
	if len(allowed) == 0 || slices.ContainsFunc(allowed, coversDerived) {
		return tf.String{}, false
	}
	defined := slices.DeleteFunc(slices.Clone(allowed), func(arn string) bool {
		return !slices.Contains(inFiles, arn) || strings.Contains(arn, "${")
	})
	if len(defined) != 1 {
		r.notes = append(r.notes, fmt.Sprintf(
			"The config does not name the %s, and the policies name %s. If that is correct, set %s.",
			resource.description, strings.Join(allowed, " and "), resource.configKey))
		return tf.String{}, false
	}
	r.notes = append(r.notes, fmt.Sprintf(
		"The config does not name the %s, so the audit uses %s from the file.",
		resource.description, defined[0]))
	return tf.Text(strings.Replace(defined[0], accountPlaceholder, dummyAccount, 1)), true
}

// controllerConfig returns only the parts of the config that affect the controller's policies. The cluster's ARN and
// issuer are literal values, so that the policies do not depend on Terraform lookups.
func (t Target) controllerConfig() infra.Config {
	arn := fmt.Sprintf("arn:%s:eks:%s:%s:cluster/%s",
		t.location.Partition, t.location.Region, cmp.Or(t.location.Account, dummyAccount), t.cluster)
	issuer := cmp.Or(t.issuer, "issuer.invalid/id/0") // if the issuer is not known, the trust policy is not compared
	settings := infra.Config{
		Name:       t.config.Name,
		Cluster:    infra.Cluster{ARN: tf.Text(arn), OIDCIssuer: tf.Text(issuer)},
		Karpenter:  t.config.Karpenter,
		Controller: t.config.Controller,
		Queue:      t.config.Queue,
		Nodes:      t.config.Nodes,
		IAM:        t.config.IAM,
	}
	settings.Controller.Policy = iam.Managed
	settings.Controller.Role = iam.RoleConfig{TrustStatements: t.config.Controller.Role.TrustStatements}
	settings.Nodes.Access, settings.Nodes.ApplyAWSAuth = awsauth.None, nil
	return settings
}

func (r *requirements) build(settings infra.Config) error {
	parts, err := infra.New(settings)
	if err != nil {
		return err
	}
	const dummy, placeholder = ":" + dummyAccount + ":", ":" + accountPlaceholder + ":"
	r.permissions = policyeval.FromDocument(parts.Controller.Permissions(), dummy, placeholder)
	r.trust = policyeval.FromDocument(parts.Controller.Role.Trust, dummy, placeholder)
	r.otherNodeRoles = nil
	for _, identity := range parts.Nodes.All()[1:] {
		arn := identity.Role.PlannedARN(parts.Scope).String()
		r.otherNodeRoles = append(r.otherNodeRoles, strings.Replace(arn, dummy, placeholder, 1))
	}
	r.release, r.upgradeFrom = parts.Scope.Release, parts.Scope.UpgradeFrom
	return nil
}

// accountsIn returns the account IDs in the ARNs of the clusters, roles, instance profiles and queues that the
// statements allow access to.
func accountsIn(statements []policyeval.Statement) (accounts []string) {
	actions := []string{"eks:DescribeCluster", "iam:PassRole", "iam:GetInstanceProfile", "sqs:ReceiveMessage"}
	for _, action := range actions {
		for _, resource := range policyeval.AllowedResources(statements, action) {
			if arn, ok := facts.ParseARN(resource); ok && !slices.Contains(accounts, arn.Account) {
				accounts = append(accounts, arn.Account)
			}
		}
	}
	return accounts
}
