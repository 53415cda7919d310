package cloud

import (
	"github.com/genhcl/genhcl/infra/instanceprofile"
	awsscope "github.com/genhcl/genhcl/internal/aws/scope"
	"github.com/genhcl/genhcl/tf"
)

func (a onAWS) holdings(s *Setup) Holdings {
	parts, config, scope := a.parts, a.config, a.parts.Scope
	partition := awsscope.LikelyPartition(scope)
	h := Holdings{AccountKey: "cluster.arn", Realm: partition, Claims: make([]Claim, 0, 20)}
	h.Account.ID, h.Account.Profile = awsscope.Account(scope)
	add, named, unique := h.Add, h.named, h.unique
	cluster := tf.Format("%s/%s", scope.Region, scope.ClusterName)

	controller := parts.Controller
	unique(controller.Role.Unique, controller.Role.Name)
	for _, policy := range controller.Policies {
		unique(policy.Unique, policy.Name)
	}
	for _, policy := range controller.Role.InlinePolicies {
		unique(policy.Unique, policy.Name)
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
		unique(fargate.Role.Unique, fargate.Role.Name)
		named("the Fargate profile", cluster, fargate.Profile.Name, config.Fargate.Name, "fargate.name")
	}
	for _, nodes := range []*instanceprofile.Identity{&parts.Nodes.Identity, parts.Nodes.Windows} {
		if nodes == nil {
			continue
		}
		unique(nodes.Role.Unique, nodes.Role.Name)
		if nodes.Profile != nil {
			unique(nodes.Profile.Unique, nodes.Profile.Name)
		}
	}
	for _, entry := range parts.Access.Entries {
		add("the access entry of", cluster, entry.PrincipalARN, "nodes.access", "set it to none for one of them")
	}
	h.release(s, cluster)
	if spot := parts.Nodes.SpotRole; spot != nil {
		add("the account's spot role", partition, tf.Text("AWSServiceRoleForEC2Spot"), spot.Unique.Field, spot.Unique.WayOut)
	}
	h.ignoreCase("the IAM")
	return h
}
