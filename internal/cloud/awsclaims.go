package cloud

import (
	"github.com/genhcl/genhcl/infra/iam"
	"github.com/genhcl/genhcl/infra/instanceprofile"
	"github.com/genhcl/genhcl/internal/aws"
	"github.com/genhcl/genhcl/tf"
)

func (a onAWS) holdings(s *Setup) Holdings {
	parts, config, scope := a.parts, a.config, a.parts.Scope
	partition := scope.Partition
	if partition.IsExpression() {
		partition = tf.Text("aws") // all but certainly
	}
	h := Holdings{AccountKey: "cluster.arn", Realm: partition, Claims: make([]Claim, 0, 20)}
	h.Account.Profile, _ = config.Provider.Profile.Literal()
	if h.Account.ID, _ = scope.Account.Literal(); h.Account.ID == "" {
		h.Account.ID, _ = aws.AccountIn(config.Provider.AssumeRole.RoleARN).Literal()
	}
	add, named := h.Add, h.named
	role := func(role *iam.Role, given iam.RoleConfig, field string) {
		if !role.Exists() {
			named("the IAM role", partition, role.Name, given.Name, field+".name")
		}
	}
	cluster := tf.Format("%s/%s", scope.Region, scope.ClusterName)

	controller := parts.Controller
	role(controller.Role, config.Controller.Role, "controller.role")
	for _, policy := range controller.Policies {
		named("the IAM policy", partition, policy.Name, config.Controller.PolicyNamePrefix, "controller.policyNamePrefix")
	}
	for _, policy := range controller.Role.InlinePolicies {
		if controller.Role.Exists() {
			named("the IAM inline policy", controller.Role.Name, policy.Name, config.Controller.PolicyNamePrefix, "controller.policyNamePrefix")
		}
	}
	if provider := controller.OIDCProvider; provider != nil {
		const field, wayOut = "cluster.createOidcProvider", "set it for one of them"
		add("the OIDC provider", partition, provider.URL, field, wayOut)
		add("the OIDC provider of", partition, cluster, field, wayOut)
	}
	if controller.Association != nil {
		add("the Pod Identity of", cluster, tf.Text(scope.Namespace+"/"+scope.ServiceAccount), "karpenter.serviceAccount", "list a cluster once")
	}
	if queue := parts.Interruption; queue != nil {
		// Even an existing queue serves one cluster: each controller deletes what it reads.
		if queue.Queue != nil {
			named("the queue", scope.Region, queue.Queue.Name, config.Queue.Name, "queue.name")
		} else {
			named("the queue", scope.Region, queue.Name, config.Queue.ARN, "queue.arn")
		}
		for _, rule := range queue.Rules {
			named("the rule", scope.Region, rule.Name, config.Queue.RuleNamePrefix, "queue.ruleNamePrefix")
		}
	}
	if fargate := parts.Fargate; fargate != nil {
		role(fargate.Role, config.Fargate.Role, "fargate.role")
		named("the Fargate profile", cluster, fargate.Profile.Name, config.Fargate.Name, "fargate.name")
	}
	nodes := func(of *instanceprofile.Identity, given iam.RoleConfig, profile instanceprofile.ProfileConfig, field string) {
		role(of.Role, given, field+".role")
		if of.Profile != nil {
			named("the IAM instance profile", partition, of.Profile.Name, profile.Name, field+".instanceProfile.name")
		}
	}
	nodes(&parts.Nodes.Identity, config.Nodes.Role, config.Nodes.InstanceProfile, "nodes")
	if windows := config.Nodes.Windows; windows != nil {
		nodes(parts.Nodes.Windows, windows.Role, windows.InstanceProfile, "nodes.windows")
	}
	for _, entry := range parts.Access.Entries {
		add("the access entry of", cluster, entry.PrincipalARN, "nodes.access", "set it to none for one of them")
	}
	h.release(s, cluster)
	if parts.Nodes.SpotRole != nil {
		add("the account's spot role", partition, tf.Text("AWSServiceRoleForEC2Spot"), "nodes.createSpotRole", "set it for one cluster of each account")
	}
	h.ignoreCase("the IAM")
	return h
}
