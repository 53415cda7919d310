package account

import (
	"context"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/service/sqs"
)

// endpoint returns the URL that the SDK's own client for EC2 or SSM would call.
func (a *Account) endpoint(ctx context.Context, service string) (string, error) {
	if given := a.configuredEndpoint(ctx, service); given != "" {
		return given, nil
	}
	// EC2 and SSM name their hosts by the same rules as SQS, with FIPS and dual-stack too.
	client := a.sqs.Options()
	resolved, err := client.EndpointResolverV2.ResolveEndpoint(ctx, sqs.EndpointParameters{
		Region:       &a.Region,
		UseFIPS:      new(client.EndpointOptions.UseFIPSEndpoint == aws.FIPSEndpointStateEnabled),
		UseDualStack: new(client.EndpointOptions.UseDualStackEndpoint == aws.DualStackEndpointStateEnabled),
	})
	if err != nil {
		return "", err
	}
	return "https://" + service + strings.TrimPrefix(resolved.URI.Host, "sqs") + "/", nil
}

// configuredEndpoint returns the URL that the user has set for a service, or "". The environment
// wins over the profile, and within each, the service's own setting wins over the one for all services.
func (a *Account) configuredEndpoint(ctx context.Context, service string) string {
	sources := a.settings.ConfigSources
	if ignored, _, _ := config.GetIgnoreConfiguredEndpoints(ctx, sources); ignored {
		return ""
	}
	for _, source := range sources {
		switch source := source.(type) {
		case config.EnvConfig:
			if own, found, _ := source.GetServiceBaseEndpoint(ctx, service); found {
				return own
			}
			if source.BaseEndpoint != "" {
				return source.BaseEndpoint
			}
		case config.SharedConfig:
			if own, found, _ := source.GetServiceBaseEndpoint(ctx, service); found {
				return own
			}
		}
	}
	return aws.ToString(a.settings.BaseEndpoint)
}
