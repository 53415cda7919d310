package account

import (
	"context"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/service/sqs"
)

// endpoint returns the URL that the SDK's own client for the service would call.
func (c *Client) endpoint(ctx context.Context, s service) (string, error) {
	if configured := c.configuredEndpoint(ctx, s); configured != "" {
		return configured, nil
	}
	// The host names of these services follow the same scheme as the host names of SQS. So the SDK's endpoint rules for
	// SQS also give the right host for each partition, for FIPS and for dual-stack.
	client := c.sqs.Options()
	useFIPS := client.EndpointOptions.UseFIPSEndpoint == aws.FIPSEndpointStateEnabled
	if s == eventBridge && strings.HasPrefix(c.Region, "us-gov-") {
		useFIPS = false // in GovCloud, EventBridge serves FIPS at its regular hosts
	}
	resolved, err := client.EndpointResolverV2.ResolveEndpoint(ctx, sqs.EndpointParameters{
		Region:       &c.Region,
		UseFIPS:      &useFIPS,
		UseDualStack: new(client.EndpointOptions.UseDualStackEndpoint == aws.DualStackEndpointStateEnabled),
	})
	if err != nil {
		return "", err
	}
	return "https://" + s.name + strings.TrimPrefix(resolved.URI.Host, "sqs") + "/", nil
}

// configuredEndpoint returns the URL that the user has set for a service, or "". Environment variables override the AWS
// profile. In both places, a setting for this service overrides the setting for all services.
func (c *Client) configuredEndpoint(ctx context.Context, s service) string {
	sources := c.settings.ConfigSources
	if ignored, _, _ := config.GetIgnoreConfiguredEndpoints(ctx, sources); ignored {
		return ""
	}
	for _, source := range sources {
		switch source := source.(type) {
		case config.EnvConfig:
			if url, found, _ := source.GetServiceBaseEndpoint(ctx, s.sdkID); found {
				return url
			}
			if source.BaseEndpoint != "" {
				return source.BaseEndpoint
			}
		case config.SharedConfig:
			if url, found, _ := source.GetServiceBaseEndpoint(ctx, s.sdkID); found {
				return url
			}
		}
	}
	return aws.ToString(c.settings.BaseEndpoint)
}
