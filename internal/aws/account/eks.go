package account

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/arn"
	"github.com/aws/aws-sdk-go-v2/service/eks"
	"github.com/aws/aws-sdk-go-v2/service/eks/types"
)

// Cluster is an EKS cluster. A field is empty if EKS does not report it.
type Cluster struct {
	Name, ARN, Issuer, Kubernetes, IPFamily string
	// AuthenticationMode is CONFIG_MAP, API_AND_CONFIG_MAP or API.
	AuthenticationMode string
	// SecurityGroup is the ID of the cluster security group, which EKS creates with the cluster.
	SecurityGroup string
}

const configMapMode = string(types.AuthenticationModeConfigMap)

// TakesEntries reports whether the cluster's authentication mode allows access entries.
func (c Cluster) TakesEntries() bool { return c.AuthenticationMode != configMapMode }

// ProviderARN returns the ARN of the cluster's IAM OIDC provider. It does not check that the provider exists.
func (c Cluster) ProviderARN() string {
	parsed, _ := arn.Parse(c.ARN)
	issuer := strings.TrimPrefix(c.Issuer, "https://")
	return fmt.Sprintf("arn:%s:iam::%s:oidc-provider/%s", parsed.Partition, parsed.AccountID, issuer)
}

// Cluster describes the cluster with this name. A cluster that does not exist or has no OIDC issuer is an error.
func (c *Client) Cluster(ctx context.Context, name string) (Cluster, error) {
	output, err := c.eks.DescribeCluster(ctx, &eks.DescribeClusterInput{Name: &name})
	if isNotFound(err) || (err == nil && output.Cluster == nil) {
		return Cluster{}, fmt.Errorf("there is no EKS cluster %q in %s; check the name, --region and --profile",
			name, c.Region)
	} else if err != nil {
		return Cluster{}, explain(err)
	}
	found := output.Cluster
	cluster := Cluster{
		Name: name, ARN: aws.ToString(found.Arn), Kubernetes: aws.ToString(found.Version),
		Issuer:             aws.ToString(orZero(orZero(found.Identity).Oidc).Issuer),
		IPFamily:           string(orZero(found.KubernetesNetworkConfig).IpFamily),
		SecurityGroup:      aws.ToString(orZero(found.ResourcesVpcConfig).ClusterSecurityGroupId),
		AuthenticationMode: cmp.Or(string(orZero(found.AccessConfig).AuthenticationMode), configMapMode),
	}
	if cluster.Issuer == "" {
		return cluster, fmt.Errorf("the cluster %s has no OIDC issuer, and its status is %s; wait until it is ACTIVE",
			name, found.Status)
	}
	return cluster, nil
}

// Addons returns the names of a cluster's add-ons.
func (c *Client) Addons(ctx context.Context, cluster string) ([]string, error) {
	pages := eks.NewListAddonsPaginator(c.eks, &eks.ListAddonsInput{ClusterName: &cluster})
	return listAll(ctx, pages, func(page *eks.ListAddonsOutput) []string { return page.Addons })
}

// Compute is a managed node group or a Fargate profile.
type Compute struct {
	Name, RoleARN string
	Subnets       []string
}

// FargateProfiles describes a cluster's Fargate profiles.
func (c *Client) FargateProfiles(ctx context.Context, cluster string) ([]Compute, error) {
	pages := eks.NewListFargateProfilesPaginator(c.eks, &eks.ListFargateProfilesInput{ClusterName: &cluster})
	names, err := listAll(ctx, pages, func(page *eks.ListFargateProfilesOutput) []string {
		return page.FargateProfileNames
	})
	return describeEach(names, err, func(name string) (Compute, error) {
		output, err := c.eks.DescribeFargateProfile(ctx,
			&eks.DescribeFargateProfileInput{ClusterName: &cluster, FargateProfileName: &name})
		profile := orZero(orZero(output).FargateProfile)
		return Compute{name, aws.ToString(profile.PodExecutionRoleArn), profile.Subnets}, err
	})
}

// AccessEntry is an EKS access entry, which lets an IAM role into a cluster.
type AccessEntry struct {
	Type string
	Tags map[string]string
}

// AccessEntry returns the role's access entry in the cluster, or nil if the role has none.
func (c *Client) AccessEntry(ctx context.Context, cluster Cluster, roleARN string) (*AccessEntry, error) {
	if !cluster.TakesEntries() {
		return nil, nil
	}
	output, err := c.eks.DescribeAccessEntry(ctx,
		&eks.DescribeAccessEntryInput{ClusterName: &cluster.Name, PrincipalArn: &roleARN})
	if isNotFound(err) || (err == nil && output.AccessEntry == nil) {
		return nil, nil
	} else if err != nil {
		return nil, explain(err)
	}
	return &AccessEntry{aws.ToString(output.AccessEntry.Type), userTags(output.AccessEntry.Tags)}, nil
}

// Association is a Pod Identity association, which gives an IAM role to a service account.
type Association struct {
	ID, Namespace, ServiceAccount, RoleARN string
	// HasAdvancedOptions is true if the association has a target role or a session policy, or disables session tags.
	HasAdvancedOptions bool
	Tags               map[string]string
}

// Associations describes a cluster's Pod Identity associations.
func (c *Client) Associations(ctx context.Context, cluster string) ([]Association, error) {
	pages := eks.NewListPodIdentityAssociationsPaginator(c.eks,
		&eks.ListPodIdentityAssociationsInput{ClusterName: &cluster})
	listed, err := listAll(ctx, pages,
		func(page *eks.ListPodIdentityAssociationsOutput) []types.PodIdentityAssociationSummary {
			return page.Associations
		})
	return describeEach(listed, err, func(summary types.PodIdentityAssociationSummary) (Association, error) {
		output, err := c.eks.DescribePodIdentityAssociation(ctx,
			&eks.DescribePodIdentityAssociationInput{ClusterName: &cluster, AssociationId: summary.AssociationId})
		found := orZero(orZero(output).Association)
		return Association{
			ID: aws.ToString(found.AssociationId), RoleARN: aws.ToString(found.RoleArn), Tags: userTags(found.Tags),
			Namespace: aws.ToString(found.Namespace), ServiceAccount: aws.ToString(found.ServiceAccount),
			HasAdvancedOptions: aws.ToString(found.TargetRoleArn) != "" || aws.ToString(found.Policy) != "" ||
				aws.ToBool(found.DisableSessionTags),
		}, err
	})
}
