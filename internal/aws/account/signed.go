package account

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"

	v4 "github.com/aws/aws-sdk-go-v2/aws/signer/v4"
	awshttp "github.com/aws/aws-sdk-go-v2/aws/transport/http"
	"github.com/aws/smithy-go"
	smithyhttp "github.com/aws/smithy-go/transport/http"
)

// signedCall is a call to EC2 or SSM. The SDK's clients for them are so large that they would slow the build and the binary.
type signedCall struct {
	service, action, body string
	header                http.Header
}

// send retries as the SDK's clients do, and returns the body of the answer. Its errors are like theirs, for [explain].
func (a *Account) send(ctx context.Context, call signedCall) ([]byte, error) {
	retryer := a.settings.Retryer()
	limit := cmp.Or(a.settings.RetryMaxAttempts, retryer.MaxAttempts())
	for attempt := 1; ; attempt++ {
		answer, err := a.sendOnce(ctx, call)
		if err == nil {
			return answer, nil
		}
		if attempt >= limit || ctx.Err() != nil || !retryer.IsErrorRetryable(err) {
			return nil, &smithy.OperationError{ServiceID: call.service, OperationName: call.action, Err: err}
		}
		pause, _ := retryer.RetryDelay(attempt, err) // which is zero if it fails
		select {
		case <-time.After(pause):
		case <-ctx.Done():
		}
	}
}

func (a *Account) sendOnce(ctx context.Context, call signedCall) ([]byte, error) {
	endpoint, err := a.endpoint(ctx, call.service)
	if err != nil {
		return nil, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, endpoint, strings.NewReader(call.body))
	if err != nil {
		return nil, err
	}
	request.Header = call.header.Clone()
	credentials, err := a.settings.Credentials.Retrieve(ctx)
	if err != nil {
		return nil, err
	}
	hash := fmt.Sprintf("%x", sha256.Sum256([]byte(call.body)))
	if err := v4.NewSigner().SignHTTP(ctx, credentials, request, hash, call.service, a.Region, time.Now()); err != nil {
		return nil, err
	}
	response, err := a.settings.HTTPClient.Do(request)
	if err != nil {
		return nil, &smithyhttp.RequestSendError{Err: err}
	}
	answer, err := io.ReadAll(response.Body)
	if err = errors.Join(err, response.Body.Close()); err != nil || response.StatusCode == http.StatusOK {
		return answer, err
	}
	return nil, &awshttp.ResponseError{ResponseError: &smithyhttp.ResponseError{
		Response: &smithyhttp.Response{Response: response}, Err: refusalIn(response, answer),
	}}
}

// refusalIn reads an error in SSM's JSON or in EC2's XML.
func refusalIn(response *http.Response, answer []byte) error {
	var refusal struct {
		Code    string `json:"__type" xml:"Errors>Error>Code"`
		Message string `json:"message" xml:"Errors>Error>Message"`
	}
	if json.Unmarshal(answer, &refusal) != nil && xml.Unmarshal(answer, &refusal) != nil {
		refusal.Message = response.Status
	}
	// A code may be written as NAMESPACE#CODE:URL.
	code, _, _ := strings.Cut(cmp.Or(response.Header.Get("X-Amzn-Errortype"), refusal.Code, "UnknownError"), ":")
	code = code[strings.LastIndexByte(code, '#')+1:]
	// EC2 ends a denial with hundreds of characters that only STS can decode.
	message, _, _ := strings.Cut(refusal.Message, " Encoded authorization failure message:")
	return &smithy.GenericAPIError{Code: code, Message: message}
}
