package azure

import (
	"maps"
	"slices"
	"strings"

	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/internal/warning"
	"github.com/genhcl/genhcl/tf"
)

func (c Config) validate() check.Problems {
	problems := check.Struct(c)
	problems.Nest("terraform.provider", check.Struct(c.Provider).Err())
	problems.Nest("cluster.network", c.Cluster.Network.validate())
	if equalFold(c.Cluster.ResourceGroup, c.Cluster.NodeResourceGroup) {
		problems.Addf("cluster.nodeResourceGroup", "is the cluster's own group; "+
			"use the group that AKS created for the nodes, whose name usually starts with MC_")
	}
	_, literal := c.Cluster.SubscriptionID.Literal()
	subnet, known := parseID(c.Nodes.SubnetID)
	if known && literal && !equalFold(tf.Text(subnet.subscription), c.Cluster.SubscriptionID) {
		problems.Addf("nodes.subnetId",
			"is not in the cluster's subscription, %s, "+
				"and Karpenter looks in no other subscription", c.Cluster.SubscriptionID)
	}
	return problems
}

func (n Network) validate() error {
	var problems check.Problems
	switch {
	case n.CNI == "":
	case n.CNI == none:
		problems.Refuse(map[string]bool{"dataplane": n.Dataplane != "", "policy": n.Policy != "" && n.Policy != none},
			"applies only to Azure CNI, but cni is none; remove it")
	case n.Dataplane == "":
		problems.Addf("dataplane", "is required with Azure CNI: azure or cilium")
	case n.Policy != "" && n.Policy != none && n.Policy != n.Dataplane:
		problems.Addf("policy", "is %s, which AKS does not run on the dataplane %s", n.Policy, n.Dataplane)
	}
	return problems.Err()
}

func (c Config) warnings() (warnings check.Problems) {
	region, _ := c.Cluster.Region.Literal()
	inRegion := func(prefix string) bool { return strings.HasPrefix(region, prefix) }
	if inRegion("china") || inRegion("usgov") || inRegion("usdod") {
		warnings.Warnf(warning.SovereignCloud, "cluster.region",
			"is in a sovereign cloud, but genhcl's output is for the public Azure cloud; "+
				"at least set ARM_ENVIRONMENT for Terraform, and ARM_CLOUD in install.values.controller.env")
	}
	issuer, _ := c.Cluster.OIDCIssuer.Literal()
	issuerRegion, _, found := strings.Cut(strings.TrimPrefix(issuer, "https://"), ".oic.")
	if found && region != "" && issuerRegion != region {
		warnings.Warnf(warning.ForeignIssuer, "cluster.oidcIssuer", "names the region %s, but the cluster is in %s; "+
			"check that the URL is not from another cluster",
			issuerRegion, region)
	}
	identity := c.Controller.ManagedIdentity
	forcesReplacement := map[string]tf.String{
		"name": c.Name, "cluster.name": c.Cluster.Name, "cluster.region": c.Cluster.Region,
		"cluster.subscriptionId": c.Cluster.SubscriptionID,
		"cluster.resourceGroup":  c.Cluster.ResourceGroup, "cluster.nodeResourceGroup": c.Cluster.NodeResourceGroup,
		"cluster.kubeletIdentity.id": c.Cluster.KubeletIdentity.ID, "nodes.subnetId": c.Nodes.SubnetID,
		"controller.managedIdentity.name":          identity.Name,
		"controller.managedIdentity.resourceGroup": identity.ResourceGroup,
	}
	for _, field := range slices.Sorted(maps.Keys(forcesReplacement)) {
		warnings.Nest(field, check.DataSourceWarning(forcesReplacement[field]))
	}
	return warnings
}
