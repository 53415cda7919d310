package account

import (
	"context"
	"fmt"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/arn"
	"github.com/aws/aws-sdk-go-v2/service/eks"
	"github.com/aws/aws-sdk-go-v2/service/eks/types"
)

// Cluster is an EKS cluster. What EKS leaves out is empty.
type Cluster struct {
	Name, ARN, Issuer, Kubernetes, IPFamily string
	// AuthenticationMode is CONFIG_MAP, API_AND_CONFIG_MAP or API.
	AuthenticationMode string
	// SecurityGroup is the ID of the primary group, which EKS made with the cluster.
	SecurityGroup string
}

// TakesEntries reports whether the cluster can have access entries.
func (c Cluster) TakesEntries() bool {
	return c.AuthenticationMode != string(types.AuthenticationModeConfigMap)
}

// ProviderARN returns the ARN that the cluster's IAM OIDC provider has, if it exists.
func (c Cluster) ProviderARN() string {
	parsed, _ := arn.Parse(c.ARN)
	return fmt.Sprintf("arn:%s:iam::%s:oidc-provider/%s", parsed.Partition, parsed.AccountID, strings.TrimPrefix(c.Issuer, "https://"))
}

// Cluster describes a cluster.
func (a *Account) Cluster(ctx context.Context, name string) (Cluster, error) {
	answer, err := a.eks.DescribeCluster(ctx, &eks.DescribeClusterInput{Name: &name})
	if isAbsent(err) || (err == nil && answer.Cluster == nil) {
		return Cluster{}, fmt.Errorf("there is no EKS cluster %q in %s; check the name, --region and --profile", name, a.Region)
	} else if err != nil {
		return Cluster{}, explain(err)
	}
	found := answer.Cluster
	c := Cluster{Name: name, ARN: aws.ToString(found.Arn), Kubernetes: aws.ToString(found.Version), AuthenticationMode: string(types.AuthenticationModeConfigMap)}
	if found.Identity != nil && found.Identity.Oidc != nil {
		c.Issuer = aws.ToString(found.Identity.Oidc.Issuer)
	}
	if found.KubernetesNetworkConfig != nil {
		c.IPFamily = string(found.KubernetesNetworkConfig.IpFamily)
	}
	if found.ResourcesVpcConfig != nil {
		c.SecurityGroup = aws.ToString(found.ResourcesVpcConfig.ClusterSecurityGroupId)
	}
	if found.AccessConfig != nil && found.AccessConfig.AuthenticationMode != "" {
		c.AuthenticationMode = string(found.AccessConfig.AuthenticationMode)
	}
	if c.Issuer == "" {
		return c, fmt.Errorf("the cluster %s has no OIDC issuer, and its status is %s; wait until it is ACTIVE", name, found.Status)
	}
	return c, nil
}

// Addons lists a cluster's add-ons.
func (a *Account) Addons(ctx context.Context, cluster string) ([]string, error) {
	return all(ctx, eks.NewListAddonsPaginator(a.eks, &eks.ListAddonsInput{ClusterName: &cluster}),
		func(page *eks.ListAddonsOutput) []string { return page.Addons })
}

// Compute is a managed node group or a Fargate profile.
type Compute struct {
	Name, RoleARN string
	Subnets       []string
}

// NodeGroups describes a cluster's managed node groups.
func (a *Account) NodeGroups(ctx context.Context, cluster string) ([]Compute, error) {
	names, err := all(ctx, eks.NewListNodegroupsPaginator(a.eks, &eks.ListNodegroupsInput{ClusterName: &cluster}),
		func(page *eks.ListNodegroupsOutput) []string { return page.Nodegroups })
	return each(names, err, func(name string) (Compute, error) {
		answer, err := a.eks.DescribeNodegroup(ctx, &eks.DescribeNodegroupInput{ClusterName: &cluster, NodegroupName: &name})
		if err != nil || answer.Nodegroup == nil {
			return Compute{Name: name}, err
		}
		return Compute{name, aws.ToString(answer.Nodegroup.NodeRole), answer.Nodegroup.Subnets}, nil
	})
}

// FargateProfiles describes a cluster's Fargate profiles.
func (a *Account) FargateProfiles(ctx context.Context, cluster string) ([]Compute, error) {
	names, err := all(ctx, eks.NewListFargateProfilesPaginator(a.eks, &eks.ListFargateProfilesInput{ClusterName: &cluster}),
		func(page *eks.ListFargateProfilesOutput) []string { return page.FargateProfileNames })
	return each(names, err, func(name string) (Compute, error) {
		answer, err := a.eks.DescribeFargateProfile(ctx, &eks.DescribeFargateProfileInput{ClusterName: &cluster, FargateProfileName: &name})
		if err != nil || answer.FargateProfile == nil {
			return Compute{Name: name}, err
		}
		return Compute{name, aws.ToString(answer.FargateProfile.PodExecutionRoleArn), answer.FargateProfile.Subnets}, nil
	})
}

// AccessEntry is a role's entry in a cluster.
type AccessEntry struct {
	Type string
	Tags map[string]string
}

// AccessEntry returns nil if the role has none.
func (a *Account) AccessEntry(ctx context.Context, cluster Cluster, roleARN string) (*AccessEntry, error) {
	if !cluster.TakesEntries() {
		return nil, nil
	}
	answer, err := a.eks.DescribeAccessEntry(ctx, &eks.DescribeAccessEntryInput{ClusterName: &cluster.Name, PrincipalArn: &roleARN})
	if isAbsent(err) || (err == nil && answer.AccessEntry == nil) {
		return nil, nil
	} else if err != nil {
		return nil, explain(err)
	}
	return &AccessEntry{aws.ToString(answer.AccessEntry.Type), ownTags(answer.AccessEntry.Tags)}, nil
}

// Association gives a role to a service account, by Pod Identity.
type Association struct {
	ID, ARN, Namespace, ServiceAccount, RoleARN string
	// Plain is false if it has a target role or a session policy, or sets no session tags.
	Plain bool
	Tags  map[string]string
}

// Associations describes a cluster's Pod Identity associations.
func (a *Account) Associations(ctx context.Context, cluster string) ([]Association, error) {
	listed, err := all(ctx, eks.NewListPodIdentityAssociationsPaginator(a.eks, &eks.ListPodIdentityAssociationsInput{ClusterName: &cluster}),
		func(page *eks.ListPodIdentityAssociationsOutput) []types.PodIdentityAssociationSummary {
			return page.Associations
		})
	return each(listed, err, func(summary types.PodIdentityAssociationSummary) (Association, error) {
		answer, err := a.eks.DescribePodIdentityAssociation(ctx,
			&eks.DescribePodIdentityAssociationInput{ClusterName: &cluster, AssociationId: summary.AssociationId})
		if err != nil || answer.Association == nil {
			return Association{}, err
		}
		found := answer.Association
		return Association{
			ID: aws.ToString(found.AssociationId), ARN: aws.ToString(found.AssociationArn), RoleARN: aws.ToString(found.RoleArn),
			Namespace: aws.ToString(found.Namespace), ServiceAccount: aws.ToString(found.ServiceAccount), Tags: ownTags(found.Tags),
			Plain: aws.ToString(found.TargetRoleArn) == "" && aws.ToString(found.Policy) == "" && !aws.ToBool(found.DisableSessionTags),
		}, nil
	})
}
