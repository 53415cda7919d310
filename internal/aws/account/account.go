// Package account reads an AWS account. It calls only operations that get, list or describe.
package account

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/ratelimit"
	"github.com/aws/aws-sdk-go-v2/aws/retry"
	awshttp "github.com/aws/aws-sdk-go-v2/aws/transport/http"
	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/service/cloudformation"
	"github.com/aws/aws-sdk-go-v2/service/eks"
	"github.com/aws/aws-sdk-go-v2/service/eventbridge"
	"github.com/aws/aws-sdk-go-v2/service/iam"
	"github.com/aws/aws-sdk-go-v2/service/sqs"
	"github.com/aws/smithy-go"
)

// Account is one region of an account.
type Account struct {
	// Region is the one that is read.
	Region string

	// settings are for a [signedCall].
	settings aws.Config

	eks    *eks.Client
	iam    *iam.Client
	sqs    *sqs.Client
	events *eventbridge.Client
	stacks *cloudformation.Client
}

const (
	attempts       = 8
	longestPause   = 5 * time.Second
	longestRequest = 20 * time.Second
)

// Connect finds credentials as the AWS CLI does. An empty region or profile is left to the same settings.
func Connect(ctx context.Context, region, profile string) (*Account, error) {
	settings, err := config.LoadDefaultConfig(ctx,
		config.WithRegion(region), config.WithSharedConfigProfile(profile),
		config.WithHTTPClient(awshttp.NewBuildableClient().WithTimeout(longestRequest)))
	if err != nil {
		return nil, fmt.Errorf("cannot read the AWS settings: %w", err)
	}
	if settings.Region == "" {
		return nil, errors.New("no AWS region is set; give --region")
	}
	if _, err := settings.Credentials.Retrieve(ctx); err != nil {
		return nil, fmt.Errorf("cannot get AWS credentials; sign in, or give --profile: %w", err)
	}
	settings.Retryer = func() aws.Retryer { // AWS_MAX_ATTEMPTS still overrides it
		return retry.NewStandard(func(o *retry.StandardOptions) {
			o.MaxAttempts, o.MaxBackoff, o.RateLimiter = attempts, longestPause, ratelimit.None
		})
	}
	return &Account{
		Region: settings.Region, settings: settings,
		eks: eks.NewFromConfig(settings), iam: iam.NewFromConfig(settings), sqs: sqs.NewFromConfig(settings),
		events: eventbridge.NewFromConfig(settings), stacks: cloudformation.NewFromConfig(settings),
	}, nil
}

// ErrDenied starts the error for a call that AWS does not allow.
var ErrDenied = errors.New("your AWS identity needs the permission")

// explain names the permission that a refused call needs.
func explain(err error) error {
	call, isCall := errors.AsType[*smithy.OperationError](err)
	refusal, isAnswer := errors.AsType[smithy.APIError](err)
	if !isCall {
		return err
	}
	action := strings.Replace(strings.ToLower(call.Service()), "eventbridge", "events", 1) + ":" + call.Operation()
	if !isAnswer {
		return fmt.Errorf("%s: %w", action, call.Err)
	}
	code := refusal.ErrorCode()
	response, _ := errors.AsType[*awshttp.ResponseError](err)
	// Some of EKS's refusals come with a status alone.
	forbidden := code == "UnknownError" && response != nil && response.HTTPStatusCode() == http.StatusForbidden
	if forbidden || strings.HasPrefix(code, "AccessDenied") || code == "UnauthorizedOperation" {
		return fmt.Errorf("%w %s: %s", ErrDenied, action, refusal.ErrorMessage())
	}
	return fmt.Errorf("%s: %s: %s", action, code, refusal.ErrorMessage())
}

// isAbsent reports an answer that there is no such thing.
func isAbsent(err error) bool {
	refusal, isAnswer := errors.AsType[smithy.APIError](err)
	if !isAnswer {
		return false
	}
	switch refusal.ErrorCode() {
	case "NoSuchEntity", "ResourceNotFoundException", "ParameterNotFound", "QueueDoesNotExist", "AWS.SimpleQueueService.NonExistentQueue":
		return true
	case "ValidationError": // CloudFormation has no code for it
		return strings.Contains(refusal.ErrorMessage(), "does not exist")
	}
	return false
}

// paginator is any of the SDK's.
type paginator[Page, Options any] interface {
	HasMorePages() bool
	NextPage(context.Context, ...func(*Options)) (*Page, error)
}

// all returns the items of every page.
func all[Page, Options, Item any](ctx context.Context, pages paginator[Page, Options], itemsOf func(*Page) []Item) (items []Item, err error) {
	for pages.HasMorePages() {
		page, err := pages.NextPage(ctx)
		if err != nil {
			return nil, explain(err)
		}
		items = append(items, itemsOf(page)...)
	}
	return items, nil
}

// each looks up every item of a list, unless the list itself came with an error.
func each[Item, Result any](items []Item, err error, lookUp func(Item) (Result, error)) ([]Result, error) {
	results := make([]Result, len(items))
	for i := 0; i < len(items) && err == nil; i++ {
		results[i], err = lookUp(items[i])
	}
	if err != nil {
		return nil, explain(err)
	}
	return results, nil
}
