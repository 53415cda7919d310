// Package moto calls the fake AWS account as its administrator, so that no policy applies. It returns errors and does
// not fail a test, because the stand-ins call it from their own goroutines.
package moto

import (
	"bytes"
	"encoding/json"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
)

// Account is the AWS account that moto uses for every caller.
const Account = "123456789012"

// Client is one region of the fake account.
type Client struct{ URL, Region string }

// statusError is a response with a status other than 200.
type statusError struct {
	status int
	body   string
}

func (e *statusError) Error() string { return fmt.Sprintf("moto answered %d: %s", e.status, e.body) }

// HasStatus reports whether an error is a response with an HTTP status.
func HasStatus(err error, status int) bool {
	response, ok := errors.AsType[*statusError](err)
	return ok && response.status == status
}

// Query calls IAM or EC2 with a form, and decodes the XML response.
func Query[Reply any](c Client, service string, form url.Values) (reply Reply, err error) {
	body, err := c.PostForm(service, form)
	if err != nil {
		return reply, err
	}
	err = xml.Unmarshal(body, &reply)
	return reply, err
}

// PostForm is like [Query], but does not decode the response.
func (c Client) PostForm(service string, form url.Values) ([]byte, error) {
	header := http.Header{"Content-Type": {"application/x-www-form-urlencoded"}}
	return c.send(http.MethodPost, service, "/", header, strings.NewReader(form.Encode()))
}

// jsonServices maps the first part of a target to the service's name in a signature.
var jsonServices = map[string]string{"AmazonSQS": "sqs", "AWSEvents": "events", "TrentService": "kms", "AmazonSSM": "ssm"}

// JSON calls a service that uses AWS's JSON protocol. The target is such as AmazonSQS.GetQueueUrl.
func JSON[Reply, Request any](c Client, target string, request Request) (reply Reply, err error) {
	encoded, err := json.Marshal(request)
	if err != nil {
		return reply, err
	}
	prefix, _, _ := strings.Cut(target, ".")
	header := http.Header{"Content-Type": {"application/x-amz-json-1.0"}, "X-Amz-Target": {target}}
	body, err := c.send(http.MethodPost, jsonServices[prefix], "/", header, bytes.NewReader(encoded))
	if err != nil {
		return reply, err
	}
	err = json.Unmarshal(body, &reply)
	return reply, err
}

// EKS reads a path below a cluster, such as /addons. The empty path is the cluster itself.
func EKS[Reply any](c Client, cluster, path string) (reply Reply, err error) {
	body, err := c.send(http.MethodGet, "eks", "/clusters/"+cluster+path, http.Header{}, nil)
	if err != nil {
		return reply, err
	}
	err = json.Unmarshal(body, &reply)
	return reply, err
}

func (c Client) send(method, service, path string, header http.Header, body io.Reader) ([]byte, error) {
	request, err := http.NewRequest(method, c.URL+path, body)
	if err != nil {
		return nil, err
	}
	// moto reads the service and the region from the signature, but does not verify it.
	header.Set("Authorization", "AWS4-HMAC-SHA256 Credential=test/20250101/"+c.Region+"/"+service+
		"/aws4_request, SignedHeaders=host, Signature=0")
	request.Header = header
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, err
	}
	defer func() { _ = response.Body.Close() }() // the body has been read in full
	reply, err := io.ReadAll(response.Body)
	if err == nil && response.StatusCode != http.StatusOK {
		return nil, &statusError{response.StatusCode, string(reply)}
	}
	return reply, err
}
