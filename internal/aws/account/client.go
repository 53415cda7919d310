// Package account reads an AWS account for the commands init, adopt, audit and doctor. It calls only operations that
// get, list or describe.
//
// Start at [Connect], which returns a [Client]. Each AWS service has its own file. EKS, IAM and SQS are called through
// the SDK's clients. The other services need only a few calls each, which signed.go sends.
package account

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/ratelimit"
	"github.com/aws/aws-sdk-go-v2/aws/retry"
	awshttp "github.com/aws/aws-sdk-go-v2/aws/transport/http"
	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/service/eks"
	"github.com/aws/aws-sdk-go-v2/service/iam"
	"github.com/aws/aws-sdk-go-v2/service/sqs"
	"github.com/aws/smithy-go"
)

// Client reads one region of an AWS account.
type Client struct {
	Region string

	settings aws.Config
	eks      *eks.Client
	iam      *iam.Client
	sqs      *sqs.Client
}

const (
	maxAttempts    = 8
	maxBackoff     = 5 * time.Second
	requestTimeout = 20 * time.Second
)

// Connect finds credentials as the AWS CLI does, and returns a client that uses them. If region or profile is empty,
// it comes from the environment or the AWS config file.
func Connect(ctx context.Context, region, profile string) (*Client, error) {
	settings, err := config.LoadDefaultConfig(ctx,
		config.WithRegion(region), config.WithSharedConfigProfile(profile),
		config.WithHTTPClient(awshttp.NewBuildableClient().WithTimeout(requestTimeout)))
	if err != nil {
		return nil, fmt.Errorf("cannot read the AWS settings: %w", err)
	}
	if settings.Region == "" {
		return nil, errors.New("no AWS region is set; give --region")
	}
	if _, err := settings.Credentials.Retrieve(ctx); err != nil {
		return nil, fmt.Errorf("cannot get AWS credentials; sign in, or give --profile: %w", err)
	}
	settings.Retryer = func() aws.Retryer { // AWS_MAX_ATTEMPTS still overrides maxAttempts
		return retry.NewStandard(func(o *retry.StandardOptions) {
			o.MaxAttempts, o.MaxBackoff, o.RateLimiter = maxAttempts, maxBackoff, ratelimit.None
		})
	}
	return &Client{
		Region: settings.Region, settings: settings,
		eks: eks.NewFromConfig(settings), iam: iam.NewFromConfig(settings), sqs: sqs.NewFromConfig(settings),
	}, nil
}

// ErrDenied marks an error as "AWS denied the call". In the message, the missing permission follows this text.
var ErrDenied = errors.New("your AWS identity needs the permission")

// NotFoundError says that a resource does not exist.
type NotFoundError string

func (e NotFoundError) Error() string { return string(e) }

func notFoundf(format string, args ...any) error { return NotFoundError(fmt.Sprintf(format, args...)) }

// callError is the error of one AWS call.
type callError struct {
	error
	action string
	// code is AWS's error code, if AWS has answered.
	code string
}

func (e callError) Unwrap() error { return e.error }

// Permission returns the IAM action that the call needs.
func (e callError) Permission() string { return e.action }

// IsSignedOut reports whether AWS has refused a call because its credentials are wrong or have expired.
func IsSignedOut(err error) bool {
	call, _ := errors.AsType[callError](err)
	return slices.Contains([]string{
		"AuthFailure", "ExpiredToken", "ExpiredTokenException", "InvalidClientTokenId", "RequestExpired",
		"UnrecognizedClientException",
	}, call.code)
}

// explain rewrites the error of an AWS call for the user: it names the call as an IAM action, such as iam:GetRole, and
// wraps [ErrDenied] if that permission is missing. It returns any other error, or nil, unchanged.
func explain(err error) error {
	call, isCall := errors.AsType[*smithy.OperationError](err)
	if !isCall {
		return err
	}
	action := strings.ToLower(call.Service()) + ":" + call.Operation()
	apiErr, isAPIError := errors.AsType[smithy.APIError](err)
	if !isAPIError {
		return callError{fmt.Errorf("%s: %w", action, call.Err), action, ""}
	}
	code := apiErr.ErrorCode()
	response, _ := errors.AsType[*awshttp.ResponseError](err)
	// EKS denies some calls with the status 403 and no error code.
	forbidden := code == "UnknownError" && response != nil && response.HTTPStatusCode() == http.StatusForbidden
	if forbidden || strings.HasPrefix(code, "AccessDenied") || code == "UnauthorizedOperation" {
		return callError{fmt.Errorf("%w %s: %s", ErrDenied, action, apiErr.ErrorMessage()), action, code}
	}
	return callError{fmt.Errorf("%s: %s: %s", action, code, apiErr.ErrorMessage()), action, code}
}

// isNotFound reports whether AWS answered that the resource does not exist.
func isNotFound(err error) bool {
	apiErr, isAPIError := errors.AsType[smithy.APIError](err)
	if !isAPIError {
		return false
	}
	switch apiErr.ErrorCode() {
	case "NoSuchEntity", "ResourceNotFoundException", "ParameterNotFound", "NotFoundException",
		"QueueDoesNotExist", "AWS.SimpleQueueService.NonExistentQueue":
		return true
	case "ValidationError": // CloudFormation has no separate code for a missing stack
		return strings.Contains(apiErr.ErrorMessage(), "does not exist")
	}
	return false
}

// paginator has the methods that all paginators of the SDK share.
type paginator[Page, Options any] interface {
	HasMorePages() bool
	NextPage(context.Context, ...func(*Options)) (*Page, error)
}

// listAll returns the items of every page.
func listAll[Page, Options, Item any](
	ctx context.Context, pages paginator[Page, Options], itemsOf func(*Page) []Item,
) (items []Item, err error) {
	for pages.HasMorePages() {
		page, err := pages.NextPage(ctx)
		if err != nil {
			return nil, explain(err)
		}
		items = append(items, itemsOf(page)...)
	}
	return items, nil
}

// describeEach calls describe for every item, and stops at the first error. err is the error of the call that listed
// the items: if err is not nil, describeEach returns err and describes nothing.
func describeEach[Item, Result any](items []Item, err error, describe func(Item) (Result, error)) ([]Result, error) {
	results := make([]Result, len(items))
	for i := 0; i < len(items) && err == nil; i++ {
		results[i], err = describe(items[i])
	}
	if err != nil {
		return nil, explain(err)
	}
	return results, nil
}

// orZero returns the value that a pointer points to, or the zero value for nil. The SDK uses nil for each part that a
// response lacks, and for the whole response of a failed call.
func orZero[T any](pointer *T) (value T) {
	if pointer != nil {
		value = *pointer
	}
	return value
}
