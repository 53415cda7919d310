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
	"net/url"
	"strings"
	"time"

	v4 "github.com/aws/aws-sdk-go-v2/aws/signer/v4"
	awshttp "github.com/aws/aws-sdk-go-v2/aws/transport/http"
	"github.com/aws/smithy-go"
	smithyhttp "github.com/aws/smithy-go/transport/http"
)

// service is an AWS service that is called without its SDK client. Each client would add seconds or minutes to the
// first build, for one to three simple calls. The SDK still provides the credentials, the signature, the retry rules
// and the endpoint.
type service struct {
	name    string // name appears in host names, signatures and IAM actions.
	sdkID   string // sdkID appears in endpoint settings, such as AWS_ENDPOINT_URL_EVENTBRIDGE.
	version string // version is the API version that callQuery sends.
	target  string // target is the prefix of the X-Amz-Target header that callJSON sends.
}

var (
	cloudFormation = service{name: "cloudformation", sdkID: "CloudFormation", version: "2010-05-15"}
	ec2            = service{name: "ec2", sdkID: "EC2", version: "2016-11-15"}
	eventBridge    = service{name: "events", sdkID: "EventBridge", target: "AWSEvents"}
	kms            = service{name: "kms", sdkID: "KMS", target: "TrentService"}
	ssm            = service{name: "ssm", sdkID: "SSM", target: "AmazonSSM"}
)

// failed wraps an error in the same type that SDK clients use, so that [explain] can name the action. It returns nil if
// err is nil.
func (s service) failed(action string, err error) error {
	if err == nil {
		return nil
	}
	return &smithy.OperationError{ServiceID: s.name, OperationName: action, Err: err}
}

// callJSON calls an action of a JSON API, and decodes the response into output.
func (c *Client) callJSON(ctx context.Context, s service, action string, input map[string]string, output any) error {
	body, _ := json.Marshal(input) // strings always encode
	header := http.Header{"Content-Type": {"application/x-amz-json-1.1"}, "X-Amz-Target": {s.target + "." + action}}
	response, err := c.send(ctx, s, header, string(body))
	if err == nil {
		err = json.Unmarshal(response, output)
	}
	return s.failed(action, err)
}

// callQuery calls an action of a Query API, which takes a form and answers in XML. It decodes every page of the
// response into output. encoding/xml appends to slices, so the lists in output get the items of all pages.
func (c *Client) callQuery(ctx context.Context, s service, action string, form url.Values, output any) error {
	form.Set("Action", action)
	form.Set("Version", s.version)
	header := http.Header{"Content-Type": {"application/x-www-form-urlencoded"}}
	for {
		response, err := c.send(ctx, s, header, form.Encode())
		if err != nil {
			return s.failed(action, err)
		}
		var root struct {
			XMLName  xml.Name
			EC2Token string                     `xml:"nextToken"`
			Result   struct{ NextToken string } `xml:",any"` // matches ACTIONResult, for any action
		}
		// Without this check, a proxy's HTML page would be read as an empty list.
		if xml.Unmarshal(response, &root) != nil || root.XMLName.Local != action+"Response" {
			return s.failed(action, errNotFromAWS)
		}
		token := cmp.Or(root.Result.NextToken, root.EC2Token)
		if err := xml.Unmarshal(response, output); err != nil || token == "" {
			return s.failed(action, err)
		}
		form.Set("NextToken", token)
	}
}

var errNotFromAWS = errors.New("the response is not the XML that AWS sends; check your proxy and endpoint")

// send posts a signed request, retries it as the SDK's clients do, and returns the body of the response.
func (c *Client) send(ctx context.Context, s service, header http.Header, body string) ([]byte, error) {
	retryer := c.settings.Retryer()
	limit := cmp.Or(c.settings.RetryMaxAttempts, retryer.MaxAttempts())
	for attempt := 1; ; attempt++ {
		response, err := c.sendOnce(ctx, s, header, body)
		if err == nil || attempt >= limit || ctx.Err() != nil || !retryer.IsErrorRetryable(err) {
			return response, err
		}
		pause, _ := retryer.RetryDelay(attempt, err) // if RetryDelay fails, the pause is zero
		select {
		case <-time.After(pause):
		case <-ctx.Done():
		}
	}
}

func (c *Client) sendOnce(ctx context.Context, s service, header http.Header, body string) ([]byte, error) {
	endpoint, err := c.endpoint(ctx, s)
	if err != nil {
		return nil, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, endpoint, strings.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header = header.Clone()
	credentials, err := c.settings.Credentials.Retrieve(ctx)
	if err != nil {
		return nil, err
	}
	hash := fmt.Sprintf("%x", sha256.Sum256([]byte(body)))
	if err := v4.NewSigner().SignHTTP(ctx, credentials, request, hash, s.name, c.Region, time.Now()); err != nil {
		return nil, err
	}
	response, err := c.settings.HTTPClient.Do(request)
	if err != nil {
		return nil, &smithyhttp.RequestSendError{Err: err}
	}
	content, err := io.ReadAll(response.Body)
	if err = errors.Join(err, response.Body.Close()); err != nil {
		return nil, err
	}
	if response.StatusCode != http.StatusOK {
		return nil, &awshttp.ResponseError{ResponseError: &smithyhttp.ResponseError{
			Response: &smithyhttp.Response{Response: response}, Err: parseAPIError(response, content),
		}}
	}
	return content, nil
}

// parseAPIError reads the error code and the message from a failed response, in JSON or in XML.
func parseAPIError(response *http.Response, content []byte) error {
	var parsed struct {
		Code       string `json:"__type" xml:"Error>Code"`
		Message    string `json:"message" xml:"Error>Message"`
		EC2Code    string `json:"-" xml:"Errors>Error>Code"`
		EC2Message string `json:"-" xml:"Errors>Error>Message"`
	}
	if json.Unmarshal(content, &parsed) != nil && xml.Unmarshal(content, &parsed) != nil {
		parsed.Message = response.Status
	}
	code := cmp.Or(response.Header.Get("X-Amzn-Errortype"), parsed.Code, parsed.EC2Code, "UnknownError")
	// A code may be written as NAMESPACE#CODE:URL.
	code, _, _ = strings.Cut(code, ":")
	code = code[strings.LastIndexByte(code, '#')+1:]
	// EC2 ends an access-denied message with hundreds of encoded characters that only STS can decode, so cut them off.
	message, _, _ := strings.Cut(cmp.Or(parsed.Message, parsed.EC2Message), " Encoded authorization failure message:")
	return &smithy.GenericAPIError{Code: code, Message: message}
}
