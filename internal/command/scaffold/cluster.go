package scaffold

import (
	"context"
	"errors"
	"slices"

	"github.com/genhcl/genhcl/infra/awsauth"
	"github.com/genhcl/genhcl/infra/iam"
	"github.com/genhcl/genhcl/internal/aws/account"
	"github.com/genhcl/genhcl/internal/aws/compat"
	"github.com/genhcl/genhcl/internal/command/scaffold/nodegroup"
	"github.com/genhcl/genhcl/internal/karpenter/releases"
	"github.com/genhcl/genhcl/release"
)

const podIdentityAddon = "eks-pod-identity-agent"

// liveCluster is what init has read from AWS about a running EKS cluster.
type liveCluster struct {
	account.Cluster
	hasOIDCProvider, hasPodIdentityAgent bool
	nodeGroups                           []nodegroup.Group
	fargateProfiles                      []account.FargateProfile
	forSSH                               []string          // the IDs of security groups
	zones                                map[string]string // by the ID of a node group's subnet
	instances                            []account.Instance
	// These errors come from AWS calls that are allowed to fail. genhcl init continues without the data, and tells the
	// user.
	addonsErr, fargateErr, instancesErr, forSSHErr, zonesErr error
}

func readCluster(ctx context.Context, client *account.Client, name string) (c liveCluster, err error) {
	if c.Cluster, err = client.Cluster(ctx, name); err != nil {
		return c, err
	}
	provider, err := client.OIDCProvider(ctx, c.Cluster)
	if err != nil {
		return c, err
	}
	c.hasOIDCProvider = provider != nil
	if c.nodeGroups, err = readGroups(ctx, client, name); err != nil {
		return c, err
	}
	// In a region without Fargate, AWS denies this call to everyone.
	c.fargateProfiles, c.fargateErr = client.FargateProfiles(ctx, name)
	if c.fargateErr != nil && !errors.Is(c.fargateErr, account.ErrDenied) {
		return c, c.fargateErr
	}
	// Listing the add-ons may fail, because the config can use IRSA, which does not need the Pod Identity agent.
	addons, err := client.Addons(ctx, name)
	c.hasPodIdentityAgent, c.addonsErr = slices.Contains(addons, podIdentityAddon), err
	// Listing the instances may fail, because the generated Terraform can check the security group and pin the AMI
	// itself.
	c.instances, c.instancesErr = client.Instances(ctx, name)
	c.forSSH, c.forSSHErr = c.groupsForSSH(ctx, client)
	c.zones, c.zonesErr = c.subnetZones(ctx, client)
	return c, nil
}

// karpenter returns the Karpenter release for the cluster's Kubernetes version.
func (c liveCluster) karpenter() release.Version {
	kubernetes, _ := release.ParseKubernetes(c.Kubernetes)
	return compat.Recommended(kubernetes)
}

// usesPodIdentity reports whether the config should use Pod Identity instead of IRSA. It should if the cluster is ready
// for Pod Identity but not for IRSA, and has no Fargate profile: pods on Fargate can only use IRSA.
func (c liveCluster) usesPodIdentity() bool {
	return c.hasPodIdentityAgent && !c.hasOIDCProvider && len(c.fargateProfiles) == 0
}

// setKeys sets every key that comes from the cluster, except for the nodes' security groups and AMI.
func (c liveCluster) setKeys(d *Draft) {
	d.Set("cluster.arn", c.ARN, "")
	if c.hasOIDCProvider {
		d.Set("cluster.oidcProviderArn", c.ProviderARN(), "")
	} else {
		d.Set("cluster.oidcIssuer", c.Issuer, "")
	}
	if !c.hasOIDCProvider && !c.usesPodIdentity() {
		d.Set("cluster.createOidcProvider", true, "IRSA needs an OIDC provider, and IAM has none for this cluster")
	}
	d.Set("cluster.kubernetesVersion", c.Kubernetes, "")
	d.Set("cluster.ipFamily", c.IPFamily, "")

	version, why := c.karpenter(), "the newest for this Kubernetes version whose CRDs and charts genhcl has tested"
	if !version.In(releases.ChartsTested) {
		why = "Kubernetes " + c.Kubernetes + " is too new for " + releases.ChartsTested.Until +
			". For this release, genhcl has tested only the permissions"
	}
	d.Set("karpenter.version", version.String(), why)
	if c.usesPodIdentity() {
		d.Set("controller.identity", iam.PodIdentity, "the cluster has the Pod Identity agent, and no OIDC provider")
	}
	d.Set("fargate.subnetIds", c.fargateSubnets(),
		"The subnets of the cluster's Fargate profiles. To run the controller on a node group, remove fargate.")

	access := awsauth.AccessEntry
	if !c.TakesEntries() {
		access = awsauth.ConfigMap
	}
	d.Set("nodes.access", access, "the cluster's authentication mode is "+c.AuthenticationMode)
	if len(c.nodeGroups) > 0 {
		d.Set("nodes.subnetIds", c.groupSubnets(), "Nodes launch in the subnets of the cluster's node groups.")
	} else {
		d.Set("nodes.subnetIds", c.fargateSubnets(),
			"Nodes launch in the subnets of the cluster's Fargate profiles.")
	}
}

func (c liveCluster) groupSubnets() (ids []string) {
	for _, group := range c.nodeGroups {
		ids = append(ids, group.Subnets...)
	}
	return sortedSet(ids)
}

func (c liveCluster) fargateSubnets() (ids []string) {
	for _, profile := range c.fargateProfiles {
		ids = append(ids, profile.Subnets...)
	}
	return sortedSet(ids)
}

// missing returns the items of [Report.Missing]. They are printed under the heading "The cluster lacks".
func (c liveCluster) missing() (items []string) {
	switch {
	case c.hasOIDCProvider:
	case c.usesPodIdentity():
		items = append(items, "An IAM OIDC provider. The config uses Pod Identity, which does not need it.")
	default:
		items = append(items, "An IAM OIDC provider, which IRSA needs. The config creates it.")
	}
	switch {
	case c.addonsErr != nil:
		items = append(items, "Perhaps the Pod Identity agent. The config uses IRSA, which does not need it. "+
			"The add-ons could not be read: "+c.addonsErr.Error())
	case !c.hasPodIdentityAgent:
		items = append(items, "The Pod Identity agent (the add-on "+podIdentityAddon+"). "+
			"The config uses IRSA, which does not need it.")
	}
	if c.fargateErr != nil {
		items = append(items, "Perhaps Fargate, so the config does not use it. AWS denied the request to list Fargate "+
			"profiles,\nas it always does in a region with no Fargate, such as GovCloud. In any other region, "+
			c.fargateErr.Error())
	}
	if len(c.nodeGroups)+len(c.fargateProfiles) == 0 {
		items = append(items, "A managed node group or a Fargate profile. The controller cannot run on the nodes that "+
			"it launches,\nso add fargate.subnetIds unless the cluster has other nodes.\n"+
			"There were also no subnets to copy, so set nodes.subnetIds, or tag the subnets karpenter.sh/discovery.")
	}
	return items
}
