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
	// ExtraSecurityGroups are the IDs of the control plane's other security groups.
	ExtraSecurityGroups []string
	// Endpoint is the API server's URL, and Authority is its certificate authority in base64.
	Endpoint, Authority, VPC string
	// Private says that nodes reach the API server inside the VPC, and PublicOnly that they must use the internet.
	Private, PublicOnly bool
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
		return Cluster{}, notFoundf("there is no EKS cluster %q in %s; check the name, --region and --profile",
			name, c.Region)
	} else if err != nil {
		return Cluster{}, explain(err)
	}
	found := output.Cluster
	network := orZero(found.ResourcesVpcConfig)
	cluster := Cluster{
		Name: name, ARN: aws.ToString(found.Arn), Kubernetes: aws.ToString(found.Version),
		Issuer:              aws.ToString(orZero(orZero(found.Identity).Oidc).Issuer),
		IPFamily:            string(orZero(found.KubernetesNetworkConfig).IpFamily),
		SecurityGroup:       aws.ToString(network.ClusterSecurityGroupId),
		ExtraSecurityGroups: network.SecurityGroupIds,
		VPC:                 aws.ToString(network.VpcId),
		Endpoint:            aws.ToString(found.Endpoint),
		Authority:           aws.ToString(orZero(found.CertificateAuthority).Data),
		PublicOnly:          network.EndpointPublicAccess && !network.EndpointPrivateAccess,
		Private:             network.EndpointPrivateAccess,
		AuthenticationMode:  cmp.Or(string(orZero(found.AccessConfig).AuthenticationMode), configMapMode),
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

// FargateProfile is a Fargate profile.
type FargateProfile struct {
	Compute
	// Status is ACTIVE if the profile can run pods.
	Status    string
	Selectors []FargateSelector
}

// FargateSelector selects the pods in a namespace that have all of the labels. It may contain the wildcards * and ?.
type FargateSelector struct {
	Namespace string
	Labels    map[string]string
}

// FargateProfiles describes a cluster's Fargate profiles.
func (c *Client) FargateProfiles(ctx context.Context, cluster string) ([]FargateProfile, error) {
	pages := eks.NewListFargateProfilesPaginator(c.eks, &eks.ListFargateProfilesInput{ClusterName: &cluster})
	names, err := listAll(ctx, pages, func(page *eks.ListFargateProfilesOutput) []string {
		return page.FargateProfileNames
	})
	return describeEach(names, err, func(name string) (FargateProfile, error) {
		output, err := c.eks.DescribeFargateProfile(ctx,
			&eks.DescribeFargateProfileInput{ClusterName: &cluster, FargateProfileName: &name})
		profile := orZero(orZero(output).FargateProfile)
		described := FargateProfile{Status: string(profile.Status)}
		described.Name, described.Subnets = name, profile.Subnets
		described.RoleARN = aws.ToString(profile.PodExecutionRoleArn)
		for _, s := range profile.Selectors {
			described.Selectors = append(described.Selectors, FargateSelector{aws.ToString(s.Namespace), s.Labels})
		}
		return described, err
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
	return c.associations(ctx, eks.ListPodIdentityAssociationsInput{ClusterName: &cluster})
}

// Association describes the Pod Identity association of one service account, or returns nil if it has none.
func (c *Client) Association(ctx context.Context, cluster, namespace, serviceAccount string) (*Association, error) {
	found, err := c.associations(ctx, eks.ListPodIdentityAssociationsInput{
		ClusterName: &cluster, Namespace: &namespace, ServiceAccount: &serviceAccount,
	})
	for _, a := range found {
		if a.Namespace == namespace && a.ServiceAccount == serviceAccount {
			return &a, nil
		}
	}
	return nil, err
}

func (c *Client) associations(ctx context.Context, input eks.ListPodIdentityAssociationsInput) ([]Association, error) {
	pages := eks.NewListPodIdentityAssociationsPaginator(c.eks, &input)
	listed, err := listAll(ctx, pages,
		func(page *eks.ListPodIdentityAssociationsOutput) []types.PodIdentityAssociationSummary {
			return page.Associations
		})
	return describeEach(listed, err, func(summary types.PodIdentityAssociationSummary) (Association, error) {
		output, err := c.eks.DescribePodIdentityAssociation(ctx, &eks.DescribePodIdentityAssociationInput{
			ClusterName: input.ClusterName, AssociationId: summary.AssociationId,
		})
		found := orZero(orZero(output).Association)
		return Association{
			ID: aws.ToString(found.AssociationId), RoleARN: aws.ToString(found.RoleArn), Tags: userTags(found.Tags),
			Namespace: aws.ToString(found.Namespace), ServiceAccount: aws.ToString(found.ServiceAccount),
			HasAdvancedOptions: aws.ToString(found.TargetRoleArn) != "" || aws.ToString(found.Policy) != "" ||
				aws.ToBool(found.DisableSessionTags),
		}, err
	})
}
