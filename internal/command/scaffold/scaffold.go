// Package scaffold drafts a first config, blank or for a live cluster.
package scaffold

import (
	"context"
	"errors"
	"slices"

	"github.com/genhcl/genhcl/infra/awsauth"
	"github.com/genhcl/genhcl/infra/iam"
	"github.com/genhcl/genhcl/internal/aws/account"
	"github.com/genhcl/genhcl/internal/aws/compat"
	"github.com/genhcl/genhcl/internal/cloud"
	"github.com/genhcl/genhcl/release"
)

const (
	opening = "genhcl turns this file into Terraform. genhcl schema describes every key."
	closing = "To have the same apply install Karpenter and a first node pool, add these lines:\n"
	agent   = "eks-pod-identity-agent"
)

// Blank returns a config with an example cluster. The region may be empty.
func Blank(in *cloud.Cloud, region string) *Draft {
	starter := in.Starter(region)
	d := &Draft{Opening: opening, Closing: closing + starter.ToInstall}
	for _, setting := range starter.Settings {
		d.Set(setting.Key, setting.Value, setting.Comment)
	}
	return d
}

// surroundings is what a cluster has.
type surroundings struct {
	account.Cluster
	hasProvider, hasAgent bool
	// agentUnknown says why the add-ons could not be read, if they could not.
	agentUnknown error
	// profilesUnknown says the same of the Fargate profiles.
	profilesUnknown  error
	groups, profiles []account.Compute
	instances        []account.Instance
	// instancesUnknown says why the instances could not be read, if they could not.
	instancesUnknown error
}

// Report is what the user should know about a config for a live cluster.
type Report struct {
	// Lacks is what the cluster does not have.
	Lacks []string
	// Nodes explains the choice of security groups and AMI, where it is not obvious.
	Nodes []string
}

// ForCluster returns a config for a live cluster.
func ForCluster(ctx context.Context, aws *account.Account, name string) (d *Draft, report Report, err error) {
	var s surroundings
	if s.Cluster, err = aws.Cluster(ctx, name); err != nil {
		return nil, Report{}, err
	}
	if s.hasProvider, err = aws.HasOIDCProvider(ctx, s.Cluster); err != nil {
		return nil, Report{}, err
	}
	if s.groups, err = aws.NodeGroups(ctx, name); err != nil {
		return nil, Report{}, err
	}
	s.profiles, err = aws.FargateProfiles(ctx, name)
	if errors.Is(err, account.ErrDenied) { // which is AWS's answer to everyone in a region with no Fargate
		s.profilesUnknown = err
	} else if err != nil {
		return nil, Report{}, err
	}
	// IRSA works without the agent, so the config does not hang on this.
	addons, err := aws.Addons(ctx, name)
	s.hasAgent, s.agentUnknown = slices.Contains(addons, agent), err
	// EC2 and SSM are optional too: the generated Terraform checks the security group, and pins the AMI.
	s.instances, s.instancesUnknown = aws.Instances(ctx, name)

	d = s.draft()
	groups, notes := s.securityGroups()
	d.Set("nodes.securityGroupIds", groups, "Copied from the cluster's running nodes.")
	notes = append(notes, s.pinAMI(ctx, aws, d)...)
	return d, Report{Lacks: s.lacks(), Nodes: notes}, ctx.Err()
}

// karpenter returns the newest release for the cluster's Kubernetes.
func (s surroundings) karpenter() release.Version {
	kubernetes, _ := compat.ParseKubernetes(s.Kubernetes)
	return compat.Newest(kubernetes)
}

// usesPodIdentity prefers what the cluster is ready for. Pods on Fargate can use only IRSA.
func (s surroundings) usesPodIdentity() bool {
	return s.hasAgent && !s.hasProvider && len(s.profiles) == 0
}

func (s surroundings) draft() *Draft {
	d := &Draft{Opening: opening, Closing: closing + cloud.AWS.Starter("").ToInstall}
	d.Set("cluster.arn", s.ARN, "")
	if s.hasProvider {
		d.Set("cluster.oidcProviderArn", s.ProviderARN(), "")
	} else {
		d.Set("cluster.oidcIssuer", s.Issuer, "")
	}
	if !s.hasProvider && !s.usesPodIdentity() {
		d.Set("cluster.createOidcProvider", true, "IAM has none for this cluster, and IRSA needs one")
	}
	d.Set("cluster.kubernetesVersion", s.Kubernetes, "")
	d.Set("cluster.ipFamily", s.IPFamily, "")

	d.Set("karpenter.version", s.karpenter().String(), "the newest that genhcl knows for this Kubernetes")
	if s.usesPodIdentity() {
		d.Set("controller.identity", iam.PodIdentity, "the cluster has the agent, and no OIDC provider")
	}
	d.Set("fargate.subnetIds", subnets(s.profiles), "Those of the cluster's Fargate profiles. To run the controller on a node group, remove fargate.")

	access := awsauth.AccessEntry
	if !s.TakesEntries() {
		access = awsauth.ConfigMap
	}
	d.Set("nodes.access", access, "the cluster's authentication mode is "+s.AuthenticationMode)
	if len(s.groups) > 0 {
		d.Set("nodes.subnetIds", subnets(s.groups), "Where nodes launch: those of the cluster's node groups.")
	} else {
		d.Set("nodes.subnetIds", subnets(s.profiles), "Where nodes launch: those of the cluster's Fargate profiles.")
	}
	return d
}

func subnets(of []account.Compute) (ids []string) {
	for _, compute := range of {
		ids = append(ids, compute.Subnets...)
	}
	return sortedSet(ids)
}

func (s surroundings) lacks() (lacks []string) {
	switch {
	case s.hasProvider:
	case s.usesPodIdentity():
		lacks = append(lacks, "An IAM OIDC provider. The config uses Pod Identity, which needs none.")
	default:
		lacks = append(lacks, "An IAM OIDC provider, which IRSA needs. The config creates it.")
	}
	switch {
	case s.agentUnknown != nil:
		lacks = append(lacks, "Perhaps the Pod Identity agent. The config uses IRSA, which needs none. The add-ons could not be read: "+s.agentUnknown.Error())
	case !s.hasAgent:
		lacks = append(lacks, "The Pod Identity agent (the add-on "+agent+"). The config uses IRSA, which needs none.")
	}
	if s.profilesUnknown != nil {
		lacks = append(lacks, "Perhaps Fargate, so the config does not use it. AWS denies the call in a region with no Fargate, such as\n"+
			"GovCloud. In any other region, "+s.profilesUnknown.Error())
	}
	if len(s.groups)+len(s.profiles) == 0 {
		lacks = append(lacks, "A managed node group or a Fargate profile. The controller cannot run on its own nodes:\n"+
			"unless you have others, add fargate.subnetIds. Nodes launch in subnets tagged karpenter.sh/discovery.")
	}
	return lacks
}
