package config

import (
	"strings"

	"github.com/genhcl/genhcl/infra/iam"
	"github.com/genhcl/genhcl/infra/instanceprofile"
	"github.com/genhcl/genhcl/internal/aws"
	"github.com/genhcl/genhcl/tf"
)

// thing is something that only one Terraform state can own. Of two that try, the
// second fails or, worse, takes it over, and destroys it with its own cluster.
type thing struct{ kind, within, name string }

// claim is a cluster's hold on a thing.
type claim struct {
	thing
	shown         string
	anyAccount    bool // it is not in an AWS account
	field, wayOut string
}

// holdings is all that a cluster claims.
type holdings struct {
	account account
	claims  []claim
}

// holdings leaves out the names that only Terraform knows.
func (c *Cluster) holdings() holdings {
	parts, config, scope := c.Parts, c.config, c.Parts.Scope
	h := holdings{claims: make([]claim, 0, 20)}
	h.account.profile, _ = config.Provider.Profile.Literal()
	if h.account.id, _ = scope.Account.Literal(); h.account.id == "" {
		h.account.id, _ = aws.AccountIn(config.Provider.AssumeRole.RoleARN).Literal()
	}
	partition := scope.Partition
	if partition.IsExpression() {
		partition = tf.Text("aws") // all but certainly
	}
	add := func(kind string, within, name tf.String, field, wayOut string) {
		place, known := within.Literal()
		if text, literal := name.Literal(); literal && known {
			h.claims = append(h.claims, claim{thing: thing{kind, place, text}, shown: text, field: field, wayOut: wayOut})
		}
	}
	// named claims what is called by a field if that is given, and otherwise after name.
	named := func(kind string, within, name, given tf.String, field string) {
		if given.IsZero() {
			add(kind, within, name, "name", "give each cluster a name of its own")
		} else {
			add(kind, within, name, field, "give each its own, or leave it to be derived")
		}
	}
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
	if parts.Install != nil && parts.Install.Controller != nil {
		add("the Helm release of", cluster, tf.Text(parts.Install.Controller.Name), "install", "list a cluster once")
		if kubeconfig, given := config.Install.Kubeconfig, config.Install.Context; !kubeconfig.IsZero() {
			h.claims = append(h.claims, kubeconfigClaim(kubeconfig, given))
		}
	}
	if parts.Nodes.SpotRole != nil {
		add("the account's spot role", partition, tf.Text("AWSServiceRoleForEC2Spot"), "nodes.createSpotRole", "set it for one cluster of each account")
	}
	for _, i := range c.imports {
		kind, _, _ := strings.Cut(i.address, ".")
		add("the imported "+kind, partition, tf.Text(i.id), "terraform.import", "list it under its own cluster")
	}
	if state, ok := c.stateClaim(); ok {
		h.claims = append(h.claims, state)
	}
	return h
}

// kubeconfigClaim keeps two clusters of a fleet from installing through one context.
func kubeconfigClaim(kubeconfig, context tf.String) claim {
	shown := context.Or(tf.Text("that is current")).String()
	return claim{
		thing: thing{"the kubeconfig's context", kubeconfig.String(), shown}, shown: shown, anyAccount: true,
		field: "install.kubeconfig", wayOut: "give each cluster its own install.context",
	}
}
