// Package ec2types reads EC2's instance types, and describes them with Karpenter's own code. The catalog's generator
// and the tests of the catalog share it.
package ec2types

import (
	"context"
	"fmt"
	"net"
	"os/exec"
	"slices"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"
	awsv1 "github.com/aws/karpenter-provider-aws/pkg/apis/v1"
	"github.com/aws/karpenter-provider-aws/pkg/operator/options"
	"github.com/aws/karpenter-provider-aws/pkg/providers/instancetype"
	"sigs.k8s.io/karpenter/pkg/cloudprovider"
)

// Region is the region that the types are described for.
const Region = "us-east-1"

// Describe returns the instance types that Karpenter can use, which excludes those for macOS.
func Describe(ctx context.Context, client *ec2.Client) (infos []types.InstanceTypeInfo, err error) {
	pages := ec2.NewDescribeInstanceTypesPaginator(client, &ec2.DescribeInstanceTypesInput{})
	for pages.HasMorePages() {
		page, err := pages.NextPage(ctx)
		if err != nil {
			return nil, err
		}
		infos = append(infos, page.InstanceTypes...)
	}
	isKnown := func(a types.ArchitectureType) bool { return awsv1.AWSToKubeArchitectures[string(a)] != "" }
	return slices.DeleteFunc(infos, func(info types.InstanceTypeInfo) bool {
		return !slices.ContainsFunc(info.ProcessorInfo.SupportedArchitectures, isKnown) ||
			!slices.Contains(info.SupportedVirtualizationTypes, types.VirtualizationTypeHvm)
	}), nil
}

// FromMoto is [Describe] for the list that moto ships. It runs moto_server, from PATH, on loopback.
func FromMoto(ctx context.Context) ([]types.InstanceTypeInfo, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	address := listener.Addr().String()
	if err := listener.Close(); err != nil {
		return nil, err
	}
	host, port, _ := net.SplitHostPort(address)
	ctx, stop := context.WithTimeout(ctx, 3*time.Minute)
	server := exec.CommandContext(ctx, "moto_server", "-H", host, "-p", port)
	defer server.Wait() //nolint:errcheck // it is killed
	defer stop()
	if err := server.Start(); err != nil {
		return nil, fmt.Errorf("%w; run make tools, and put .tools/current/bin on PATH", err)
	}
	return Describe(ctx, ec2.New(ec2.Options{
		Region: Region, BaseEndpoint: aws.String("http://" + address),
		RetryMaxAttempts: 15, // the first attempts fail until moto listens
		Credentials: aws.CredentialsProviderFunc(func(context.Context) (aws.Credentials, error) {
			return aws.Credentials{AccessKeyID: "test", SecretAccessKey: "test"}, nil
		}),
	}))
}

// Resolve returns an instance type as Karpenter sees it for a class, with the controller's default settings.
func Resolve(info types.InstanceTypeInfo, class *awsv1.EC2NodeClass) *cloudprovider.InstanceType {
	ctx := options.ToContext(context.Background(), &options.Options{VMMemoryOverheadPercent: 0.075})
	var zones []string
	for _, subnet := range class.Status.Subnets {
		zones = append(zones, subnet.Zone)
	}
	return instancetype.NewDefaultResolver(Region).Resolve(ctx, info, zones, class)
}
