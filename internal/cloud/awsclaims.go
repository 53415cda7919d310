package cloud

import (
	"github.com/genhcl/genhcl/infra/instanceprofile"
	awsscope "github.com/genhcl/genhcl/internal/aws/scope"
	"github.com/genhcl/genhcl/tf"
)

func (a *awsCloud) claims(c *Cluster) Claims {
	config, scope := &a.Config, a.Scope
	partition := awsscope.LikelyPartition(scope)
	claims := Claims{AccountKey: "cluster.arn", IDScope: partition, List: make([]Claim, 0, 20)}
	claims.Account.ID, claims.Account.Profile = awsscope.Account(scope)
	cluster := tf.Format("%s/%s", scope.Region, scope.ClusterName)

	controller := a.Controller
	claims.addUnique(controller.Role.Unique, controller.Role.Name)
	for _, policy := range controller.Policies {
		claims.addUnique(policy.Unique, policy.Name)
	}
	for _, policy := range controller.Role.InlinePolicies {
		claims.addUnique(policy.Unique, policy.Name)
	}
	if provider := controller.OIDCProvider; provider != nil {
		const field, fix = "cluster.createOidcProvider", "set it for only one of the clusters"
		claims.Add("the OIDC provider", partition, provider.URL, field, fix)
		claims.Add("the OIDC provider of", partition, cluster, field, fix)
	}
	if controller.Association != nil {
		serviceAccount := tf.Text(scope.Namespace + "/" + scope.ServiceAccount)
		claims.Add("the Pod Identity of", cluster, serviceAccount, "karpenter.serviceAccount", listOnce)
	}
	if queue := a.Interruption; queue != nil {
		// Two clusters cannot share an existing queue either, because each controller deletes the messages that it
		// reads.
		if queue.Queue != nil {
			claims.addNamed("the queue", scope.Region, queue.Queue.Name, config.Queue.Name, "queue.name")
		} else {
			claims.addNamed("the queue", scope.Region, queue.Name, config.Queue.ARN, "queue.arn")
		}
		for _, rule := range queue.Rules {
			claims.addNamed("the rule", scope.Region, rule.Name, config.Queue.RuleNamePrefix, "queue.ruleNamePrefix")
		}
	}
	if fargate := a.Fargate; fargate != nil {
		claims.addUnique(fargate.Role.Unique, fargate.Role.Name)
		claims.addNamed("the Fargate profile", cluster, fargate.Profile.Name, config.Fargate.Name, "fargate.name")
	}
	for _, nodes := range []*instanceprofile.Identity{&a.Nodes.Identity, a.Nodes.Windows} {
		if nodes == nil {
			continue
		}
		claims.addUnique(nodes.Role.Unique, nodes.Role.Name)
		if nodes.Profile != nil {
			claims.addUnique(nodes.Profile.Unique, nodes.Profile.Name)
		}
	}
	for _, entry := range a.Access.Entries {
		const fix = "set it to none for one of the clusters"
		claims.Add("the access entry of", cluster, entry.PrincipalARN, "nodes.access", fix)
	}
	claims.addHelmRelease(c, cluster)
	if spot := a.Nodes.SpotRole; spot != nil {
		name := tf.Text("AWSServiceRoleForEC2Spot")
		claims.Add("the account's spot role", partition, name, spot.Unique.Field, spot.Unique.WayOut)
	}
	claims.ignoreCase("the IAM")
	return claims
}
